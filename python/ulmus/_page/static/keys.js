// The keys that are pressed outside any field.
import { byId, showError } from "./dom.js";

function press(id) {
  if (!byId(id).hidden) byId(id).click();
}

function turnView(tab, step) {
  const views = Object.values(tab.views);
  tab.switchTo(views[(views.indexOf(tab.view) + step + views.length) % views.length]);
}

// What is typed at once after the key is for the field, so that is shown before any row is.
function startSearch(tab) {
  if (tab.isBusy) return;
  tab.view = tab.views.browse;
  tab.render();
  tab.view.field.select();
  tab.view.load().catch((error) => showError(error.message));
}

function scroll(pages) {
  byId("content").scrollTop += 0.8 * pages * byId("content").clientHeight;
}

const KEYS = {
  Backspace: (tab) => tab.undo(),
  Enter: () => press("primary"),
  " ": () => press("secondary"),
  "[": (tab) => turnView(tab, -1),
  "]": (tab) => turnView(tab, 1),
  "?": startSearch,
  "=": () => press("like"),
  "#": () => byId("line").focus(),
  PageUp: () => scroll(-1),
  PageDown: () => scroll(1),
};

function command(tab, key) {
  if (key === "z") return () => tab.undo();
  return key === "a" && tab.view.selectAll ? () => tab.view.selectAll() : null;
}

export function onKey(tab, event) {
  const { key, target } = event;
  const presses = target.matches("button, summary") && (key === "Enter" || key === " ");
  // Some keyboards need AltGr, or a Mac's Option, for the signs.
  const isSign =
    key.length === 1 && key in KEYS && (event.altKey || !event.ctrlKey) && !event.metaKey;
  if (target.matches("input, select") || presses || (event.altKey && !isSign)) return;
  if (event.repeat && !/^(Arrow|Page)/.test(key)) {
    if (key === " ") event.preventDefault();
  } else if ((event.ctrlKey || event.metaKey) && !isSign) {
    const run = command(tab, key);
    if (run) event.preventDefault();
    if (run) run();
  } else if (key.length === 1 && tab.state.classes.some(({ name }) => name.startsWith(key))) {
    tab.picker.onKey(event);
  } else if (key === "Escape" && tab.picker.takeBack()) {
    tab.render();
  } else if (tab.view.onKey(key)) {
    event.preventDefault();
    tab.render();
  } else if (key in KEYS) {
    event.preventDefault();
    KEYS[key](tab);
  } else {
    tab.picker.onKey(event);
  }
}
