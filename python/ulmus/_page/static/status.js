// The line that says what the last step saved.
import { className } from "./classes.js";
import { count, element } from "./dom.js";

export function lastStep(state, sheet) {
  const { last } = state;
  if (!last) return [`Each answer is saved at once, in ${sheet}`];
  const rows =
    last.rows.length > 1 ? `${count(last.rows.length)} rows` : `row ${count(last.rows[0] + 1)}`;
  if (last.renamed) {
    return ["✓", element("bdi", {}, last.renamed), "is now", className(state, last.label)];
  }
  if (last.is_note) return [`✓ Saved the note on ${rows}`];
  if (last.label) return [`✓ Saved ${rows} as`, className(state, last.label)];
  return [last.is_skip ? `Skipped ${rows}` : `✓ Saved ${rows} as read`];
}
