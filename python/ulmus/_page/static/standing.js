// The figures beside the question: the estimate and its curve, the advice, and the class counts.
import { byName, classColor, className } from "./classes.js";
import { byId, count, counted, element, percent, svgElement } from "./dom.js";

const PLOT = { left: 35, right: 394, top: 6, bottom: 68 };

// Each point is [labels, score, low, high].
function curveParts(points, nLabeled) {
  const floor = Math.min(0.5, ...points.map(([, , low]) => Math.floor(4 * low) / 4));
  const first = points.length ? points[0][0] : 0;
  const last = Math.max(nLabeled, first + 20);
  const x = (n) => PLOT.left + ((n - first) / (last - first)) * (PLOT.right - PLOT.left);
  const y = (share) => PLOT.top + ((1 - share) / (1 - floor)) * (PLOT.bottom - PLOT.top);
  const text = (across, down, anchor, words) =>
    svgElement("text", { x: across, y: down, "text-anchor": anchor }, words);
  const parts = [floor, (1 + floor) / 2, 1].flatMap((share) => [
    svgElement("path", { class: "grid", d: `M${PLOT.left} ${y(share)}H${PLOT.right}` }),
    text(PLOT.left - 4, y(share) + 3, "end", percent(share)),
  ]);
  parts.push(text(PLOT.left, 81, "start", count(first)));
  parts.push(text(PLOT.right, 81, "end", counted(last, "label")));
  if (!points.length) return parts;
  const line = (column) => points.map((point) => `${x(point[0])},${y(point[column])}`);
  const [n, score] = points[points.length - 1];
  return [
    ...parts,
    svgElement("polygon", { class: "band", points: [...line(2), ...line(3).reverse()].join(" ") }),
    svgElement("polyline", { class: "score", points: line(1).join(" ") }),
    svgElement("circle", { cx: x(n), cy: y(score), r: 3 }),
  ];
}

function advice({ can_fit: canFit, estimate, gain, question }) {
  if (!question) return "";
  if (!canFit) return "Label two classes, and the other rows will follow.";
  if (estimate && estimate.only_guesses) return "So far, nothing clearly beats guessing.";
  if (!gain) return "More labels will help.";
  const points = (100 * gain.accuracy).toFixed(1);
  const gained = `The last ${gain.n_answers} answers gained about ${points} points.`;
  return gain.has_stopped ? `More labels have stopped helping. ${gained}` : gained;
}

function classRows(state) {
  const total = (entry) => entry.n_labeled + entry.n_predicted;
  const largest = Math.max(1, ...state.classes.map(total));
  const rows = state.classes.map((entry, position) => {
    const bar = element("b");
    bar.style.background = classColor(position);
    bar.style.width = `calc((100% - 16px) * ${total(entry) / largest})`;
    const cells = [className(state, entry.name), count(entry.n_labeled), bar, count(total(entry))];
    return [entry.name, element("tr", {}, ...cells.map((cell) => element("td", {}, cell)))];
  });
  return rows.sort(([a], [b]) => byName(a, b)).map(([, row]) => row);
}

export function showStanding(state) {
  const { estimate, accepted, gain } = state;
  const rate = `${+(100 * state.accept).toFixed(1)}%`;
  byId("accuracy").textContent = estimate ? percent(estimate.score) : "–";
  byId("interval").textContent = estimate
    ? `95% interval ${estimate.interval.map(percent).join(" to ")}, ` +
      `from ${count(estimate.n_tested)} tested rows`
    : "Needs more answers to the random questions";
  byId("accepted").textContent = accepted === null ? "–" : percent(accepted);
  const lack = state.question ? `Needs ${state.labels_to_accept} labels that can be tested` : "";
  byId("accepted-note").textContent =
    accepted === null ? lack : `of the unlabelled rows, to be ${rate} right in each class`;
  byId("curve").replaceChildren(...curveParts(state.curve, state.n_labeled));
  byId("advice").textContent = advice(state);
  byId("advice").classList.toggle("stopped", gain !== null && gain.has_stopped);
  byId("count").textContent = `${count(state.n_labeled)} of ${count(state.n_rows)} labelled`;
  byId("classes").hidden = !state.classes.length;
  byId("classes").tBodies[0].replaceChildren(...classRows(state));
}
