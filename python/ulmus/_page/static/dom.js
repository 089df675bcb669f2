// Making elements. A string always becomes a text node, so nothing that a user wrote is markup.

export const byId = (id) => document.getElementById(id);

export const all = (selector) => [...document.querySelectorAll(selector)];

export function showError(text) {
  byId("error").textContent = text;
  byId("error").hidden = !text;
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter((child) => child !== null));
  return node;
}

export function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svgElement(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// Equal nodes are left in place, as a click is lost if its node is replaced before it ends.
export function setChildren(parent, nodes) {
  const old = parent.childNodes;
  const areEqual = old.length === nodes.length && nodes.every((n, i) => n.isEqualNode(old[i]));
  if (!areEqual) parent.replaceChildren(...nodes);
}

// Nodes that are there already stay, and so keep the focus.
export function placeChildren(parent, nodes) {
  const old = parent.childNodes;
  if (old.length !== nodes.length || nodes.some((node, i) => node !== old[i])) {
    parent.replaceChildren(...nodes);
  }
}

export const message = (text) => element("p", { class: "message" }, text);

export const muted = (...children) => element("span", { class: "muted" }, ...children);

export function button(text, run, key = null) {
  const node = element("button", {}, text, key && " ", key && element("kbd", {}, key));
  node.onclick = run;
  return node;
}

// A line of text that is handed to `take` on Enter. Keys then go to the page again.
export function textField(attributes, take) {
  const usual = { type: "text", autocomplete: "off", spellcheck: "false", dir: "auto" };
  const field = element("input", { ...usual, maxlength: 300, ...attributes });
  field.onkeydown = ({ key, isComposing }) => {
    if (isComposing || (key !== "Enter" && key !== "Escape")) return;
    field.blur();
    if (key === "Enter") take(field.value.trim());
  };
  return field;
}

export function menu(name, take) {
  const node = element("select", { "aria-label": name });
  node.onchange = () => take(node.value);
  node.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    node.blur();
  };
  return node;
}

export const count = (number) => number.toLocaleString("en");

export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

// A rate that a person set, with its decimal.
export const rate = (share) => `${+(100 * share).toFixed(1)}%`;

// Only certainty is 100%.
export function percent(share) {
  return `${share < 1 ? Math.min(Math.round(100 * share), 99) : 100}%`;
}
