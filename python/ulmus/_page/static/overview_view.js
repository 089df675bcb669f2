// The clusters of all rows, or the parts of one class, each to be turned into a class.
import { className } from "./classes.js";
import { ClusterCard } from "./cluster_card.js";
import { button, counted, element, message } from "./dom.js";
import { clusterShades } from "./map.js";
import { act, actSlowly } from "./server.js";

const FIRST_PARTS = 2;

export class OverviewView {
  constructor(tab) {
    this.tab = tab;
    this.split = null; // The class whose parts are shown.
    this.ofAllRows = null; // Their clusters depend on no label, so they are kept.
    this.cards = null;
    this.shades = new WeakMap(); // For each list of cards.
    this.showsNotes = true;
    this.tools = [
      button("Fewer", () => this.recount(-1), "−"),
      button("More", () => this.recount(1), "+"),
    ];
  }

  async enter({ split = null } = {}) {
    this.split = split;
    this.find(split === null ? undefined : FIRST_PARTS);
  }

  async cardsFor(count) {
    const { tab, split } = this;
    let [novel, clusters] = [[], this.ofAllRows];
    if (split !== null) clusters = await actSlowly("clusters", { class: split, count });
    else if (count || !clusters) clusters = this.ofAllRows = await actSlowly("clusters", { count });
    if (split === null && tab.state.has_novel)
      novel = await actSlowly("clusters", { scope: "novel" });
    const card = (kind, first) => (cluster, k) => new ClusterCard(tab, cluster, first + k, kind);
    return [
      ...novel.map(card({ isNovel: true }, clusters.length)),
      ...clusters.map(card({ isPart: split !== null }, 0)),
    ];
  }

  // Clusters take a while, and other views can be used meanwhile. Only the last request counts.
  async find(count) {
    const request = (this.request = {});
    this.cards = null;
    this.failure = "";
    try {
      const cards = await this.cardsFor(count);
      await this.refresh(cards);
      if (request === this.request) this.showCards(cards);
    } catch (error) {
      if (request === this.request) this.failure = error.message;
    }
    this.tab.render();
  }

  showCards(cards) {
    this.cards = cards;
    this.element = element("div", { class: "clusters" }, ...cards.map((card) => card.element));
    cards.forEach((card, i) => {
      card.element.onclick = () => {
        this.moveTo(i);
        this.tab.render();
      };
    });
    this.moveTo(0);
  }

  async refresh(cards) {
    const wanted = cards.map((card) => card.shownRows);
    const facts = await act("rows", { rows: wanted.flat() });
    const ofRow = new Map(facts.map((row) => [row.row, row]));
    // A cluster has the colour of its class, or else one that no class has.
    const { classes, n_rows: nRows } = this.tab.state;
    let unused = classes.length;
    for (const card of cards)
      card.position = card.isPart || card.commonest < 0 ? unused++ : card.commonest;
    this.shades.set(cards, clusterShades(cards, nRows));
    cards.forEach((card, i) => card.show(wanted[i].map((row) => ofRow.get(row))));
  }

  async load() {
    if (this.cards) await this.refresh(this.cards);
  }

  recount(step) {
    if (!this.cards) return;
    const count = this.cards.filter((card) => !card.isNovel).length + step;
    if (count > 0) this.find(count);
    this.tab.render();
  }

  get card() {
    return this.cards ? this.cards[this.cursor] : undefined;
  }

  moveTo(position) {
    this.cursor = Math.max(0, Math.min(position, this.cards.length - 1));
    this.cards.forEach((card) => card.element.classList.toggle("current", card === this.card));
  }

  step(by) {
    this.moveTo(this.cursor + by);
    this.card.element.scrollIntoView({ block: "nearest" });
  }

  describe() {
    const { card, split } = this;
    const { state } = this.tab;
    const title = split === null ? ["Overview"] : ["Split ", className(state, split)];
    if (!card) {
      const text =
        this.failure || (this.cards ? "There is no row to cluster." : "Finding clusters…");
      return { heading: title, key: text, content: () => message(text), picker: {} };
    }
    const name = card.usualClass;
    const nClusters = this.cards.filter(({ isNovel }) => !isNovel).length;
    return {
      heading: [...title, `: ${counted(nClusters, split === null ? "cluster" : "part")}`],
      hint: "↑ ↓ choose one. Enter, or a class, labels its rows. Click any that do not belong.",
      tools: this.tools,
      key: this.element,
      content: () => this.element,
      isList: true,
      picker: {},
      primary: {
        text: `Label ${card.chosenRows.length} “${name || card.name}”`,
        run: name && card.isOpen && (() => this.choose(name)),
      },
      row: card.tiles.current,
      map: { shades: this.shades.get(this.cards), clusters: this.cards, current: card },
    };
  }

  async choose(label) {
    const { card } = this;
    if (!card || !(await this.tab.answer({ rows: card.chosenRows, label, picks: true })))
      return false;
    if (card === this.card) this.step(1);
    this.tab.render();
    return true;
  }

  onKey(key) {
    const [step, change] = [{ ArrowUp: -1, ArrowDown: 1 }[key], { "-": -1, "+": 1 }[key]];
    if (key === "Escape" && this.split !== null) this.tab.returnTo(this.tab.views.classes);
    else if (!this.card) return false;
    else if (step) this.step(step);
    else if (change) this.recount(change);
    else return this.card.tiles.onKey(key);
    return true;
  }
}
