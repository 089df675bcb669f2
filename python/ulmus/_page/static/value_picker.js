// Typing a row's value. Its guess is shown, but no key gives it, as it is never exactly right.
import { labelName } from "./classes.js";
import { message, setChildren } from "./dom.js";
import { Picker } from "./picker.js";

export class ValuePicker extends Picker {
  show(state, { guess = null }) {
    this.guess = guess === null ? null : labelName(state, guess);
    this.input.placeholder = `Type the value${state.unit && ` in ${state.unit}`}, then Enter`;
    this.input.setAttribute("role", "textbox");
    this.input.oninput = this.onChange;
    this.render();
  }

  render() {
    const line = message("The other labels suggest about ");
    line.append(this.guess);
    setChildren(this.list, this.guess === null ? [] : [line]);
  }

  primary(usual) {
    if (usual && !this.typed) return usual;
    return { text: "Save", run: this.typed ? () => this.pick(this.typed) : null };
  }

  onTyping(event) {
    if (event.key === "Enter" && this.typed) this.pick(this.typed);
    else super.onTyping(event);
  }
}
