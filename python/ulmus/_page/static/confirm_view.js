// The surest rows of one class, to confirm or correct together.
import { byName, className } from "./classes.js";
import { counted, message } from "./dom.js";
import { act } from "./server.js";
import { Tiles } from "./tiles.js";

export class ConfirmView {
  constructor(tab) {
    this.tab = tab;
    this.wrong = new Set();
    this.keepsRows = false;
    this.showRows(null, []);
  }

  showRows(name, rows) {
    const marked = name === this.name ? this.wrong : new Set();
    this.name = name;
    this.wrong = new Set(rows.map(({ row }) => row).filter((row) => marked.has(row)));
    this.tiles = new Tiles(rows, () => null, () => this.toggle());
    // Only rows that have been scrolled into view are confirmed.
    const seen = (this.seen = new Set());
    const noteSeen = (entries) => {
      for (const { isIntersecting, target } of entries) {
        if (isIntersecting) seen.add(Number(target.dataset.row));
      }
      this.tab.render();
    };
    if (this.observer) this.observer.disconnect();
    this.observer = new IntersectionObserver(noteSeen, { threshold: 0.5 });
    this.tiles.nodes.forEach((node, i) => {
      node.setAttribute("aria-selected", this.wrong.has(rows[i].row));
      this.observer.observe(node);
    });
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

  toggle() {
    const { current, nodes, cursor } = this.tiles;
    if (!this.wrong.delete(current.row)) this.wrong.add(current.row);
    nodes[cursor].setAttribute("aria-selected", this.wrong.has(current.row));
    this.tab.render();
  }

  describe() {
    const { state } = this.tab;
    if (!state.can_fit) {
      const text = "Once two classes have a label, the surest rows of each are shown here.";
      return { heading: ["Confirm"], key: text, content: () => message(text), picker: {} };
    }
    const rows = this.right.map(({ row }) => row).filter((row) => this.seen.has(row));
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
    if (key === " " && this.tiles.current) this.toggle();
    return key === " " || this.tiles.onKey(key);
  }
}
