// The line that says what the last step saved.
import { className, labelName } from "./classes.js";
import { count, element } from "./dom.js";

function stepWords(state) {
  const { last } = state;
  const rows =
    last.rows.length > 1 ? `${count(last.rows.length)} rows` : `row ${count(last.rows[0] + 1)}`;
  if (last.renamed) {
    return [
      element("bdi", {}, last.renamed),
      last.merges ? "is merged into" : "is now",
      className(state, last.label),
    ];
  }
  if (last.is_note) return [`Saved the note on ${rows}`];
  if (last.is_mixed) return [`Saved ${rows}`];
  if (last.label) return [`Saved ${rows} as`, labelName(state, last.label)];
  return [last.is_skip ? `Skipped ${rows}` : `Saved ${rows} as read`];
}

// `undone` is the state before the last step, if that was an undo.
export function lastStep(state, undone, sheet) {
  if (undone) return ["↶ Undone: ", ...stepWords(undone)];
  if (!state.last) return [`Each answer is saved at once, in ${sheet}`];
  return state.last.is_skip ? stepWords(state) : ["✓ ", ...stepWords(state)];
}
