// Joins the parts. The server has the state, and each tab asks it for any change.
import { CheckView } from "./check_view.js";
import { className } from "./classes.js";
import { ConfirmView } from "./confirm_view.js";
import { byId, count, counted, element, setChildren } from "./dom.js";
import { LabelView } from "./label_view.js";
import { RowMap } from "./map.js";
import { Picker } from "./picker.js";
import { STOPPED, act, read, request } from "./server.js";
import { showStanding } from "./standing.js";

const POLL_MILLISECONDS = 400;

const all = (selector) => [...document.querySelectorAll(selector)];

function showError(text) {
  byId("error").textContent = text;
  byId("error").hidden = !text;
}

function lastStep(state, sheet) {
  const { last } = state;
  if (!last) return [`Each answer is saved at once, in ${sheet}`];
  const rows = last.rows.length > 1 ? `${last.rows.length} rows` : `row ${count(last.rows[0] + 1)}`;
  return last.label ? [`✓ Saved ${rows} as`, className(state, last.label)] : [`Skipped ${rows}`];
}

// A view has load(), describe(), choose(class) and onKey(key).
class Tab {
  constructor(about, state) {
    this.about = about;
    this.state = state;
    this.views = {
      label: new LabelView(this),
      confirm: new ConfirmView(this),
      check: new CheckView(this),
    };
    this.view = this.views.label;
    this.isBusy = false;
    this.picker = new Picker((name) => this.view.choose(name));
    this.map = new RowMap(byId("map"), (row) => this.open(row));
    this.render();
  }

  // One at a time: a key that comes sooner was not meant for the row that has yet to be shown.
  // Resolves to whether the work was done.
  async perform(work) {
    if (this.isBusy) return false;
    this.isBusy = true;
    try {
      await work();
      showError(this.state.failure);
      return true;
    } catch (error) {
      showError(error.message);
      return false;
    } finally {
      this.isBusy = false;
      this.render();
    }
  }

  renderState() {
    const state = (this.shownState = this.state);
    showStanding(state);
    byId("n-doubts").textContent = state.n_doubts;
    byId("n-doubts").hidden = !state.n_doubts;
    byId("status").replaceChildren(...lastStep(state, this.about.sheet));
    document.body.dataset.fitted = state.is_fitted;
  }

  change(action, details) {
    return this.perform(async () => {
      this.state = await act(action, { revision: this.state.revision, ...details });
      await this.view.load();
    });
  }

  answer(details) {
    return this.change("answer", details);
  }

  undo() {
    if (this.state.last) this.change("undo", {});
  }

  switchTo(view) {
    return this.perform(async () => {
      await view.load();
      this.view = view;
    });
  }

  open(row) {
    return this.perform(async () => {
      await this.views.label.open(row);
      this.view = this.views.label;
    });
  }

  // The view's rows change together with the revision that answers to them will name.
  async follow(state) {
    const isRevised = state.revision !== this.state.revision;
    const isInterrupted = isRevised && this.picker.typed;
    if (isInterrupted) this.picker.input.value = "";
    this.state = state;
    if (isRevised || (this.view.isStale && this.view.isStale())) {
      await this.perform(() => this.view.load());
    }
    if (isInterrupted) showError("Another tab has answered meanwhile, so this row may be another.");
    if (state.failure) showError(state.failure);
    this.render();
  }

  async poll() {
    const before = this.state;
    try {
      const state = await act("state", { version: before.version });
      if (byId("error").textContent === STOPPED) showError("");
      if (state && this.state === before && !this.isBusy) await this.follow(state);
    } catch (error) {
      showError(error.message);
    }
    setTimeout(() => this.poll(), POLL_MILLISECONDS);
  }

  render() {
    if (this.isBusy) return;
    if (this.shownState !== this.state) this.renderState();
    const shown = this.view.describe();
    byId("heading").replaceChildren(...shown.heading);
    byId("hint").textContent = shown.hint || "";
    if (shown.key !== this.key) {
      this.key = shown.key;
      byId("content").replaceChildren(shown.content());
      byId("content").scrollTop = 0;
    }
    this.picker.show(this.state, shown.picker);
    const { primary = { text: "Accept", run: null }, skip, located = null } = shown;
    const caption = [element("span", {}, `${primary.text} `), element("kbd", {}, "Enter")];
    setChildren(byId("primary"), caption);
    byId("primary").onclick = ({ detail }) => detail < 2 && primary.run();
    byId("primary").disabled = !primary.run;
    byId("skip").onclick = ({ detail }) => detail < 2 && skip();
    byId("skip").disabled = !skip;
    byId("skip").hidden = this.view !== this.views.label;
    byId("undo").disabled = !this.state.last;
    for (const button of all("[data-view]")) {
      button.setAttribute("aria-current", this.views[button.dataset.view] === this.view);
    }
    for (const button of all("[data-download]")) {
      button.disabled = !this.state.can_fit || button.hasAttribute("aria-busy");
    }
    this.map.show(this.state.shades, located);
  }

  onKey(event) {
    const { key, target } = event;
    const presses = target.matches("button, summary") && (key === "Enter" || key === " ");
    if (target === this.picker.input || presses || event.altKey) return;
    const isCommand = event.ctrlKey || event.metaKey;
    const views = Object.values(this.views);
    const turn = { "[": views.length - 1, "]": 1 }[key];
    if (event.repeat && !key.startsWith("Arrow")) {
      if (key === " ") event.preventDefault();
    } else if (isCommand ? key === "z" : key === "Backspace") {
      event.preventDefault();
      this.undo();
    } else if (isCommand) {
      return;
    } else if (turn) {
      this.switchTo(views[(views.indexOf(this.view) + turn) % views.length]);
    } else if (key === "Enter") {
      byId("primary").click();
    } else if (this.view.onKey(key)) {
      event.preventDefault();
      this.render();
    } else {
      this.picker.onKey(event);
    }
  }

  async download(button) {
    const { title, extension } = this.about;
    const kind = button.dataset.download;
    const ending = { rows: `.labelled${extension}`, model: ".ulmus", report: ".report.html" }[kind];
    button.setAttribute("aria-busy", true);
    this.render();
    try {
      const href = URL.createObjectURL(await (await request(`download/${kind}`)).blob());
      const stem = title.replace(/\.\w+(\.gz)?(?=:|$)/, "").replace(":", "-");
      element("a", { href, download: stem + ending }).click();
      showError("");
    } catch (error) {
      showError(error.message);
    }
    button.removeAttribute("aria-busy");
    this.render();
  }
}

function showAbout({ title, warnings }, state) {
  document.title = `${title} – Ulmus`;
  byId("title").textContent = title;
  const box = byId("warnings");
  box.hidden = !warnings.length;
  box.open = !state.question; // They tell why there is no question.
  box.firstChild.textContent = `${counted(warnings.length, "warning")} on the data`;
  box.lastChild.append(...warnings.map((text) => element("li", {}, text)));
}

async function start() {
  const [about, state] = await Promise.all([read("about"), act("state")]);
  showAbout(about, state);
  const tab = new Tab(about, state);
  for (const button of all("[data-view]")) {
    button.onclick = () => tab.switchTo(tab.views[button.dataset.view]);
  }
  for (const button of all("[data-download]")) button.onclick = () => tab.download(button);
  byId("undo").onclick = () => tab.undo();
  document.addEventListener("keydown", (event) => tab.onKey(event));
  // A button that the mouse left in focus would take the next Enter or Space.
  document.addEventListener("click", ({ detail, target }) => {
    if (detail && target.closest("button, summary")) target.closest("button, summary").blur();
  });
  tab.poll();
  tab.map.place(await read("map"));
}

start().catch((error) => showError(error.message));
