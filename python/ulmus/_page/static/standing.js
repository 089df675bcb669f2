// The figures beside the question: the estimate and its curve, the advice, and the class counts.
import { byName, classColor, className } from "./classes.js";
import { byId, count, element, percent, rate, svgElement } from "./dom.js";
import { Plot } from "./plot.js";

// Each point is [labels, score, low, high].
function curveParts(points, nLabeled) {
  const floor = Math.min(0.5, ...points.map(([, , low]) => Math.floor(4 * low) / 4));
  const first = points.length ? points[0][0] : 0;
  const plot = new Plot([first, Math.max(nLabeled, first + 20)], [floor, 1]);
  const axes = plot.axes(percent, "labels");
  if (!points.length) return axes;
  const line = (column) => points.map((point) => [point[0], point[column]]);
  const [n, score] = points[points.length - 1];
  return [
    ...axes,
    svgElement("polygon", {
      class: "band",
      points: plot.points([...line(2), ...line(3).reverse()]),
    }),
    svgElement("polyline", { class: "score", points: plot.points(line(1)) }),
    svgElement("circle", { cx: plot.x(n), cy: plot.y(score), r: 3 }),
  ];
}

function advice(state) {
  if (!state.question) return "";
  return state.can_fit ? state.advice : "Label two classes, and the other rows will follow.";
}

// Empty until there is an estimate.
export function shareText(state, name) {
  const { share, interval } = state.shares.find((entry) => entry.name === name) || {};
  if (!interval) return "";
  return `${percent(share)} (${Math.round(100 * interval[0])}–${percent(interval[1])})`;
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
    const figures = interval ? [shareText(state, name), percent(recall)] : ["–", "–"];
    const cells = [className(state, name), count(nLabeled), bar, ...figures];
    return [name, element("tr", {}, ...cells.map((cell) => element("td", {}, cell)))];
  });
  return rows.sort(([a], [b]) => byName(a, b)).map(([, row]) => row);
}

export function showStanding(state) {
  const { estimate, accepted, no_estimate: reason } = state;
  byId("accuracy").textContent = estimate ? percent(estimate.score) : "–";
  byId("interval").textContent = estimate
    ? `95% interval ${estimate.interval.map(percent).join(" to ")}, ` +
      `from ${count(estimate.n_tested)} tested rows`
    : `Unknown${reason ? `: ${reason}` : " so far"}`;
  byId("accepted").textContent = accepted === null ? "–" : percent(accepted);
  const needs = `Needs ${state.labels_to_accept} answers to random questions`;
  const lack = state.question ? `${needs}, and a fit that beats guessing` : "";
  byId("accepted-note").textContent =
    accepted === null
      ? lack
      : `of the unlabelled rows, to be ${rate(state.accept)} right in each class`;
  byId("curve").replaceChildren(...curveParts(state.curve, state.n_labeled + state.n_earlier));
  byId("advice").textContent = advice(state);
  byId("advice").classList.toggle("stopped", state.is_done);
  const earlier = state.n_earlier ? `, and ${count(state.n_earlier)} earlier` : "";
  byId("count").textContent =
    `${count(state.n_labeled)} of ${count(state.n_rows)} labelled${earlier}`;
  byId("classes").hidden = !state.classes.length;
  byId("classes").tBodies[0].replaceChildren(...classRows(state));
}
