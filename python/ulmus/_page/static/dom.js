// Making elements. A string always becomes a text node, so nothing that a user wrote is markup.

export const byId = (id) => document.getElementById(id);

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

export const message = (text) => element("p", { class: "message" }, text);

export const count = (number) => number.toLocaleString("en");

export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

// Only certainty is 100%.
export function percent(share) {
  return `${share < 1 ? Math.min(Math.round(100 * share), 99) : 100}%`;
}
