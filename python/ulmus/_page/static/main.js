// Starts the page, and serves its downloads.
import { all, byId, counted, element, showError } from "./dom.js";
import { onKey } from "./keys.js";
import { act, read, request } from "./server.js";
import { Tab } from "./tab.js";
import { taskOf } from "./tasks.js";

async function download(tab, button) {
  const { title, extension } = tab.about;
  const kind = button.dataset.download;
  const ending = { rows: `.labelled${extension}`, model: ".ulmus", report: ".report.html" }[kind];
  button.setAttribute("aria-busy", true);
  tab.render();
  try {
    const href = URL.createObjectURL(await (await request(`download/${kind}`)).blob());
    const stem = title.replace(/\.\w+(\.gz)?(?=:|$)/, "").replace(":", "-");
    element("a", { href, download: stem + ending }).click();
    showError("");
  } catch (error) {
    showError(error.message);
  }
  button.removeAttribute("aria-busy");
  tab.render();
}

function showAbout({ title, warnings, annotator, part, n_parts: nParts }, state) {
  document.title = `${title} – Ulmus`;
  byId("title").textContent = title;
  const [name, share] = byId("annotator").children;
  byId("annotator").hidden = !annotator;
  name.textContent = annotator;
  share.textContent = nParts > 1 ? `, part ${part} of ${nParts}` : "";
  const box = byId("warnings");
  box.hidden = !warnings.length;
  box.open = !state.question; // They tell why there is no question.
  box.firstChild.textContent = `${counted(warnings.length, "warning")} on the data`;
  box.lastChild.append(...warnings.map((text) => element("li", {}, text)));
}

function showTask(state) {
  const { noun, nouns, score } = taskOf(state);
  document.body.dataset.task = state.task;
  for (const node of all("[data-view=classes], #classes th:first-child")) node.textContent = nouns;
  byId("score-name").textContent = score;
  byId("search").setAttribute("aria-label", noun);
  byId("options").setAttribute("aria-label", nouns);
}

function openFirstView(tab) {
  const { about, state, views } = tab;
  if (about.find)
    return tab.switchTo(views.find, { sought: about.find, description: about.description });
  const isUntouched = state.question && !state.n_labeled && !state.n_earlier && !state.last;
  return tab.switchTo((isUntouched && views.overview) || views.label);
}

async function start() {
  const [about, state] = await Promise.all([read("about"), act("state")]);
  showAbout(about, state);
  showTask(state);
  const tab = new Tab(about, state);
  for (const button of all("[data-view]")) {
    const view = tab.views[button.dataset.view];
    button.hidden = !view;
    button.onclick = () => tab.switchTo(view);
  }
  for (const button of all("[data-download]")) button.onclick = () => download(tab, button);
  byId("undo").onclick = () => tab.undo();
  document.addEventListener("keydown", (event) => onKey(tab, event));
  // A button that the mouse left in focus would take the next Enter or Space.
  document.addEventListener("click", ({ detail, target }) => {
    if (detail && target.closest("button, summary")) target.closest("button, summary").blur();
  });
  await openFirstView(tab);
  tab.poll();
  tab.map.place(await read("map"));
}

start().catch((error) => showError(error.message));
