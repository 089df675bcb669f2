// One row at a time: the server's question, or a row that was opened on the map.
import { className } from "./classes.js";
import { count, message } from "./dom.js";
import { rowElement } from "./rows.js";
import { act } from "./server.js";

export class LabelView {
  constructor(tab) {
    this.tab = tab;
    this.opened = null;
  }

  get row() {
    return this.opened || this.tab.state.question;
  }

  async load() {
    this.opened = null;
  }

  // A question that was drawn at random keeps its guess hidden, even there.
  async open(row) {
    const { question } = this.tab.state;
    this.opened = question && question.row === row ? null : await act("row", { row });
  }

  hint() {
    const { state } = this.tab;
    if (this.opened) return "Opened on the map. Esc goes back.";
    if (state.is_random) return "Drawn at random and shown with no guess, to measure the accuracy";
    return state.can_fit ? "Chosen as the most useful to know" : "Typical of many rows";
  }

  describe() {
    const { row } = this;
    const { state } = this.tab;
    if (!row) {
      const done =
        state.n_labeled === state.n_rows
          ? "Every row has a label."
          : "The rows without a label were skipped, or cannot be read. Open one on the map.";
      return { heading: ["Done"], key: done, content: () => message(done), picker: {} };
    }
    const marked = row.guesses.length ? row.guesses[0][0] : null;
    const label = row.label === null ? [] : [", labelled ", className(state, row.label)];
    return {
      heading: [`Row ${count(row.row + 1)}`, ...label],
      hint: this.hint(),
      key: row.row,
      content: () => rowElement(row),
      picker: { guesses: row.guesses, marked },
      primary: { text: "Accept", run: marked === null ? null : () => this.choose(marked) },
      skip: row.label === null ? () => this.choose(null) : null,
      located: this.opened || !state.is_random ? row.row : null,
    };
  }

  async choose(label) {
    return this.row !== null && this.tab.answer({ rows: [this.row.row], label });
  }

  onKey(key) {
    if (key === "Escape") this.opened = null;
    else if (key !== " ") return false;
    else if (this.row && this.row.label === null) this.choose(null);
    return true;
  }
}
