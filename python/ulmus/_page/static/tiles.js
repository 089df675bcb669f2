// Rows side by side, with a cursor that the arrow keys move.
import { element } from "./dom.js";
import { isPicture, rowElement } from "./rows.js";

export class Tiles {
  // `captionOf` gives a row's caption, or null.
  constructor(rows, captionOf, onClick) {
    this.rows = rows;
    this.nodes = rows.map((row, i) => {
      const attributes = { class: "tile", role: "option", "data-row": row.row };
      const node = element("div", attributes, rowElement(row, true), captionOf(row));
      node.onclick = () => {
        this.moveTo(i);
        onClick();
      };
      return node;
    });
    const kind = rows.some(isPicture) ? "tiles of-pictures" : "tiles";
    this.element = element("div", { class: kind, role: "listbox" }, ...this.nodes);
    this.moveTo(0);
  }

  get current() {
    return this.rows[this.cursor];
  }

  moveTo(position) {
    this.cursor = Math.max(0, Math.min(position, this.nodes.length - 1));
    this.nodes.forEach((node, i) => node.classList.toggle("cursor", i === this.cursor));
  }

  // Whether it was an arrow key.
  onKey(key) {
    const across = this.nodes.filter((node) => node.offsetTop === this.nodes[0].offsetTop).length;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[key];
    if (!step || !this.nodes.length) return false;
    this.moveTo(this.cursor + step);
    this.nodes[this.cursor].scrollIntoView({ block: "nearest" });
    return true;
  }
}
