// The surest rows of one class, to confirm or correct together.
import { byName, className } from "./classes.js";
import { counted, message } from "./dom.js";
import { act } from "./server.js";
import { Tiles } from "./tiles.js";

export class ConfirmView {
  constructor(page) {
    this.page = page;
    this.name = null;
    this.keepsRows = false;
    this.showRows([]);
  }

  showRows(rows) {
    this.wrong = new Set();
    this.tiles = new Tiles(rows, () => null, () => this.toggle());
    // Only rows that have been scrolled into view are confirmed.
    const seen = (this.seen = new Set());
    const noteSeen = (entries) => {
      for (const { isIntersecting, target } of entries) {
        if (isIntersecting) seen.add(Number(target.dataset.row));
      }
      this.page.render();
    };
    if (this.observer) this.observer.disconnect();
    this.observer = new IntersectionObserver(noteSeen, { threshold: 0.5 });
    this.tiles.nodes.forEach((node) => this.observer.observe(node));
  }

  get right() {
    return this.tiles.rows.filter(({ row }) => !this.wrong.has(row));
  }

  // After a correction the others stay, as they have been looked at.
  async load() {
    if (this.keepsRows && this.right.length) return this.showRows(this.right);
    const names = this.page.state.classes.map(({ name }) => name).sort(byName);
    if (!names.includes(this.name)) this.name = names.length ? names[0] : null;
    return this.showRows(this.name === null ? [] : await act("grid", { class: this.name }));
  }

  toggle() {
    const { current, nodes, cursor } = this.tiles;
    if (!this.wrong.delete(current.row)) this.wrong.add(current.row);
    nodes[cursor].setAttribute("aria-selected", this.wrong.has(current.row));
    this.page.render();
  }

  describe() {
    const { state } = this.page;
    if (!state.can_fit) {
      const text = "Once two classes have a label, the surest rows of each are shown here.";
      return { heading: ["Confirm"], key: text, content: () => message(text), picker: {} };
    }
    const rows = this.right.map(({ row }) => row).filter((row) => this.seen.has(row));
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
        run: rows.length ? () => this.page.answer({ rows, label: this.name }) : null,
      },
    };
  }

  async choose(label) {
    if (!this.wrong.size) {
      this.name = label;
      return this.page.reload();
    }
    this.keepsRows = true;
    const isSaved = await this.page.answer({ rows: [...this.wrong], label });
    this.keepsRows = false;
    return isSaved;
  }

  onKey(key) {
    if (key === " " && this.tiles.current) this.toggle();
    return key === " " || this.tiles.onKey(key);
  }
}
