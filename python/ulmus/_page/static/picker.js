// Choosing a class: by a number key, by typing part of its name, or by a click.
import { byName, className, guidanceOf } from "./classes.js";
import { byId, element, message, percent, setChildren } from "./dom.js";
import { taskOf } from "./tasks.js";

export const KEYS = [..."1234567890"];

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

// The classes, each with its number key if it has one. Up to ten keep their keys. Of more, the
// keys go to the guesses, or else to the commonest.
export function keyedClasses(classes, guesses, keys = KEYS) {
  const names = classes.map(({ name }) => name);
  const sorted = [...names].sort(byName);
  const areKeys = names.every((name) => KEYS.includes(name));
  if (areKeys) return sorted.map((name) => ({ name, key: name }));
  const commonest = [...classes].sort((a, b) => b.n_labeled - a.n_labeled).map(({ name }) => name);
  const likeliest = guesses.size ? [...guesses.keys()] : commonest.slice(0, KEYS.length - 1);
  const first = names.length <= keys.length ? names : likeliest.filter((n) => names.includes(n));
  const areNumbers = names.every((name) => /^-?[\d.]+$/.test(name)); // Numbers are typed.
  return [...new Set([...first, ...sorted])].map((name, i) => ({
    name,
    key: areNumbers || i >= first.length ? null : keys[i],
  }));
}

// The options that have every typed word: the very name first, and then those that start so.
function matches(options, typed) {
  const query = folded(typed);
  const rank = (name) => (folded(name) === query ? 0 : folded(name).startsWith(query) ? 1 : 2);
  return options
    .filter(({ name }) => query.split(/\s+/).every((word) => folded(name).includes(word)))
    .sort((a, b) => rank(a.name) - rank(b.name))
    .map(({ name }) => ({ name, key: null }));
}

// Whether `typed` is plainly short for `name`: it starts its words, and stops within one. "urgent"
// is not short for "not urgent", nor "male" for "female", nor 2.1 for 2.10.
function abbreviates(typed, name) {
  const wordsOf = (text) => folded(text).split(/[^\p{L}\p{N}]+/u);
  const [parts, words] = [wordsOf(typed), wordsOf(name)];
  const last = parts[parts.length - 1];
  const startsWords = parts.every((part) => words.some((word) => word.startsWith(part)));
  return startsWords && !words.includes(last) && !/\d$/.test(last);
}

export class Picker {
  // `choose` takes a class's name, and resolves to whether that was taken. `cancel` is told of Esc,
  // and `onChange` of a change to what Enter does.
  constructor(choose, cancel, onChange) {
    Object.assign(this, { choose, cancel, onChange });
    this.input = byId("search");
    this.list = byId("options");
    this.options = [];
    this.active = null; // The option that the arrow keys chose.
    this.input.oninput = () => {
      this.active = null;
      this.render();
    };
    this.input.onkeydown = (event) => this.onTyping(event);
  }

  get typed() {
    return this.input.value.trim();
  }

  // The position of the option that Enter takes, or -1.
  get position() {
    if (this.active !== null) return this.active;
    return this.isAmbiguous ? -1 : 0;
  }

  // `marked` is the class that Enter gives. A class that is `renamed` is not offered.
  show(state, { guesses = [], marked = null, addsClasses = true, renamed = null }) {
    this.renamed = renamed;
    this.state = state;
    this.guesses = new Map(guesses);
    this.marked = marked;
    this.addsClasses = addsClasses && state.adds_classes;
    const { noun } = taskOf(state);
    const finds = `Type to find ${this.addsClasses ? "or add " : ""}a ${noun} (/ before a digit)`;
    this.input.placeholder = state.classes.length ? finds : `Type the first ${noun}, then Enter`;
    const lengths = state.classes.map(({ name }) => name.length).sort((a, b) => a - b);
    const longest = lengths[Math.floor(0.9 * (lengths.length - 1))] || 0;
    const width = Math.min(118 + 7.5 * longest, longest > 24 ? 330 : 240);
    this.list.style.setProperty("--option-width", `min(${width}px, 100%)`);
    this.render();
  }

  listed() {
    const options = keyedClasses(this.state.classes, this.guesses);
    return options.filter(({ name }) => name !== this.renamed);
  }

  isMarked(name) {
    return name === this.marked;
  }

  // What Enter does, where the view would have it do the `usual`.
  primary(usual) {
    return usual;
  }

  // Whether there were choices that Enter had yet to save.
  takeBack() {
    return false;
  }

  render() {
    const { noun } = taskOf(this.state);
    this.options = this.listed();
    this.isAmbiguous = false;
    if (this.typed) {
      this.options = matches(this.options, this.typed);
      const lower = this.typed.toLowerCase();
      const isNew = !this.options.some(({ name }) => name.toLowerCase() === lower);
      if (isNew && this.addsClasses) this.addTyped();
    }
    // The field is not to move while it is typed in.
    this.list.style.minHeight = this.typed ? `${this.list.offsetHeight}px` : "";
    const nodes = this.options.map((option, i) => this.optionElement(option, i));
    const none = this.typed
      ? `No ${noun} has that name, and none can be added here.`
      : `No ${noun} yet. Each one that you add is listed here, with a number key.`;
    setChildren(this.list, nodes.length ? nodes : [message(none)]);
    const active = this.list.querySelector("[aria-selected=true]");
    this.input.setAttribute("aria-activedescendant", active && this.typed ? active.id : "");
    if (active && active.id !== this.shownActive) this.scrollTo(active);
    this.shownActive = active && active.id;
    byId("status").classList.toggle("has-more", this.list.scrollHeight > this.list.clientHeight);
    this.showGuidance(this.typed ? (this.options[this.position] || {}).name : this.marked);
  }

  scrollTo(active) {
    this.list.scrollTop = active.offsetTop + active.offsetHeight - this.list.clientHeight;
  }

  // Its line is there as soon as any class has one, so that the classes do not move.
  showGuidance(name) {
    const guidance = guidanceOf(this.state, name);
    byId("guidance").hidden = !this.state.classes.some((entry) => entry.guidance);
    byId("guidance").replaceChildren(...(guidance ? [className(this.state, name), guidance] : []));
  }

  // Where the typed name may be a class of its own, that comes first, and nothing is preselected.
  addTyped() {
    const added = { name: this.typed, isNew: true };
    const [first] = this.options;
    this.isAmbiguous = first && !abbreviates(this.typed, first.name);
    this.options.splice(this.isAmbiguous ? 0 : this.options.length, 0, added);
  }

  optionElement({ name, key, isNew }, i) {
    const share = this.guesses.get(name);
    const node = element(
      "div",
      {
        id: `option-${i}`,
        class: isNew ? "option new" : "option",
        role: "option",
        "aria-selected": this.typed ? i === this.position : this.isMarked(name),
      },
      key ? element("kbd", {}, key) : null,
      isNew ? (this.renamed === null ? `Add the ${taskOf(this.state).noun}` : "Rename it") : null,
      className(this.state, name),
      share >= 0.01 ? element("span", { class: "muted" }, percent(share)) : null,
    );
    // A double click picks only once.
    node.onclick = ({ detail }) => detail < 2 && this.pick(name);
    node.onmouseenter = () => this.showGuidance(name);
    return node;
  }

  // What is typed next belongs to the next row, so the field is cleared at once.
  async pick(name) {
    const typed = this.input.value;
    this.clear();
    if (!(await this.choose(name)) && typed) {
      this.input.value = typed;
      this.input.focus();
      this.render();
    }
  }

  clear() {
    this.input.value = "";
    this.input.blur();
    this.active = null;
    this.list.scrollTop = 0;
    this.shownActive = null;
    this.render();
  }

  onTyping(event) {
    if (event.isComposing) return;
    const n = this.options.length;
    const moves = { ArrowDown: this.position + 1, ArrowUp: Math.max(this.position, 0) + n - 1 };
    if (this.position < 0) moves.Enter = 0;
    if (event.key === "Escape" || (event.key === "Enter" && !this.typed)) {
      this.clear();
      this.cancel();
    } else if (event.key in moves && n) {
      event.preventDefault();
      this.active = moves[event.key] % n;
      this.render();
    } else if (event.key === "Enter" && this.options[this.position]) {
      this.pick(this.options[this.position].name);
    }
  }

  // A key that was pressed outside the field. A slash only moves there, for a name that starts
  // with a class's key.
  onKey(event) {
    const keyed = this.options.find(({ key }) => key === event.key);
    if (keyed || event.key === "/") event.preventDefault();
    if (keyed) this.pick(keyed.name);
    else if ([...event.key].length === 1 || event.key === "Dead") this.input.focus();
  }
}
