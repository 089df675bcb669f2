// The rows that are likeliest to be of one class, one after the other.
import { className } from "./classes.js";
import { button, count, element, menu, message, rate, setChildren, textField } from "./dom.js";
import { hasText, rowElement } from "./rows.js";
import { act, prepareSearch } from "./server.js";
import { NO_TAG, hasTags, joinTags, splitTags, taskOf } from "./tasks.js";

const RECALLS = [0.8, 0.9, 0.95, 0.99];

export class FindView {
  constructor(tab) {
    this.tab = tab;
    this.description = "";
    this.finding = null;
    this.field = textField(
      {
        id: "description",
        "aria-label": "Description",
        placeholder: "A few words that describe it",
      },
      (description) => tab.perform(() => this.enter({ description })),
    );
    this.recalls = menu("The share to find", (recall) => {
      this.recall = Number(recall);
      tab.perform(() => this.load());
    });
    this.leave = button(`Another ${taskOf(tab.state).noun}`, () => this.forget(), "Esc");
  }

  get sought() {
    return this.finding && this.finding.class;
  }

  // A description stays with its class. One that comes without a class waits for it.
  async enter({ sought = this.sought, description = null } = {}) {
    prepareSearch();
    const isKept = this.sought === null || sought === this.sought;
    const words = description === null ? (isKept ? this.description : "") : description;
    this.finding =
      sought === null
        ? null
        : await act("finding", { class: sought, description: words, recall: this.recall });
    this.field.value = this.description = words;
  }

  load() {
    return this.enter();
  }

  forget() {
    this.finding = null;
    this.description = "";
    this.tab.render();
  }

  describe() {
    const { finding, sought } = this;
    if (!finding) {
      const text =
        `Choose a ${taskOf(this.tab.state).noun}, or type the name of a new one. ` +
        "You are then shown the row that is likeliest to be of it, " +
        "until a test says that you can stop.";
      const heading = [this.description ? `Find rows like “${this.description}”` : "Find"];
      return { heading, key: text, content: () => message(text), picker: {} };
    }
    const { row, opposite } = finding;
    const name = className(this.tab.state, sought);
    if (!row) {
      const text = "Every row has been read.";
      return {
        heading: ["Find ", name],
        tools: [this.leave],
        key: text,
        content: () => message(text),
        picker: {},
        finding,
      };
    }
    const recalls = [...new Set([...RECALLS, finding.recall])].sort();
    setChildren(
      this.recalls,
      recalls.map((value) => element("option", { value }, `Find ${rate(value)}`)),
    );
    this.recalls.value = finding.recall;
    return {
      heading: [`Is row ${count(row.row + 1)} `, name, "?"],
      tools: [...(hasText(row) ? [this.field] : []), this.recalls, this.leave],
      key: row.row,
      content: () => rowElement(row),
      row,
      located: row.row,
      finding,
      ...(hasTags(this.tab.state) ? this.askForTags(row) : this.askYesOrNo(opposite)),
    };
  }

  askYesOrNo(opposite) {
    return {
      hint: "The likeliest row that is left. Say yes or no, or choose its class.",
      picker: { marked: this.sought },
      primary: { text: "Yes", run: () => this.choose(this.sought) },
      secondary: {
        text: opposite === null ? "No" : `No: ${opposite}`,
        run: () => this.choose(opposite),
      },
    };
  }

  // A yes or no would leave the row's other tags unknown.
  askForTags({ row, guess, guesses }) {
    const tags = new Set([this.sought, ...splitTags(guess || NO_TAG)]);
    tags.delete(NO_TAG);
    return {
      heading: [`Row ${count(row + 1)}, perhaps `, className(this.tab.state, this.sought)],
      hint: "The likeliest row that is left. Correct the ticks, and save all of its tags.",
      picker: { subject: `find ${this.sought} ${row}`, guesses, marked: joinTags([...tags]) },
    };
  }

  async choose(label) {
    const { finding, sought, tab } = this;
    if (!finding) return tab.perform(() => this.enter({ sought: label }));
    return finding.row !== null && tab.answer({ rows: [finding.row.row], label, sought });
  }

  onKey(key) {
    if (key === "Escape") this.forget();
    return key === "Escape";
  }
}
