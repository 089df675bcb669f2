// All rows in the plane, each in the colour of its class.

// A row's shade is its class x 5 + its level: a quarter of confidence, or else a label.
const OPACITIES = [0.12, 0.2, 0.38, 0.8, 1];
const LABELED = 4;
const MARGIN = 10;
const NAME_HEIGHT = 15;

// The position of the class that a row is labelled with, or -1.
export function labeledClass(shade) {
  return shade % OPACITIES.length === LABELED ? Math.floor(shade / OPACITIES.length) : -1;
}

// Each of the `clusters` has its `rows`, and the `position` of its colour. The first ones win.
export function clusterShades(clusters, nRows) {
  const shades = new Array(nRows).fill(-1);
  for (const { rows, position } of [...clusters].reverse()) {
    for (const row of rows) shades[row] = position * OPACITIES.length + LABELED - 1;
  }
  return shades;
}

const median = (values) => Float32Array.from(values).sort()[Math.floor(values.length / 2)];

// Scales to 0..1. A few stray rows are drawn at the edge, and leave the room to the others.
function spread(values) {
  const sorted = Float32Array.from(values).sort();
  const stray = Math.floor(sorted.length / 1000);
  const [low, high] = [sorted[stray], sorted[sorted.length - 1 - stray]];
  if (low === high) return values.map(() => 0.5);
  return values.map((value) => Math.max(0, Math.min(1, (value - low) / (high - low))));
}

export class RowMap {
  constructor(canvas, colorOf, onClick) {
    this.colorOf = colorOf;
    this.canvas = canvas;
    this.xs = [];
    this.ys = [];
    this.shades = [];
    this.located = null;
    this.clusters = [];
    canvas.onclick = (event) => this.xs.length && onClick(this.nearest(event));
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  place(positions) {
    this.xs = spread(positions.filter((_, i) => i % 2 === 0));
    this.ys = spread(positions.filter((_, i) => i % 2 === 1));
    this.draw();
  }

  // Draws after the next question has been painted, as many rows take a moment.
  show({ shades, located = null, clusters = [], current = null }) {
    if (shades === this.shades && located === this.located && current === this.current) return;
    Object.assign(this, { shades, located, clusters, current });
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => setTimeout(() => this.draw()));
  }

  x(row) {
    return MARGIN + this.xs[row] * (this.width - 2 * MARGIN);
  }

  y(row) {
    return MARGIN + this.ys[row] * (this.height - 2 * MARGIN);
  }

  nearest({ offsetX, offsetY }) {
    const gap = (row) => Math.hypot(this.x(row) - offsetX, this.y(row) - offsetY);
    return this.xs.reduce((best, _, row) => (gap(row) < gap(best) ? row : best), 0);
  }

  draw() {
    const { canvas } = this;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    canvas.width = this.width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    if (!this.xs.length) return;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.strokeStyle = getComputedStyle(canvas).color;

    const byShade = new Map();
    this.shades.forEach((shade, row) => {
      if (!byShade.has(shade)) byShade.set(shade, []);
      byShade.get(shade).push(row);
    });
    const level = (shade) => shade % OPACITIES.length;
    for (const shade of [...byShade.keys()].sort((a, b) => level(a) - level(b))) {
      pen.fillStyle = shade < 0 ? "#8a96a3" : this.colorOf(Math.floor(shade / OPACITIES.length));
      pen.globalAlpha = shade < 0 ? 0.45 : OPACITIES[level(shade)];
      this.drawRows(pen, byShade.get(shade), level(shade) === LABELED);
    }
    pen.globalAlpha = 1;
    this.drawNames(pen);
    if (this.located === null) return;
    pen.lineWidth = 2;
    pen.beginPath();
    pen.arc(this.x(this.located), this.y(this.located), 8, 0, 2 * Math.PI);
    pen.stroke();
  }

  // The current cluster's name comes first, and any that would cover an earlier one is left out.
  drawNames(pen) {
    const style = getComputedStyle(this.canvas);
    const boxes = [];
    pen.textBaseline = "middle";
    for (const cluster of new Set(this.current ? [this.current, ...this.clusters] : [])) {
      const isCurrent = cluster === this.current;
      pen.font = `${isCurrent ? 600 : 400} 11px system-ui, sans-serif`;
      const width = Math.min(pen.measureText(cluster.name).width + 8, this.width);
      const middle = median(cluster.rows.map((row) => this.x(row)));
      const left = Math.max(0, Math.min(middle - width / 2, this.width - width));
      const y = Math.max(median(cluster.rows.map((row) => this.y(row))) - NAME_HEIGHT, MARGIN);
      const covers = (box) =>
        Math.abs(box.y - y) < NAME_HEIGHT && box.left < left + width && left < box.left + box.width;
      if (boxes.some(covers)) continue;
      boxes.push({ left, y, width });
      pen.fillStyle = style.getPropertyValue(isCurrent ? "--ink" : "--veil");
      pen.fillRect(left, y - NAME_HEIGHT / 2, width, NAME_HEIGHT);
      pen.fillStyle = style.getPropertyValue(isCurrent ? "--card" : "--ink");
      pen.fillText(cluster.name, left + 4, y, width - 8);
    }
  }

  // A dot of a pixel or two may as well be a square, which is far quicker to draw.
  drawRows(pen, rows, areLabeled) {
    const usual = Math.max(0.5, Math.min(4, 85 / Math.sqrt(this.xs.length)));
    const radius = areLabeled ? Math.max(usual, 2.4) : usual;
    pen.lineWidth = 0.6;
    for (const row of rows) {
      if (radius < 1) {
        pen.fillRect(this.x(row) - radius, this.y(row) - radius, 2 * radius, 2 * radius);
        continue;
      }
      pen.beginPath();
      pen.arc(this.x(row), this.y(row), radius, 0, 2 * Math.PI);
      pen.fill();
      if (areLabeled) pen.stroke();
    }
  }
}
