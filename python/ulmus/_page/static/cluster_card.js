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
    Object.assign(this, { tab, rows, keywords, position, isNovel });
    this.name = keywords.slice(0, NAMING_KEYWORDS).join(" & ") || `cluster ${position + 1}`;
    const isLabeled = (row) => labeledClass(tab.state.shades[row]) >= 0;
    const [labeled, open] = [rows.filter(isLabeled), rows.filter((row) => !isLabeled(row))];
    this.examples = isPart ? [...labeled, ...open] : [...open, ...labeled];
    this.nFirst = N_EXAMPLES + (isPart ? Math.min(labeled.length, MAX_FIRST_LABELS) : 0);
    this.spared = new Set(isPart ? [] : labeled);
    this.tiles = new Tiles([], {
      captionOf: (row) => usualCaption(tab.state, { ...row, guesses: [] }),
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

  // A name for its class that merges it into no other. It has none once its rows have a label.
  get newName() {
    const { classes, shades } = this.tab.state;
    if (this.chosenRows.every((row) => labeledClass(shades[row]) >= 0)) return null;
    const taken = new Set(classes.map(({ name }) => name.toLowerCase()));
    let name = this.name;
    for (let k = 2; taken.has(name.toLowerCase()); k++) name = `${this.name} (${k})`;
    return name;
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

  // The class that most of its labels have.
  commonestLabel() {
    const { state } = this.tab;
    const counts = state.classes.map(() => 0);
    for (const k of this.rows.map((row) => labeledClass(state.shades[row]))) {
      if (k >= 0) counts[k] += 1;
    }
    const most = Math.max(0, ...counts);
    if (!most) return state.n_labeled ? [muted("No label yet")] : [];
    return [
      muted(`${count(most)} labelled`),
      className(state, state.classes[counts.indexOf(most)].name),
    ];
  }

  showHead() {
    const share = this.rows.length / this.tab.state.n_rows;
    this.more.hidden = this.tiles.rows.length === this.examples.length;
    this.head.replaceChildren(
      ...(this.isNovel ? [element("span", { class: "badge" }, "Possible new class")] : []),
      element("h3", {}, coloredName(this.position, this.keywords.join(", ") || this.name)),
      muted(
        counted(this.rows.length, "row"),
        this.isNovel || share < 0.005 ? "" : ` · ${percent(share)}`,
      ),
      ...this.commonestLabel(),
      this.more,
    );
  }
}
