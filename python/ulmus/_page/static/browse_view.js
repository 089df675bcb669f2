// The hits of a search, the rows of a class or one's own answers, to read and to label together.
import { byName } from "./classes.js";
import { button, count, counted, element, menu, message, setChildren, textField } from "./dom.js";
import { hasText } from "./rows.js";
import { act, prepareSearch } from "./server.js";
import { taskOf } from "./tasks.js";
import { Tiles, usualCaption } from "./tiles.js";

const PAGE_ROWS = 48;
const SCOPES = {
  all: "All rows",
  unlabelled: "Without a label",
  answers: "My answers",
  notes: "With a note",
};
const CLASS_SCOPE = "class ";

export class BrowseView {
  constructor(tab) {
    this.tab = tab;
    this.wish = { query: "", scope: "all" };
    this.hits = null;
    this.tiles = new Tiles([]);
    this.element = message("Type, and press Enter.");
    this.field = textField(
      {
        id: "query",
        "aria-label": "Search",
        placeholder: "Words, a meaning, or column = value (?)",
      },
      (query) => this.search({ query, like: undefined }),
    );
    this.field.onfocus = prepareSearch;
    this.scopes = menu("Rows to show", (scope) => this.search({ scope }));
    this.showsNotes = true;
    this.isGrid = false;
    this.layout = button("Grid", () => this.turnLayout());
    this.more = button("More rows", () => tab.perform(() => this.showMore()));
    this.findAll = button("Find all", () =>
      tab.switchTo(tab.views.find, { sought: null, description: this.hits.terms.join(" ") }),
    );
    const selectAll = button("Select listed", () => this.selectAll());
    this.tools = [this.field, this.scopes, this.layout, selectAll, this.findAll];
  }

  search(wish) {
    return this.tab.perform(() => this.enter({ query: this.field.value.trim(), ...wish }));
  }

  // `wish` may change the `query`, the `scope`, or the row that the others are to be `like`. It may
  // name a class as `rowsOf`.
  async enter({ rowsOf, ...changes } = {}) {
    const wish = { ...this.wish, ...changes };
    if (rowsOf !== undefined) wish.scope = CLASS_SCOPE + rowsOf;
    if (!this.scopeOptions().some(({ value }) => value === wish.scope)) wish.scope = "all";
    const { query, scope, like } = wish;
    const among = scope in SCOPES ? { scope } : { class: scope.slice(CLASS_SCOPE.length) };
    this.hits = await act("search", { query, like, ...among });
    this.wish = wish;
    this.field.value = query;
    this.tiles = new Tiles([], {
      captionOf: (row) => usualCaption(this.tab.state, row),
      terms: this.hits.terms,
      onChange: () => this.tab.render(),
    });
    this.tiles.element.classList.add("selects");
    this.element = element("div", { class: "hits" }, this.tiles.element, this.more);
    await this.showMore();
  }

  // A page ends with the last exact hit, so that to select all takes none that is only near.
  async showMore() {
    const { rows, n_exact: nExact } = this.hits;
    const first = this.tiles.rows.length;
    const end = Math.min(first + PAGE_ROWS, first < nExact ? nExact : Infinity);
    this.tiles.append(await act("rows", { rows: rows.slice(first, end) }));
    this.more.hidden = end >= rows.length;
    this.more.textContent = end === nExact ? "Rows that are near in meaning" : "More rows";
  }

  // A list that is being read stays as it is.
  async load() {
    const { tiles } = this;
    tiles.refresh(await act("rows", { rows: tiles.numbers }));
  }

  scopeOptions() {
    const names = this.tab.state.classes.map(({ name }) => name).sort(byName);
    const pairs = [...Object.entries(SCOPES), ...names.map((name) => [CLASS_SCOPE + name, name])];
    return pairs.map(([value, text]) => element("option", { value }, text));
  }

  turnLayout() {
    this.isGrid = !this.isGrid;
    this.layout.textContent = this.isGrid ? "List" : "Grid";
    this.tab.render();
  }

  selectAll() {
    const { tiles } = this;
    tiles.mark(tiles.marked.size === tiles.rows.length ? [] : tiles.numbers);
    this.tab.render();
  }

  heading() {
    if (!this.hits) return "Search";
    const { n_exact: nExact, terms, rows } = this.hits;
    if (this.wish.like !== undefined) return `Rows like row ${count(this.wish.like + 1)}`;
    if (terms.length && !nExact && rows.length)
      return "No row has these words; these are nearest in meaning";
    return counted(nExact, "row") + (terms.length ? " with these words" : "");
  }

  describe() {
    const { tiles } = this;
    const row = tiles.current;
    setChildren(this.scopes, this.scopeOptions());
    this.scopes.value = this.wish.scope;
    tiles.element.classList.toggle("as-grid", this.isGrid);
    this.layout.hidden = tiles.element.classList.contains("of-pictures");
    this.findAll.hidden = !this.tab.views.find || !row || !hasText(row) || !this.hits.terms.length;
    const { toChoose, toAdd = toChoose } = taskOf(this.tab.state);
    const listed = this.more.hidden ? "" : ` of the ${count(tiles.rows.length)} listed so far`;
    const selected = `Selected ${count(tiles.marked.size)}${listed}`;
    return {
      heading: [this.heading()],
      hint: tiles.marked.size
        ? `${selected}. Now ${toAdd}.`
        : `Select rows by a click, Space or Ctrl-A, and ${toAdd}.`,
      tools: this.tools,
      key: this.element,
      content: () => (row || !this.hits ? this.element : message("No row matches.")),
      isList: true,
      picker: { subject: this.hits, adds: true, addsClasses: row !== undefined },
      primary: { text: "Open", run: row ? () => this.tab.open(row.row) : null },
      row,
      located: row ? row.row : null,
    };
  }

  // Without a selection, the class is for the row at the cursor.
  async choose(label) {
    const { tiles } = this;
    if (!tiles.current) return false;
    const rows = tiles.marked.size ? [...tiles.marked] : [tiles.current.row];
    if (!(await this.tab.answer({ rows, label, picks: true }))) return false;
    if (!tiles.marked.size) tiles.onKey("ArrowRight");
    tiles.mark([]);
    this.tab.render();
    return true;
  }

  onKey(key) {
    const { tiles } = this;
    const isAtEnd = tiles.cursor === tiles.rows.length - 1;
    if (key === "Escape") tiles.mark([]);
    else if (isAtEnd && !this.more.hidden && /^Arrow(Down|Right)$/.test(key)) this.more.click();
    else return tiles.onKey(key);
    return true;
  }
}
