// What differs between classes, tags and values.

const TASKS = {
  classify: {
    noun: "class",
    nouns: "Classes",
    score: "Expected accuracy",
    toChoose: "choose a class",
    toFit: "Label two classes, and the other rows will follow.",
    whenAccepted: "right in each class",
    hiddenViews: [],
  },
  // A cluster or a grid has one tag in common, but a label must list all of a row's.
  multilabel: {
    noun: "tag",
    nouns: "Tags",
    score: "Expected micro F1",
    toChoose: "tick the right tags",
    toAdd: "tick the tags to add",
    toFit: "Give a row a tag, and the other rows will follow.",
    whenAccepted: "right in all their tags",
    hiddenViews: ["overview", "confirm"],
  },
  regress: {
    noun: "value",
    nouns: "Values",
    score: "Expected error (RMSE)",
    toChoose: "type a value",
    toFit: "Give two rows a value, and the other rows will follow.",
    hiddenViews: ["overview", "confirm", "find", "classes"],
  },
};

export const taskOf = (state) => TASKS[state.task];

export const hasClasses = (state) => state.task === "classify";
export const hasTags = (state) => state.task === "multilabel";
export const hasValues = (state) => state.task === "regress";

// With the decimal mark that has to be typed.
export function valueText(state, value, options = { maximumSignificantDigits: 15 }) {
  return Number(value).toLocaleString(state.decimal === "," ? "de" : "en", options);
}

// As a cell spells a row's tags.
export const NO_TAG = "none";
export const splitTags = (label) => label.split("|").map((tag) => tag.trim());
export const joinTags = (tags) => tags.join("|");
