// A class's colour follows its position in the state, which is the order in which classes came.
import { element } from "./dom.js";

const FIRST_COLORS = [
  "#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd",
  "#8c564b", "#e377c2", "#4a5a6a", "#bcbd22", "#17becf",
];
const GOLDEN_ANGLE = 137.508;

export function classColor(position) {
  const hue = (position * GOLDEN_ANGLE) % 360;
  return FIRST_COLORS[position] || `hsl(${hue}, 62%, ${[42, 62, 52][position % 3]}%)`;
}

export function coloredName(position, name, title = name) {
  const dot = element("i");
  if (position >= 0) dot.style.background = classColor(position);
  return element("span", { class: "name", title }, dot, element("bdi", {}, name));
}

export function guidanceOf(state, name) {
  return (state.classes.find((entry) => entry.name === name) || {}).guidance || "";
}

export function className(state, name) {
  const position = state.classes.findIndex((entry) => entry.name === name);
  return coloredName(position, name, [name, guidanceOf(state, name)].filter(Boolean).join(": "));
}

export const byName = new Intl.Collator("en", { numeric: true }).compare;
