// One cluster of the overview: its name, its size and some of its rows.
import { className, coloredName } from "./classes.js";
import { button, count, counted, element, muted, percent } from "./dom.js";
import { labeledClass } from "./map.js";
import { act } from "./server.js";
import { Tiles, usualCaption } from "./tiles.js";

const N_EXAMPLES = 6;
const N_MORE = 18;
const MAX_FIRST_LABELS = 300;
const NAMING_KEYWORDS = 2;

export class ClusterCard {
  // To split a class is to sort its labels anew, so a part of one shows those first.
  constructor(tab, { rows, keywords }, position, { isNovel = false, isPart = false }) {
    Object.assign(this, { tab, rows, keywords, position, isNovel, isPart });
    this.name = keywords.slice(0, NAMING_KEYWORDS).join(" & ") || `cluster ${position + 1}`;
    const isLabeled = (row) => labeledClass(tab.state.shades[row]) >= 0;
    const [labeled, open] = [rows.filter(isLabeled), rows.filter((row) => !isLabeled(row))];
    this.examples = isPart ? [...labeled, ...open] : [...open, ...labeled];
    this.nFirst = N_EXAMPLES + (isPart ? Math.min(labeled.length, MAX_FIRST_LABELS) : 0);
    this.spared = new Set(isPart ? [] : labeled);
    this.tiles = new Tiles([], {
      captionOf: (row) => usualCaption(tab.state, { ...row, guess: null }),
      onChange: () => tab.render(),
    });
    this.tiles.element.classList.add("as-grid");
    this.head = element("div", { class: "heading" });
    this.more = button("More rows", () => tab.perform(() => this.showMore()));
    this.element = element("section", { class: "cluster" }, this.head, this.tiles.element);
  }

  get shownRows() {
    return this.examples.slice(0, this.tiles.rows.length || this.nFirst);
  }

  // The rows that a class would be given to.
  get chosenRows() {
    return this.tiles.seenUnmarked.filter((row) => !this.spared.has(row));
  }

  // The class that Enter gives: that of its labels, or else a new one, which merges into no other.
  get usualClass() {
    const { classes, adds_classes: addsClasses } = this.tab.state;
    if (this.commonest >= 0 && !this.isPart) return classes[this.commonest].name;
    const taken = new Set(classes.map(({ name }) => name.toLowerCase()));
    let name = this.name;
    for (let k = 2; taken.has(name.toLowerCase()); k++) name = `${this.name} (${k})`;
    return addsClasses ? name : null;
  }

  // Whether any of the chosen rows is still without a label.
  get isOpen() {
    return this.chosenRows.some((row) => labeledClass(this.tab.state.shades[row]) < 0);
  }

  async showMore() {
    const first = this.tiles.rows.length;
    this.tiles.append(await act("rows", { rows: this.examples.slice(first, first + N_MORE) }));
    this.showHead();
  }

  // `facts` are those of shownRows.
  show(facts) {
    if (this.tiles.rows.length) this.tiles.refresh(facts);
    else this.tiles.append(facts);
    this.showHead();
  }

  // How many of its rows have each class for a label.
  get labelCounts() {
    const { classes, shades } = this.tab.state;
    const counts = classes.map(() => 0);
    for (const k of this.rows.map((row) => labeledClass(shades[row]))) {
      if (k >= 0) counts[k] += 1;
    }
    return counts;
  }

  // The position of the class that most of its labels have, or -1.
  get commonest() {
    const counts = this.labelCounts;
    return counts.indexOf(Math.max(1, ...counts));
  }

  labelWords() {
    const { state } = this.tab;
    const k = this.commonest;
    if (k < 0) return state.n_labeled ? [muted("No label yet")] : [];
    return [
      muted(`${count(this.labelCounts[k])} labelled`),
      className(state, state.classes[k].name),
    ];
  }

  showHead() {
    const share = this.rows.length / this.tab.state.n_rows;
    this.more.hidden = this.tiles.rows.length === this.examples.length;
    this.head.replaceChildren(
      ...(this.isNovel ? [element("span", { class: "badge" }, "Possible new class")] : []),
      element(
        "h3",
        {},
        coloredName(this.tab.state, this.position, this.keywords.join(", ") || this.name),
      ),
      muted(
        counted(this.rows.length, "row"),
        this.isNovel || share < 0.005 ? "" : ` · ${percent(share)}`,
      ),
      ...this.labelWords(),
      this.more,
    );
  }
}
