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

function advice(state) {
  if (!state.question) return "";
  return state.can_fit ? state.advice : "Label two classes, and the other rows will follow.";
}

// Until there is an estimate, a class has only its count of labels and predictions.
function classRows(state) {
  const estimates = new Map(state.shares.map((entry) => [entry.name, entry]));
  const rows = state.classes.map(({ name, n_labeled: nLabeled, n_predicted: nPredicted }, k) => {
    const { share, interval, recall } = estimates.get(name) || {};
    const bar = element("b");
    bar.style.background = classColor(k);
    const size = interval ? share : (nLabeled + nPredicted) / state.n_rows;
    bar.style.width = `calc((100% - 16px) * ${size})`;
    const range = interval && `${Math.round(100 * interval[0])}–${percent(interval[1])}`;
    const figures = range ? [`${percent(share)} (${range})`, percent(recall)] : ["–", "–"];
    const cells = [className(state, name), count(nLabeled), bar, ...figures];
    return [name, element("tr", {}, ...cells.map((cell) => element("td", {}, cell)))];
  });
  return rows.sort(([a], [b]) => byName(a, b)).map(([, row]) => row);
}

export function showStanding(state) {
  const { estimate, accepted, no_estimate: reason } = state;
  const rate = `${+(100 * state.accept).toFixed(1)}%`;
  byId("accuracy").textContent = estimate ? percent(estimate.score) : "–";
  byId("interval").textContent = estimate
    ? `95% interval ${estimate.interval.map(percent).join(" to ")}, ` +
      `from ${count(estimate.n_tested)} tested rows`
    : `Unknown${reason ? `: ${reason}` : " so far"}`;
  byId("accepted").textContent = accepted === null ? "–" : percent(accepted);
  const needs = `Needs ${state.labels_to_accept} answers to random questions`;
  const lack = state.question ? `${needs}, and a fit that beats guessing` : "";
  byId("accepted-note").textContent =
    accepted === null ? lack : `of the unlabelled rows, to be ${rate} right in each class`;
  byId("curve").replaceChildren(...curveParts(state.curve, state.n_labeled));
  byId("advice").textContent = advice(state);
  byId("advice").classList.toggle("stopped", state.is_done);
  byId("count").textContent = `${count(state.n_labeled)} of ${count(state.n_rows)} labelled`;
  byId("classes").hidden = !state.classes.length;
  byId("classes").tBodies[0].replaceChildren(...classRows(state));
}
