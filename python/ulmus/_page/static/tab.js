// One browser tab. The server has the state, and each tab asks it for any change.
import { BrowseView } from "./browse_view.js";
import { CheckView } from "./check_view.js";
import { className, colorOf } from "./classes.js";
import { ClassesView } from "./classes_view.js";
import { ConfirmView } from "./confirm_view.js";
import { all, button, byId, count, element, placeChildren, setChildren, showError } from "./dom.js";
import { FindView } from "./find_view.js";
import { rareClass, showFinding } from "./finding.js";
import { LabelView } from "./label_view.js";
import { LineField } from "./line_field.js";
import { RowMap } from "./map.js";
import { OverviewView } from "./overview_view.js";
import { Picker } from "./picker.js";
import { STOPPED, act } from "./server.js";
import { showStanding } from "./standing.js";
import { lastStep } from "./status.js";
import { TagPicker } from "./tag_picker.js";
import { taskOf } from "./tasks.js";
import { ValuePicker } from "./value_picker.js";

const POLL_MILLISECONDS = 400;
const PICKERS = { classify: Picker, multilabel: TagPicker, regress: ValuePicker };

function showButton(id, key, action) {
  const node = byId(id);
  node.hidden = !action;
  if (!action) return;
  setChildren(node, [element("bdi", {}, action.text), element("kbd", {}, key)]);
  node.onclick = ({ detail }) => detail < 2 && action.run();
  node.disabled = !action.run;
}

// A view has load(), describe(), choose(label) and onKey(key). It may have enter(wish) too, for
// when it is switched to, and cancel(), for Esc in the picker.
export class Tab {
  constructor(about, state) {
    this.about = about;
    this.state = state;
    this.views = {
      overview: new OverviewView(this),
      label: new LabelView(this),
      confirm: new ConfirmView(this),
      check: new CheckView(this),
      browse: new BrowseView(this),
      find: new FindView(this),
      classes: new ClassesView(this),
    };
    for (const name of taskOf(state).hiddenViews) delete this.views[name];
    this.view = this.views.label;
    this.isBusy = false;
    this.picker = new PICKERS[state.task](
      (label) => this.view.choose(label),
      () => this.view.cancel && this.view.cancel(),
      () => this.render(),
    );
    this.lineField = new LineField();
    this.map = new RowMap(
      byId("map"),
      (k) => colorOf(this.state, k),
      (row) => this.open(row),
    );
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

  change(action, details) {
    return this.perform(async () => {
      const before = this.state;
      this.state = await act(action, { revision: before.revision, ...details });
      this.undone = action === "undo" ? before : null;
      await this.view.load();
    });
  }

  answer(details) {
    return this.change("answer", details);
  }

  undo() {
    if (this.state.last) this.change("undo", {});
  }

  // The row's view stays as it is.
  saveNote(row, text) {
    return this.perform(async () => {
      this.state = await act("note", { revision: this.state.revision, row: row.row, text });
      Object.assign(row, { note: text });
      if (this.view.showsNotes) await this.view.load();
    });
  }

  switchTo(view, wish = {}) {
    return this.perform(async () => {
      await (view.enter ? view.enter(wish) : view.load());
      this.view = view;
    });
  }

  // Finds the view as it was left.
  async returnTo(view) {
    await this.perform(async () => {
      await view.load();
      this.view = view;
    });
    const cursor = byId("content").querySelector(".current, .cursor");
    if (cursor) cursor.scrollIntoView({ block: "center" });
  }

  open(row) {
    return this.switchTo(this.views.label, { row });
  }

  browse(wish) {
    return this.switchTo(this.views.browse, { query: "", scope: "all", like: undefined, ...wish });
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

  renderState() {
    const state = (this.shownState = this.state);
    showStanding(state);
    byId("n-doubts").textContent = count(state.n_doubts);
    byId("n-doubts").hidden = !state.n_doubts;
    byId("novel").hidden = !state.has_novel;
    const undone = this.undone && this.undone.revision + 1 === state.revision ? this.undone : null;
    byId("status").replaceChildren(...lastStep(state, undone, this.about.sheet));
    const sought = rareClass(state);
    byId("offer").hidden = sought === null;
    if (sought !== null) {
      const find = button("Find its rows", () => this.switchTo(this.views.find, { sought }));
      setChildren(byId("offer"), [className(state, sought), element("span", {}, "is rare."), find]);
    }
    document.body.dataset.fitted = state.is_fitted;
  }

  renderStage({ heading, hint = "", tools = [], key, content, isList = false }) {
    byId("heading").replaceChildren(...heading);
    byId("hint").textContent = hint;
    placeChildren(byId("tools"), tools);
    document.body.classList.toggle("lists", isList);
    if (key === this.key) return;
    this.key = key;
    byId("content").replaceChildren(content());
    byId("content").scrollTop = 0;
  }

  // What can be done with the row at hand, if there is one.
  renderRowTools({ row, line = null }) {
    const save = (text) => this.saveNote(row, text);
    const note = row && {
      key: row.row,
      name: `Note on row ${count(row.row + 1)}`,
      text: row.note,
      save,
    };
    this.lineField.show(note || line);
    byId("like").hidden = !row;
    byId("like").onclick = () => this.browse({ like: row.row });
  }

  render() {
    if (this.isBusy) return;
    if (this.shownState !== this.state) this.renderState();
    const shown = this.view.describe();
    this.renderStage(shown);
    this.renderRowTools(shown);
    this.picker.show(this.state, shown.picker);
    showButton("primary", "Enter", this.picker.primary(shown.primary));
    showButton("secondary", "Space", shown.secondary);
    showFinding(shown.finding || null);
    byId("undo").disabled = !this.state.last;
    for (const node of all("[data-view]")) {
      node.setAttribute("aria-current", this.views[node.dataset.view] === this.view);
    }
    for (const node of all("[data-download]")) {
      node.disabled = !this.state.can_fit || node.hasAttribute("aria-busy");
    }
    this.map.show(shown.map || { shades: this.state.shades, located: shown.located });
  }
}
