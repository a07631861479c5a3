// Fetches pictures well ahead of the rater, several items to a request.

import { element, sleep } from "./dom.js";

const AHEAD = 60;
const BEHIND = 3;

export const digestsOf = (item) =>
  [item.matrix, ...(item.cells ?? []), ...item.options.map((option) => option.picture)].filter(Boolean);

export class Pictures {
  #wanted = [];
  #running = false;

  constructor({ url, known = {}, onArrival }) {
    Object.assign(this, { url, known, onArrival });
  }

  has(item) {
    return digestsOf(item).every((digest) => digest in this.known);
  }

  image(digest, alt) {
    if (!(digest in this.known)) return element("span", { className: "loading" }, "Loading…");
    const image = element("img", { src: this.known[digest], alt, decoding: "sync", draggable: false });
    image.decode().catch(() => {});
    return image;
  }

  async fetchAround(items, place) {
    const behind = items.slice(Math.max(place - BEHIND, 0), place);
    this.#wanted = [...items.slice(place, place + 4), ...behind, ...items.slice(place + 4, place + AHEAD)];
    if (this.#running) return;
    this.#running = true;
    for (let size = 4, batch; (batch = this.#wanted.filter((item) => !this.has(item)).slice(0, size)).length; size = 12) {
      const query = new URLSearchParams(batch.map((item) => ["item", item.number]));
      const arrived = await fetch(`${this.url}?${query}`).then((response) => (response.ok ? response.json() : {})).catch(() => ({}));
      Object.assign(this.known, arrived);
      if (batch.every((item) => this.has(item))) this.onArrival(batch);
      else await sleep(2000);
    }
    this.#running = false;
  }
}
