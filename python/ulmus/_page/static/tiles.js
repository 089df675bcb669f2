// Rows side by side, with a cursor that the arrow keys move. Rows can be marked.
import { labelName } from "./classes.js";
import { element, muted, percent } from "./dom.js";
import { isPicture, rowElement } from "./rows.js";
import { hasClasses, splitTags } from "./tasks.js";

// A row's label or else its guess, and its note.
export function usualCaption(state, { label, guess, guesses, note }) {
  const parts = label === null ? [] : [labelName(state, label)];
  if (guess !== null && hasClasses(state)) parts.push(muted(`${guess}? ${percent(guesses[0][1])}`));
  else if (guess !== null) parts.push(muted(`${splitTags(guess).join(", ")}?`));
  if (note) parts.push(element("bdi", { class: "note", title: note }, note));
  return parts;
}

export class Tiles {
  // `captionOf` gives the nodes under a row. `terms` are words to highlight. `onChange` is told
  // when a row has been clicked, or has come into view.
  constructor(
    rows,
    { captionOf = () => [], terms = [], canMark = true, onChange = () => {} } = {},
  ) {
    Object.assign(this, { captionOf, terms, canMark, onChange });
    this.rows = [];
    this.nodes = [];
    this.marked = new Set();
    this.seen = new Set();
    this.observer = new IntersectionObserver((entries) => this.noteSeen(entries), {
      threshold: 0.5,
    });
    this.element = element("div", { class: "tiles", role: "listbox" });
    this.cursor = 0;
    this.append(rows);
  }

  get current() {
    return this.rows[this.cursor];
  }

  get numbers() {
    return this.rows.map(({ row }) => row);
  }

  // A person has vouched only for rows that were scrolled into view.
  get seenUnmarked() {
    return this.numbers.filter((row) => this.seen.has(row) && !this.marked.has(row));
  }

  noteSeen(entries) {
    for (const { isIntersecting, target } of entries) {
      if (!isIntersecting) continue;
      this.seen.add(Number(target.dataset.row));
      this.observer.unobserve(target);
    }
    this.onChange();
  }

  append(rows) {
    for (const row of rows) {
      const position = this.rows.push(row) - 1;
      const attributes = { class: "tile", role: "option", "data-row": row.row };
      const caption = element("div", { class: "under" }, ...this.captionOf(row));
      const node = element("div", attributes, rowElement(row, true, this.terms), caption);
      node.onclick = () => {
        this.moveTo(position);
        if (this.canMark) this.toggle();
        this.onChange();
      };
      this.nodes.push(node);
      this.element.append(node);
      this.observer.observe(node);
    }
    this.element.classList.toggle("of-pictures", this.rows.some(isPicture));
    this.moveTo(this.cursor);
  }

  // The same rows, as they now stand.
  refresh(rows) {
    rows.forEach((row, i) => {
      this.rows[i] = row;
      this.nodes[i].lastChild.replaceChildren(...this.captionOf(row));
    });
  }

  mark(numbers) {
    const wanted = new Set(numbers);
    this.marked = new Set(this.numbers.filter((row) => wanted.has(row)));
    this.rows.forEach(({ row }, i) => this.nodes[i].setAttribute("aria-selected", wanted.has(row)));
  }

  toggle() {
    if (!this.current) return;
    if (!this.marked.delete(this.current.row)) this.marked.add(this.current.row);
    this.mark(this.marked);
  }

  moveTo(position) {
    this.cursor = Math.max(0, Math.min(position, this.nodes.length - 1));
    this.nodes.forEach((node, i) => node.classList.toggle("cursor", i === this.cursor));
  }

  // Whether it was an arrow key, or Space for a mark.
  onKey(key) {
    if (key === " " && this.canMark) {
      this.toggle();
      return true;
    }
    const across = this.nodes.filter((node) => node.offsetTop === this.nodes[0].offsetTop).length;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[key];
    if (!step || !this.nodes.length) return false;
    this.moveTo(this.cursor + step);
    this.nodes[this.cursor].scrollIntoView({ block: "nearest" });
    return true;
  }
}
