// Lays an option over a cell or the key. Each has its own colour, so ink that they share turns dark.

import { $, element } from "./dom.js";

const TINTS = { option: "#ff6e00", target: "#0080ff" };
const UNCHANGED = { turn: 0, flipX: 1, flipY: 1, inverted: false, zoom: 1 };

// The cells that touch the blank come first, in the order of criteria 1 to 3.
export function cellTargets(images) {
  const size = images.length === 3 ? 2 : 3;
  const blank = size * size - 1;
  const near = new Map([[blank - 1, "the left cell"], [blank - size, "the cell above"], [blank - size - 1, "the diagonal cell"]]);
  return [...new Set([...near.keys(), ...images.keys()])].map((cell) => ({
    cell,
    image: images[cell],
    name: near.get(cell) ?? `row ${Math.floor(cell / size) + 1}, column ${(cell % size) + 1}`,
  }));
}

export class Compare {
  targets = [];
  #at = 0;
  #change = { ...UNCHANGED };

  actions = {
    target: () => (this.#at += 1),
    turn: () => (this.#change.turn = (this.#change.turn + 45) % 360),
    flipX: () => (this.#change.flipX *= -1),
    flipY: () => (this.#change.flipY *= -1),
    invert: () => (this.#change.inverted = !this.#change.inverted),
    larger: () => (this.#change.zoom = Math.min(this.#change.zoom * 1.1, 5)),
    smaller: () => (this.#change.zoom = Math.max(this.#change.zoom / 1.1, 0.2)),
    reset: () => (this.#change = { ...UNCHANGED }),
  };

  constructor(root) {
    this.root = root;
    this.canvas = $("canvas", root);
    this.layer = element("canvas", { width: this.canvas.width, height: this.canvas.height });
    root.addEventListener("click", (event) => {
      this.actions[event.target.closest("[data-compare]")?.dataset.compare]?.();
      this.#draw();
    });
  }

  show(option, targets) {
    if (option !== this.option) this.actions.reset();
    Object.assign(this, { option, targets });
    this.#draw();
  }

  chooseCell(cell) {
    this.#at = this.targets.findIndex((target) => target.cell === cell);
    this.#draw();
  }

  async #draw() {
    const { option } = this;
    const target = this.targets[this.#at % this.targets.length];
    const { turn, flipX, flipY, inverted, zoom } = this.#change;
    const changes = [turn && `turned ${turn}°`, flipX < 0 && "mirrored", flipY < 0 && "flipped", inverted && "inverted"];
    if (Math.abs(zoom - 1) > 0.01) changes.push(`at ${Math.round(zoom * 100)}%`);
    $(".as-option", this.root).textContent = ["The option", ...changes.filter(Boolean)].join(", ");
    $(".as-target", this.root).textContent = target?.name ?? "";
    const pen = this.canvas.getContext("2d");
    pen.reset();
    const images = [option, target?.image];
    if (!images.every((image) => image?.decode)) return;
    if (!images.every((image) => image.complete)) await Promise.all(images.map((image) => image.decode()));
    if (option !== this.option) return;
    pen.reset();
    pen.drawImage(this.#tinted(target.image, TINTS.target, UNCHANGED), 0, 0);
    pen.globalCompositeOperation = "multiply";
    pen.drawImage(this.#tinted(option, TINTS.option, this.#change), 0, 0);
  }

  #tinted(image, tint, { turn, flipX, flipY, inverted, zoom }) {
    const pen = this.layer.getContext("2d");
    const side = this.layer.width;
    const wash = (colour, blend) => {
      Object.assign(pen, { fillStyle: colour, globalCompositeOperation: blend }).fillRect(0, 0, side, side);
    };
    const [width, height] = [image.naturalWidth, image.naturalHeight];
    const scale = (zoom * side) / Math.max(width, height);
    pen.reset();
    wash("#fff", "source-over");
    pen.translate(side / 2, side / 2);
    pen.scale(flipX * scale, flipY * scale);
    pen.rotate((turn * Math.PI) / 180);
    pen.drawImage(image, -width / 2, -height / 2, width, height);
    pen.resetTransform();
    if (inverted) wash("#fff", "difference");
    wash(tint, "screen");
    return this.layer;
  }
}
