// The figures beside the question: the estimate and its curve, the advice, and the class counts.
import { byName, className, colorOf, coloredName } from "./classes.js";
import { byId, count, element, percent, rate, svgElement } from "./dom.js";
import { Plot } from "./plot.js";
import { hasValues, taskOf, valueText } from "./tasks.js";

const rounded = (state, value) => valueText(state, value, { maximumSignificantDigits: 3 });
const compact = (value) =>
  value.toLocaleString("en", { maximumSignificantDigits: 2, notation: "compact" });

// Each point is [labels, score, low, high].
function curveParts(state) {
  const points = state.curve;
  const first = points.length ? points[0][0] : 0;
  const across = [first, Math.max(state.n_labeled + state.n_earlier, first + 20)];
  const floor = Math.min(0.5, ...points.map(([, , low]) => Math.floor(4 * low) / 4));
  // The first errors may be many times the later ones, so the later half sets the scale.
  const top = Math.max(0, ...points.slice(points.length / 2).map(([, , , high]) => high)) || 1;
  const plot = new Plot(across, hasValues(state) ? [0, top] : [floor, 1]);
  const axes = plot.axes(hasValues(state) ? compact : percent, "labels");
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
  return state.can_fit ? state.advice : taskOf(state).toFit;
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
    bar.style.background = colorOf(state, k);
    const size = interval ? share : (nLabeled + nPredicted) / state.n_rows;
    bar.style.width = `calc((100% - 16px) * ${size})`;
    const figures = interval ? [shareText(state, name), percent(recall)] : ["–", "–"];
    const cells = [className(state, name), count(nLabeled), bar, ...figures];
    return [name, element("tr", {}, ...cells.map((cell) => element("td", {}, cell)))];
  });
  return rows.sort(([a], [b]) => byName(a, b)).map(([, row]) => row);
}

function showEstimate(state) {
  const { estimate, no_estimate: reason } = state;
  const spell = hasValues(state) ? (value) => rounded(state, value) : percent;
  byId("accuracy").textContent = estimate ? spell(estimate.score) : "–";
  byId("interval").textContent = estimate
    ? `95% interval ${estimate.interval.map(spell).join(" to ")}, ` +
      `from ${count(estimate.n_tested)} tested rows`
    : `Unknown${reason ? `: ${reason}` : " so far"}`;
}

// The name, the figure and the note that stand beside the estimate.
function secondFigure(state) {
  const { estimate, accepted } = state;
  if (hasValues(state)) {
    const note = "the error if every row got the labels' mean";
    return ["Without a model", estimate ? rounded(state, estimate.baseline) : "–", note];
  }
  const name = "Could be accepted";
  if (accepted !== null) {
    const promise = `${rate(state.accept)} ${taskOf(state).whenAccepted}`;
    return [name, percent(accepted), `of the unlabelled rows, to be ${promise}`];
  }
  const needs = `Needs ${state.labels_to_accept} answers to random questions`;
  return [name, "–", state.question ? `${needs}, and a fit that beats guessing` : ""];
}

function bandNames(state) {
  const edges = state.bands.map((edge) => rounded(state, edge));
  return edges.slice(1).map((high, k) => coloredName(state, k, `${edges[k]} to ${high}`));
}

export function showStanding(state) {
  showEstimate(state);
  const figure = secondFigure(state);
  ["accepted-name", "accepted", "accepted-note"].forEach((id, k) => {
    byId(id).textContent = figure[k];
  });
  byId("curve").replaceChildren(...curveParts(state));
  byId("bands").replaceChildren(...bandNames(state));
  byId("advice").textContent = advice(state);
  byId("advice").classList.toggle("stopped", state.is_done);
  const earlier = state.n_earlier ? `, and ${count(state.n_earlier)} earlier` : "";
  byId("count").textContent =
    `${count(state.n_labeled)} of ${count(state.n_rows)} labelled${earlier}`;
  byId("classes").hidden = !state.classes.length;
  byId("classes").tBodies[0].replaceChildren(...classRows(state));
}
