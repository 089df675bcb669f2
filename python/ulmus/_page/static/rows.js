// A row as a person would read it: its pictures, then its texts, then its other cells.
import { count, element } from "./dom.js";

const LONG_TEXT = 300;
const LEAD_IN = 50;
const MAX_TILE_CELLS = 24;

// A file does not say whether its pixels run by rows or by columns.
let isTransposed = false;

function drawPixels(canvas, pixels) {
  const side = Math.sqrt(pixels.length);
  const image = new ImageData(side, side);
  pixels.forEach((shade, i) => {
    const place = isTransposed ? (i % side) * side + Math.floor(i / side) : i;
    image.data.set([shade, shade, shade, 255], 4 * place);
  });
  canvas.width = canvas.height = side;
  canvas.getContext("2d").putImageData(image, 0, 0);
}

// A computed number has more digits than anyone reads.
function shortened(text) {
  return /^-?\d{1,6}\.\d{10,}$/.test(text) ? String(Number(Number(text).toPrecision(8))) : text;
}

function cellList(cells, nMore) {
  const pairs = cells.map(({ name, text }) =>
    element(
      "div",
      {},
      element("dt", { dir: "auto", title: name }, name),
      element("dd", { dir: "auto", title: text }, shortened(text) || "–"),
    ),
  );
  const more = nMore ? element("div", { class: "muted" }, `and ${count(nMore)} more`) : null;
  return pairs.length ? element("dl", { class: "cells" }, ...pairs, more) : null;
}

function pixelParts(row, isTile) {
  const canvas = element("canvas", { role: "img", "aria-label": `Row ${row.row + 1}` });
  drawPixels(canvas, row.pixels);
  const picture = element("div", { class: "pictures" }, canvas);
  if (isTile) return [picture];
  const turn = element("button", {}, "Transpose");
  turn.onclick = () => {
    isTransposed = !isTransposed;
    drawPixels(canvas, row.pixels);
  };
  const show = element("button", {}, "Columns");
  const cells = cellList(row.cells, row.n_more) || element("dl");
  cells.hidden = true;
  show.onclick = () => (cells.hidden = !cells.hidden);
  return [picture, element("p", { class: "caption muted" }, turn, " ", show), cells];
}

// The text with each term marked, from shortly before the first.
function highlighted(text, terms) {
  if (!terms.length) return [text];
  const escaped = terms.map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const parts = text.split(new RegExp(`(?<![a-z0-9])(${escaped.join("|")})`, "i"));
  if (parts.length > 1 && parts[0].length > 2 * LEAD_IN) parts[0] = `…${parts[0].slice(-LEAD_IN)}`;
  return parts.map((part, i) => (i % 2 ? element("mark", {}, part) : part));
}

function textPart({ name, text }, withName, terms) {
  return element(
    "div",
    { class: text.length > LONG_TEXT ? "text long" : "text" },
    withName ? element("bdi", { class: "muted" }, name) : null,
    element("p", { dir: "auto" }, ...highlighted(text || "–", terms)),
  );
}

const ofKind = (row, kind) => row.cells.filter((cell) => cell.kind === kind);

export const isPicture = (row) => row.pixels !== null || ofKind(row, "image").length > 0;

export const hasText = (row) => ofKind(row, "text").length + ofKind(row, "document").length > 0;

// A tile of a picture has room for nothing else.
export function rowElement(row, isTile = false, terms = []) {
  if (row.pixels) return element("div", { class: "row" }, ...pixelParts(row, isTile));
  const images = ofKind(row, "image");
  const parts = [];
  if (images.length) {
    const pictures = images.map(({ column, text }) =>
      element("img", { src: `image/${row.row}/${column}`, alt: text, title: text }),
    );
    parts.push(element("div", { class: "pictures" }, ...pictures));
    if (isTile) return element("div", { class: "row" }, ...parts);
    parts.push(...images.map(({ text }) => element("p", { class: "caption muted" }, text)));
  }
  const namesTexts = !isTile && row.cells.length > 1;
  parts.push(...ofKind(row, "text").map((cell) => textPart(cell, namesTexts, terms)));
  parts.push(...ofKind(row, "document").map((cell) => textPart(cell, true, terms)));
  const values = ofKind(row, "value");
  const shown = isTile ? values.slice(0, MAX_TILE_CELLS) : values;
  parts.push(cellList(shown, row.n_more + values.length - shown.length));
  return element("div", { class: "row" }, ...parts);
}
