// One item on the screen, with a cursor on one option. The desk and the practice round both use it.

import { Compare, cellTargets } from "./compare.js";
import { $, codeText, element } from "./dom.js";
import { listenForKeys } from "./keys.js";
import { Pictures } from "./pictures.js";

export class Board {
  at = 0;
  #views = new Map();

  constructor({ items, pictures }, { picturesUrl, onCode, onLeave = () => {}, onShow, actions = {} }) {
    Object.assign(this, { onLeave, onShow });
    this.stage = $("#stage");
    this.criteria = [...document.querySelectorAll("[data-code]")];
    this.compare = new Compare($("#compare"));
    this.pictures = new Pictures({ url: picturesUrl, known: pictures, onArrival: (arrived) => this.#redraw(arrived) });
    this.setItems(items);

    const all = {
      back: () => this.moveTo(this.at - 1),
      forward: () => this.moveTo(this.at + 1),
      previousItem: () => this.moveToItem(this.slot.item.number - 1),
      nextItem: () => this.moveToItem(this.slot.item.number + 1),
      open: (control) => $(control.dataset.dialog).showModal(),
      ...actions,
    };
    document.addEventListener("click", (event) => {
      const control = event.target.closest("[data-code], [data-action]");
      if (control?.dataset.code) onCode(Number(control.dataset.code));
      else if (control) all[control.dataset.action](control);
    });
    listenForKeys();
  }

  // A slot is an option that takes a code: any but the key in Kind II.
  setItems(items) {
    const was = this.slot;
    this.items = items;
    this.slots = items.flatMap((item) => item.options.filter((option) => !option.is_key).map((option) => ({ item, option })));
    this.#views.clear();
    if (was) this.at = Math.max(this.find(was.item.number, was.option.label), 0);
  }

  get slot() {
    return this.slots?.[this.at];
  }

  find(number, label) {
    return this.slots.findIndex(({ item, option }) => item.number === number && (!label || option.label === label));
  }

  // The next slot after the cursor that passes the test, wrapping round, or -1.
  next(test) {
    const after = this.slots.findIndex(({ option }, at) => at > this.at && test(option));
    return after >= 0 ? after : this.slots.findIndex(({ option }) => test(option));
  }

  moveToItem(number) {
    this.moveTo(this.find(number));
  }

  moveTo(at) {
    if (at !== this.at && this.slots[at]) {
      this.onLeave();
      this.at = at;
    }
    this.show();
  }

  show() {
    const { item, option } = this.slot;
    const view = this.#view(item);
    const hadFocus = this.stage.contains(document.activeElement);
    if (this.stage.firstChild !== view.node) {
      this.stage.replaceChildren(view.node);
      setTimeout(() => this.#prepareAround(item));
    }
    for (const [one, tile] of view.tiles) {
      const marks = `${one.unsure ? " ?" : ""}${one.note ? " ✎" : ""}`;
      const said = `${one.unsure ? ", unsure" : ""}${one.note ? ", with a note" : ""}`;
      tile.lastChild.textContent = one.is_key ? "key" : (one.code === null ? "" : codeText(one.code)) + marks;
      tile.ariaLabel = `Option ${one.label}: ${one.is_key ? "the key" : codeText(one.code)}${said}`;
      tile.ariaCurrent = String(one === option);
      tile.tabIndex = one === option ? 0 : -1;
      tile.dataset.mark = one.mark ?? "";
    }
    if (hadFocus) view.tiles.get(option).focus();
    for (const control of this.criteria) control.ariaPressed = String(Number(control.dataset.code) === option.code);
    $("#place").textContent = `Item ${item.number} of ${this.items.length}, option ${option.label}`;
    this.compare.show(view.tiles.get(option).firstChild, view.targets);
    this.onShow(this.slot);
  }

  #prepareAround(item) {
    const near = this.items.slice(Math.max(item.number - 2, 0), item.number + 1);
    for (const built of this.#views.keys()) if (!near.includes(built) && built !== this.slot.item) this.#views.delete(built);
    near.forEach((one) => this.#view(one));
    this.pictures.fetchAround(this.items, item.number - 1);
  }

  #redraw(items) {
    items.forEach((item) => this.#views.delete(item));
    if (items.includes(this.slot.item)) this.show();
  }

  #view(item) {
    if (!this.#views.has(item)) this.#views.set(item, this.#build(item));
    return this.#views.get(item);
  }

  #build(item) {
    const image = (digest, alt = "") => this.pictures.image(digest, alt);
    const tiles = new Map(item.options.map((option) => [option, this.#tile(item, option, image(option.picture))]));
    const options = element("div", { className: "choices", role: "group", ariaLabel: "Options" }, ...tiles.values());
    const node = element("div", { className: "sheet" });
    node.style.setProperty("--across", tiles.size > 4 ? Math.ceil(tiles.size / 2) : tiles.size);
    node.style.setProperty("--rows", !item.cells ? 1.25 : item.cells.length === 3 ? 2 : 3);

    let above, targets;
    if (item.cells) {
      const cells = item.cells.map((digest, cell) => image(digest, `Cell ${cell + 1} of the matrix`));
      cells.forEach((picture, cell) => (picture.onclick = () => this.compare.chooseCell(cell)));
      targets = cellTargets(cells);
      const blank = element("span", { className: "blank", ariaHidden: "true" }, "?");
      above = item.matrix
        ? element("div", { className: "whole" }, image(item.matrix, "The matrix"))
        : element("div", { className: `matrix size-${cells.length === 3 ? 2 : 3}` }, ...cells, blank);
    } else {
      targets = [{ name: "the key", image: image(item.options.find((option) => option.is_key).picture, "The key") }];
      above = element("figure", { className: "the-key" }, targets[0].image, element("figcaption", {}, "The key"));
    }
    node.append(above, options);
    if (item.matrix) this.#matchScale(node, above.firstChild, targets[0].image);
    return { node, tiles, targets };
  }

  // A whole matrix is as many options high as it is cells high, margins and all.
  async #matchScale(node, matrix, cell) {
    if (!matrix.decode || !cell.decode) return;
    await Promise.all([matrix.decode(), cell.decode()]);
    node.style.setProperty("--rows", Math.min(matrix.naturalHeight / Math.max(cell.naturalWidth, cell.naturalHeight), 4));
  }

  #tile(item, option, image) {
    const onclick = () => this.moveTo(this.find(item.number, option.label));
    const properties = { type: "button", className: option.is_key ? "choice key" : "choice", disabled: !!option.is_key, onclick };
    return element("button", properties, image, element("span", {}, option.label), element("b"));
  }
}
