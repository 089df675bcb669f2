// Typing a row's value. Its guess is shown, but no key gives it, as it is never exactly right.
import { element, message, setChildren } from "./dom.js";
import { Picker } from "./picker.js";

export class ValuePicker extends Picker {
  show(state, { guess = null }) {
    this.guess = guess;
    this.input.placeholder = "Type the value, then Enter";
    this.input.setAttribute("role", "textbox");
    this.input.oninput = this.onChange;
    this.render();
  }

  render() {
    const guess = message("The other labels suggest about ");
    guess.append(element("strong", {}, this.guess));
    setChildren(this.list, this.guess === null ? [] : [guess]);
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
