// Choosing a class: by a number key, by typing part of its name, or by a click.
import { byName, className } from "./classes.js";
import { byId, element, message, percent } from "./dom.js";

const KEYS = [..."1234567890"];

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

// The classes, each with its number key if it has one. Up to ten keep their keys. Of more, the
// keys go to the guesses, or else to the commonest.
function keyedClasses(classes, guesses) {
  const names = classes.map(({ name }) => name);
  const sorted = [...names].sort(byName);
  const areKeys = names.every((name) => KEYS.includes(name));
  if (areKeys) return sorted.map((name) => ({ name, key: name }));
  const commonest = [...classes].sort((a, b) => b.n_labeled - a.n_labeled).map(({ name }) => name);
  const likeliest = guesses.size ? [...guesses.keys()] : commonest.slice(0, KEYS.length - 1);
  const first = names.length <= KEYS.length ? names : likeliest.filter((n) => names.includes(n));
  const areNumbers = names.every((name) => /^-?[\d.]+$/.test(name)); // Those are typed.
  return [...new Set([...first, ...sorted])].map((name, i) => ({
    name,
    key: areNumbers || i >= first.length ? null : KEYS[i],
  }));
}

// Those that have every typed word: the very name first, and then those that start so.
function matches(options, typed) {
  const query = folded(typed);
  const rank = (name) => (folded(name) === query ? 0 : folded(name).startsWith(query) ? 1 : 2);
  return options
    .filter(({ name }) => query.split(/\s+/).every((word) => folded(name).includes(word)))
    .sort((a, b) => rank(a.name) - rank(b.name))
    .map(({ name }) => ({ name, key: null }));
}

export class Picker {
  // `choose` takes a class's name, and resolves to whether that was taken.
  constructor(choose) {
    this.choose = choose;
    this.input = byId("search");
    this.list = byId("options");
    this.options = [];
    this.active = 0;
    this.input.oninput = () => {
      this.active = 0;
      this.render();
    };
    this.input.onkeydown = (event) => this.onTyping(event);
  }

  get typed() {
    return this.input.value.trim();
  }

  // `marked` is the class that Enter gives.
  show(state, { guesses = [], marked = null, addsClasses = true }) {
    this.state = state;
    this.guesses = new Map(guesses);
    this.marked = marked;
    this.addsClasses = addsClasses && state.adds_classes;
    const finds = this.addsClasses ? "Type to find or add a class" : "Type to find a class";
    this.input.placeholder = state.classes.length ? finds : "Type the first class, then Enter";
    const longest = Math.max(0, ...state.classes.map(({ name }) => name.length));
    const width = Math.min(118 + 7.5 * longest, longest > 24 ? 330 : 240);
    this.list.style.setProperty("--option-width", `min(${width}px, 100%)`);
    this.render();
  }

  render() {
    this.options = keyedClasses(this.state.classes, this.guesses);
    if (this.typed) {
      this.options = matches(this.options, this.typed);
      const lower = this.typed.toLowerCase();
      const isNew = !this.options.some(({ name }) => name.toLowerCase() === lower);
      if (isNew && this.addsClasses) this.options.push({ name: this.typed, isNew });
    }
    // The field is not to move while it is typed in.
    this.list.style.minHeight = this.typed ? `${this.list.offsetHeight}px` : "";
    const nodes = this.options.map((option, i) => this.optionElement(option, i));
    const welcome = "No class yet. Each one that you add is listed here, with a number key.";
    this.list.replaceChildren(...nodes, ...(nodes.length || this.typed ? [] : [message(welcome)]));
    const active = this.typed ? nodes[this.active] : null;
    this.input.setAttribute("aria-activedescendant", active ? active.id : "");
    if (active) active.scrollIntoView({ block: "nearest" });
  }

  optionElement({ name, key, isNew }, i) {
    const share = this.guesses.get(name);
    const node = element(
      "div",
      {
        id: `option-${i}`,
        class: isNew ? "option new" : "option",
        role: "option",
        "aria-selected": this.typed ? i === this.active : name === this.marked,
      },
      key ? element("kbd", {}, key) : null,
      isNew ? "Add the class" : null,
      className(this.state, name),
      share >= 0.01 ? element("span", { class: "muted" }, percent(share)) : null,
    );
    node.onclick = () => this.pick(name);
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
    this.active = 0;
    this.list.scrollTop = 0;
    this.render();
  }

  onTyping(event) {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: this.options.length - 1 }[event.key];
    if (event.key === "Escape" || (event.key === "Enter" && !this.typed)) {
      this.clear();
    } else if (event.key === "Enter" && this.options[this.active]) {
      this.pick(this.options[this.active].name);
    } else if (step !== undefined && this.options.length) {
      event.preventDefault();
      this.active = (this.active + step) % this.options.length;
      this.render();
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
