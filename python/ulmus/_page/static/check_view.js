// The labels that the other labels cast doubt on.
import { labelName } from "./classes.js";
import { message, muted } from "./dom.js";
import { act } from "./server.js";
import { hasClasses, taskOf } from "./tasks.js";
import { Tiles } from "./tiles.js";

export class CheckView {
  constructor(tab) {
    this.tab = tab;
    this.tiles = new Tiles([]);
  }

  async load() {
    const rows = await act("doubts");
    this.tiles = new Tiles(rows, {
      captionOf: (row) => this.caption(row),
      canMark: false,
      onChange: () => this.tab.render(),
    });
  }

  caption({ label, guess, guesses }) {
    const { state } = this.tab;
    const other = hasClasses(state) ? guesses.find(([name]) => name !== label)[0] : guess;
    return [labelName(state, label), muted("or"), labelName(state, other)];
  }

  // A list that is being read stays as it is.
  isStale() {
    return !this.tiles.rows.length && this.tab.state.n_doubts > 0;
  }

  describe() {
    const row = this.tiles.current;
    const heading = ["Labels to check"];
    const { toChoose } = taskOf(this.tab.state);
    const none = "No label is in doubt.";
    if (!row) return { heading, key: none, content: () => message(none), picker: {} };
    return {
      heading,
      hint: `Each shows its label, and then a likelier one. Keep it, or ${toChoose}.`,
      key: this.tiles,
      content: () => this.tiles.element,
      picker: {
        subject: `check ${row.row}`,
        guess: row.guess,
        guesses: row.guesses,
        marked: row.label,
      },
      primary: { text: "Keep label", run: () => this.choose(null) },
      row,
      located: row.row,
    };
  }

  async choose(label) {
    const row = this.tiles.current;
    return row !== undefined && this.tab.answer({ rows: [row.row], label, checks: true });
  }

  onKey(key) {
    return this.tiles.onKey(key);
  }
}
