// The surest rows of one class, to confirm or correct together.
import { byName, className } from "./classes.js";
import { counted, message } from "./dom.js";
import { act } from "./server.js";
import { Tiles } from "./tiles.js";

export class ConfirmView {
  constructor(tab) {
    this.tab = tab;
    this.keepsRows = false;
    this.name = null;
    this.tiles = new Tiles([]);
  }

  showRows(name, rows) {
    const wrong = name === this.name ? this.wrong : [];
    this.name = name;
    this.tiles = new Tiles(rows, { onChange: () => this.tab.render() });
    this.tiles.mark(wrong);
  }

  get wrong() {
    return this.tiles.marked;
  }

  get right() {
    return this.tiles.rows.filter(({ row }) => !this.wrong.has(row));
  }

  // After a correction the others stay, as they have been looked at. The class changes only
  // together with its rows.
  async load(wanted = this.name) {
    if (this.keepsRows && this.right.length) return this.showRows(this.name, this.right);
    const names = this.tab.state.classes.map(({ name }) => name).sort(byName);
    const name = names.includes(wanted) ? wanted : names[0];
    return this.showRows(name, names.length ? await act("grid", { class: name }) : []);
  }

  describe() {
    const { state } = this.tab;
    if (!state.can_fit) {
      const text = "Once two classes have a label, the surest rows of each are shown here.";
      return { heading: ["Confirm"], key: text, content: () => message(text), picker: {} };
    }
    const rows = this.tiles.seenUnmarked;
    const label = this.name;
    const none = "No unlabelled row is taken for this class.";
    return {
      heading: ["Surest to be ", className(state, this.name)],
      hint: this.wrong.size
        ? `${counted(this.wrong.size, "row")} marked. Choose the right class.`
        : "Mark wrong rows by a click, or arrows and Space. Choose a class to see its rows.",
      key: this.tiles,
      content: () => (this.tiles.rows.length ? this.tiles.element : message(none)),
      picker: { marked: this.wrong.size ? null : this.name, addsClasses: this.wrong.size > 0 },
      row: this.tiles.current,
      primary: {
        text: `Confirm ${rows.length}`,
        run: rows.length ? () => this.tab.answer({ rows, label, confirms: true }) : null,
      },
    };
  }

  async choose(label) {
    if (this.tab.isBusy) return false;
    if (!this.wrong.size) return this.tab.perform(() => this.load(label));
    this.keepsRows = true;
    const isSaved = await this.tab.answer({ rows: [...this.wrong], label, corrects: true });
    this.keepsRows = false;
    return isSaved;
  }

  onKey(key) {
    return this.tiles.onKey(key);
  }
}
