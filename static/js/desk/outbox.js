// Codes on their way to the server. Each is written to this computer first and removed only when the server has
// acknowledged it, so it outlives a reload, an outage or an expired sign-in. The server ignores repeats.

import { $, button, codeText, element, plural, sleep } from "./dom.js";

const BATCH = 50;
const csrfToken = () => document.cookie.match(/distracter_lab_csrf=(\w+)/)?.[1] ?? "";
const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join("").slice(0, 40);

export class Outbox {
  pending = [];
  rejected = [];
  trouble = null; // "offline" or "signed out", while the last try failed
  durable = true;
  #running = null;
  #stale = false;

  // `root` names the queue, which is one rater's for one pass, and holds the list of rejected codes.
  constructor(root, { onChange = () => {}, onRefresh = null, onRetry = null } = {}) {
    Object.assign(this, { root, onChange, onRefresh, onRetry }, root.dataset);
    this.prefix = `codes ${this.queue} ${this.kind} `;
    this.#load();
    this.#stale = this.pending.length > 0;
    addEventListener("pagehide", () => this.pending.length && this.#post(this.pending.slice(0, 10), true).catch(() => {}));
    addEventListener("beforeunload", (event) => !this.durable && this.pending.length && event.preventDefault());
  }

  add(state) {
    // The clock orders entries across reloads, and the last entry guards against its going back.
    const order = Math.max(Date.now(), (this.pending.at(-1)?.order ?? 0) + 1);
    const entry = { ...state, revision: randomId(), order };
    this.pending.push(entry);
    this.#store(entry);
    this.send();
    return entry;
  }

  // Resolves when nothing is left to send.
  send() {
    this.#running ??= this.#run().finally(() => (this.#running = null));
    return this.#running;
  }

  // As `send`, but takes in other tabs' entries and ends with the server's own state.
  async drain() {
    this.#load();
    this.#stale = true;
    await this.send();
  }

  async #run() {
    this.#changed();
    for (let wait = 500; this.pending.length || (this.#stale && this.onRefresh); ) {
      try {
        // One request at a time, so that codes arrive in order and a refresh is never older than a save.
        await (this.pending.length ? this.#sendBatch() : this.#refresh());
        [this.trouble, wait] = [null, 500];
        this.#changed();
      } catch (error) {
        this.trouble = [401, 403, 404].includes(error.status) ? "signed out" : "offline";
        this.#changed();
        await sleep((wait = Math.min(wait * 1.5, 3000)));
      }
    }
  }

  #post(entries, keepalive = false) {
    return fetch(this.url, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
      body: JSON.stringify({ queue: this.queue, entries }),
      signal: AbortSignal.timeout(40_000),
      keepalive,
    });
  }

  async #sendBatch() {
    const batch = this.pending.slice(0, BATCH);
    const response = await this.#post(batch);
    if (!response.ok && response.status !== 400) throw response;
    const receipts = response.ok ? await response.json() : batch.map(() => ({ reason: "The server could not read it." }));
    batch.forEach((entry, place) => {
      const { outcome, reason } = receipts[place];
      this.pending = this.pending.filter((other) => other.revision !== entry.revision);
      if (outcome === "saved") return this.#forget(entry);
      this.rejected.push(Object.assign(entry, { reason }));
      this.#store(entry);
      this.#stale = true;
    });
  }

  async #refresh() {
    const response = await fetch(`${this.url}?queue=${this.queue}`, { signal: AbortSignal.timeout(40_000) });
    if (response.status === 400) return location.reload(); // the pass was locked elsewhere
    if (!response.ok) throw response;
    this.onRefresh(await response.json());
    this.#stale = false;
  }

  // One storage key an entry, so that two tabs never overwrite each other's.
  #store(entry) {
    try {
      localStorage.setItem(this.prefix + entry.revision, JSON.stringify(entry));
    } catch {
      this.durable = false;
    }
  }

  #forget(entry) {
    localStorage.removeItem(this.prefix + entry.revision);
  }

  #load() {
    const stored = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    const entries = [...stored.map((key) => JSON.parse(localStorage[key])), ...this.pending, ...this.rejected];
    const all = [...new Map(entries.map((entry) => [entry.revision, entry])).values()].sort((a, b) => a.order - b.order);
    this.pending = all.filter((entry) => !entry.reason);
    this.rejected = all.filter((entry) => entry.reason);
  }

  #dismiss(entry) {
    this.rejected = this.rejected.filter((other) => other !== entry);
    this.#forget(entry);
    this.#changed();
  }

  #changed() {
    const list = $("ul", this.root);
    if (list.children.length !== this.rejected.length) list.replaceChildren(...this.rejected.map((one) => this.#row(one)));
    this.root.hidden = this.rejected.length === 0;
    this.onChange();
  }

  #row(entry) {
    const note = entry.note ? ` with the note “${entry.note}”` : "";
    const row = element("li", {}, `Item ${entry.item}, option ${entry.label}: ${codeText(entry.code)}${note}. ${entry.reason} `);
    const retry = () => (this.#dismiss(entry), this.onRetry(entry));
    if (this.onRetry) row.append(button("Use this code", retry, "link"), " ");
    row.append(button("Dismiss", () => this.#dismiss(entry), "link"));
    return row;
  }

  get status() {
    const waiting = plural(this.pending.length, "change");
    const kept = this.durable ? "kept on this computer" : "keep this tab open";
    if (this.pending.length && this.trouble) return ["bad", `${waiting} not saved (${this.trouble}), ${kept}`];
    if (this.pending.length) return ["warn", "Saving…"];
    if (this.rejected.length) return ["bad", `${plural(this.rejected.length, "change")} not saved`];
    return ["good", "Saved"];
  }
}
