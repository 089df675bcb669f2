// The frame of a small chart, in a view box of 400 x 84.
import { count, svgElement } from "./dom.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [35, 394, 6, 68];

const text = (x, y, anchor, words) => svgElement("text", { x, y, "text-anchor": anchor }, words);

export class Plot {
  // Each is the least and the greatest value.
  constructor(across, up) {
    [this.first, this.last] = across;
    [this.floor, this.top] = up;
  }

  x(value) {
    return LEFT + ((value - this.first) / (this.last - this.first)) * (RIGHT - LEFT);
  }

  y(value) {
    return (
      TOP + ((this.top - Math.min(value, this.top)) / (this.top - this.floor)) * (BOTTOM - TOP)
    );
  }

  points(pairs) {
    return pairs.map(([across, up]) => `${this.x(across)},${this.y(up)}`).join(" ");
  }

  // `spell` writes a height, and `unit` is that of the values across.
  axes(spell, unit) {
    const lines = [this.floor, (this.floor + this.top) / 2, this.top].flatMap((height) => [
      svgElement("path", { class: "grid", d: `M${LEFT} ${this.y(height)}H${RIGHT}` }),
      text(LEFT - 4, this.y(height) + 3, "end", spell(height)),
    ]);
    const end = `${count(this.last)} ${unit}`;
    return [...lines, text(LEFT, 81, "start", count(this.first)), text(RIGHT, 81, "end", end)];
  }
}
