// One row at a time: the server's question, or a row that was opened from another view.
import { labelName } from "./classes.js";
import { count, message } from "./dom.js";
import { rowElement } from "./rows.js";
import { act } from "./server.js";
import { hasTags, hasValues } from "./tasks.js";

export class LabelView {
  constructor(tab) {
    this.tab = tab;
    this.opened = null;
    this.origin = null; // The view that the row was opened from.
  }

  get row() {
    return this.opened || this.tab.state.question;
  }

  async load() {
    this.opened = this.origin = null;
  }

  async enter({ row = null } = {}) {
    const origin = this.tab.view === this ? this.origin : this.tab.view;
    await this.load();
    if (row !== null) [this.opened, this.origin] = [await act("row", { row }), origin];
  }

  hint() {
    const { state } = this.tab;
    if (this.opened) return "Opened by you. Esc goes back.";
    if (state.is_random) return "Drawn at random and shown with no guess, to measure the accuracy";
    return state.can_fit ? "Chosen as the most useful to know" : "Typical of many rows";
  }

  describe() {
    const { row } = this;
    const { state } = this.tab;
    if (!row) {
      const left =
        this.tab.about.n_parts > 1
          ? "Your part has no more questions. Any other row can be opened on the map."
          : "The rows without a label were skipped, or cannot be read. Open one on the map.";
      const done = state.n_labeled === state.n_rows ? "Every row has a label." : left;
      return { heading: ["Done"], key: done, content: () => message(done), picker: {} };
    }
    const { guess, guesses } = row;
    const accept = { text: "Accept", run: guess === null ? null : () => this.choose(guess) };
    const label = row.label === null ? [] : [", labelled ", labelName(state, row.label)];
    return {
      heading: [`Row ${count(row.row + 1)}`, ...label],
      hint: this.hint(),
      key: row.row,
      content: () => rowElement(row),
      picker: {
        subject: `label ${row.row}`,
        guess,
        guesses,
        marked: hasTags(state) ? row.label || guess : guess,
      },
      primary: hasValues(state) ? null : accept,
      secondary: { text: "Skip", run: row.label === null ? () => this.choose(null) : null },
      row,
      located: this.opened || !state.is_random ? row.row : null,
    };
  }

  async choose(label) {
    const { row, origin } = this;
    const isSaved = row !== null && (await this.tab.answer({ rows: [row.row], label }));
    if (isSaved && origin) await this.tab.returnTo(origin);
    return isSaved;
  }

  onKey(key) {
    if (key !== "Escape") return false;
    if (this.origin) this.tab.returnTo(this.origin);
    this.opened = this.origin = null;
    return true;
  }
}
