// A class's colour follows its position in the state, which is the order in which classes came.
import { element } from "./dom.js";
import { hasClasses, hasTags, hasValues, splitTags, valueText } from "./tasks.js";

const FIRST_COLORS = [
  "#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd",
  "#8c564b", "#e377c2", "#4a5a6a", "#bcbd22", "#17becf",
];
const BAND_COLORS = ["#2166ac", "#5aa7d1", "#b8ae6a", "#ef8a3c", "#b2182b"];
const NO_TAG_COLOR = "#8a96a3";
const GOLDEN_ANGLE = 137.508;

function classColor(position) {
  const hue = (position * GOLDEN_ANGLE) % 360;
  return FIRST_COLORS[position] || `hsl(${hue}, 62%, ${[42, 62, 52][position % 3]}%)`;
}

// Of a class or a tag, of the rows without any tag, or of a band of values.
export function colorOf(state, position) {
  if (hasValues(state)) return BAND_COLORS[position];
  return hasTags(state) && position === state.classes.length ? NO_TAG_COLOR : classColor(position);
}

export function coloredName(state, position, name, title = name) {
  const dot = element("i");
  if (position >= 0) dot.style.background = colorOf(state, position);
  return element("span", { class: "name", title }, dot, element("bdi", {}, name));
}

export function guidanceOf(state, name) {
  return (state.classes.find((entry) => entry.name === name) || {}).guidance || "";
}

export function className(state, name) {
  const position = state.classes.findIndex((entry) => entry.name === name);
  const title = [name, guidanceOf(state, name)].filter(Boolean).join(": ");
  return coloredName(state, position, name, title);
}

export function labelName(state, label) {
  if (hasClasses(state)) return className(state, label);
  if (hasValues(state)) {
    return element("strong", {}, `${valueText(state, label)} ${state.unit}`.trim());
  }
  const tags = splitTags(label).map((tag) => className(state, tag));
  return element("span", { class: "tags" }, ...tags);
}

export const byName = new Intl.Collator("en", { numeric: true }).compare;
