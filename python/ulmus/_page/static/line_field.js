// The field under the rows, for a note on one of them or for a class's guidance.
import { byId } from "./dom.js";

export class LineField {
  constructor() {
    this.input = byId("line");
    this.line = null;
    this.input.onblur = () => this.save();
    this.input.onkeydown = ({ key, isComposing }) => {
      if (key === "Escape") this.input.value = this.line.text;
      if (!isComposing && (key === "Enter" || key === "Escape")) this.input.blur();
    };
  }

  // A line has the `key` of what it is about, a `name`, a `text` and `save`. It stays while it is
  // being typed in.
  show(line) {
    if (document.activeElement === this.input) return;
    const { key, text } = this.line || {};
    this.line = line;
    this.input.hidden = line === null;
    if (line === null || (line.key === key && line.text === text && this.isUnsaved)) return;
    this.isUnsaved = false;
    this.input.value = line.text;
    this.input.placeholder = `${line.name} (#)`;
    this.input.setAttribute("aria-label", line.name);
  }

  // A text that is refused stays in the field.
  async save() {
    const text = this.input.value.trim();
    if (this.line === null || text === this.line.text) return;
    this.isUnsaved = true;
    await this.line.save(text);
  }
}
