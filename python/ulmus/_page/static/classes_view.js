// Each class with its guidance, to rename, merge or split.
import { byName, className } from "./classes.js";
import { button, count, element, message, muted, setChildren } from "./dom.js";
import { act } from "./server.js";
import { shareText } from "./standing.js";
import { hasClasses, taskOf } from "./tasks.js";

export class ClassesView {
  constructor(tab) {
    this.tab = tab;
    this.wanted = null;
    this.isRenaming = false;
    this.element = element("div", { class: "tiles", role: "listbox" });
    this.tools = [
      button("Browse its rows", () => tab.browse({ rowsOf: this.current.name })),
      button("Find more", () => tab.switchTo(tab.views.find, { sought: this.current.name })),
    ];
  }

  get classes() {
    return [...this.tab.state.classes].sort((a, b) => byName(a.name, b.name));
  }

  get current() {
    return this.classes.find(({ name }) => name === this.wanted) || this.classes[0];
  }

  async load() {
    this.isRenaming = false;
  }

  select(name) {
    this.wanted = name;
    this.isRenaming = false;
    this.tab.render();
    const node = this.element.querySelector(".cursor");
    if (node) node.scrollIntoView({ block: "nearest" });
  }

  line({ name, n_labeled: nLabeled, guidance }, isCurrent) {
    const node = element(
      "div",
      { class: isCurrent ? "tile class cursor" : "tile class", role: "option" },
      className(this.tab.state, name),
      muted(`${count(nLabeled)} labelled`),
      muted(shareText(this.tab.state, name)),
      element("bdi", { class: "muted" }, guidance),
    );
    node.onclick = () => this.select(name);
    return node;
  }

  startRenaming() {
    this.isRenaming = true;
    this.tab.render();
    this.tab.picker.input.focus();
  }

  cancel() {
    this.isRenaming = false;
    this.tab.render();
  }

  guide(name, text) {
    return this.tab.perform(async () => {
      this.tab.state = await act("guide", { class: name, text });
    });
  }

  describe() {
    const { current, tab } = this;
    const { noun, nouns } = taskOf(tab.state);
    const none = `No ${noun} yet. Each one that you give a row is listed here.`;
    if (!current) {
      return {
        heading: [nouns],
        key: none,
        content: () => message(none),
        picker: { addsClasses: false },
      };
    }
    const { name } = current;
    setChildren(
      this.element,
      this.classes.map((entry) => this.line(entry, entry === current)),
    );
    const ifFree = (run) => (tab.state.adds_classes ? run : null);
    return {
      heading: this.isRenaming ? ["Rename or merge ", className(tab.state, name)] : [nouns],
      hint: this.isRenaming
        ? `Type a new name, or choose the ${noun} to merge it into. Esc cancels.`
        : `Choose a ${noun} by ↑ ↓ or by its name.`,
      tools: this.tools,
      key: this.element,
      content: () => this.element,
      isList: true,
      picker: {
        marked: this.isRenaming ? null : name,
        addsClasses: this.isRenaming,
        renamed: this.isRenaming ? name : null,
      },
      primary: { text: "Rename or merge", run: ifFree(() => this.startRenaming()) },
      secondary: hasClasses(tab.state) && {
        text: "Split",
        run: () => tab.switchTo(tab.views.overview, { split: name }),
      },
      line: {
        key: name,
        name: `Guidance on ${name}`,
        text: current.guidance,
        save: (text) => this.guide(name, text),
      },
    };
  }

  async choose(name) {
    if (this.isRenaming && !(await this.tab.change("rename", { class: this.current.name, name }))) {
      return false;
    }
    this.select(name);
    return true;
  }

  onKey(key) {
    const { classes, current } = this;
    const next = classes[classes.indexOf(current) + { ArrowUp: -1, ArrowDown: 1 }[key]];
    if (key === "Escape") this.isRenaming = false;
    else if (next) this.select(next.name);
    return key === "Escape" || key === "ArrowUp" || key === "ArrowDown";
  }
}
