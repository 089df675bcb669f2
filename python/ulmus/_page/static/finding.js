// How the search for a class stands: the rows found against the rows read, and when to stop.
import { byId, count, counted, percent, rate, svgElement } from "./dom.js";
import { Plot } from "./plot.js";
import { hasClasses } from "./tasks.js";

// A class is rare below this share, and below a quarter of an even one.
const RARE_SHARE = 0.05;

function curveParts({ found_at: foundAt, n_read: nRead }) {
  const top = 2 * Math.max(5, Math.ceil(foundAt.length / 2));
  const plot = new Plot([0, Math.max(nRead, 20)], [0, top]);
  const steps = foundAt.flatMap((turn, k) => [
    [turn, k],
    [turn + 1, k + 1],
  ]);
  const points = plot.points([[0, 0], ...steps, [nRead, foundAt.length]]);
  return [...plot.axes(count, "read"), svgElement("polyline", { class: "score", points })];
}

function verdict({ may_stop: mayStop, recall, n_unread: nUnread, n_to_stop: nToStop, remaining }) {
  if (!nUnread) return "Every row has been read.";
  if (mayStop) return `You can stop: with 95% confidence, at least ${rate(recall)} are found.`;
  const needs = `it takes another ${counted(nToStop, "row")} without a find`;
  const otherwise = remaining === null ? "" : " If you need no proof, go by the estimate.";
  return `Go on: ${needs} to show that ${rate(recall)} are found.${otherwise}`;
}

export function showFinding(finding) {
  byId("standing").hidden = finding !== null;
  byId("finding").hidden = finding === null;
  if (finding === null) return;
  const { remaining, most_remaining: most, n_read: nRead, n_unread: nUnread } = finding;
  byId("found").textContent = count(finding.found_at.length);
  byId("read").textContent =
    `in ${counted(nRead, "row")} read, ${percent(nRead / (nRead + nUnread))} of all`;
  byId("remaining").textContent =
    remaining === null ? "–" : `about ${count(Math.round(remaining))}`;
  const bound = `At most ${count(most)}, with 95% confidence`;
  byId("bound").textContent =
    remaining === null && !finding.may_stop ? "Unknown until the finds thin out" : bound;
  byId("recall-curve").replaceChildren(...curveParts(finding));
  byId("verdict").textContent = verdict(finding);
  byId("verdict").classList.toggle("stopped", finding.may_stop);
}

// The name of the rarest class, if it is rare; else null.
export function rareClass(state) {
  const { classes, n_rows: nRows } = state;
  if (!state.can_fit || !hasClasses(state)) return null;
  const size = (entry) => entry.n_labeled + entry.n_predicted;
  const [rarest] = [...classes].sort((a, b) => size(a) - size(b));
  const isRare = size(rarest) < nRows * Math.min(RARE_SHARE, 0.25 / classes.length);
  return isRare ? rarest.name : null;
}
