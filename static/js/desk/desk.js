// A blind pass. The screen changes at once, and the outbox tells the server in its own time.

import { Board } from "./board.js";
import { $, button, element, plural } from "./dom.js";
import { Outbox } from "./outbox.js";

const note = $("#note");
const review = $("#review");
const undoable = [];
const uncoded = (option) => option.code === null;
let noteTimer = null;

const outbox = new Outbox($("#rejected"), {
  onChange: showStatus,
  onRefresh(items) {
    saveNote();
    board.setItems(items);
    applyPending();
    board.show();
  },
  onRetry({ item, label, code, unsure, note }) {
    const at = board.find(item, label);
    if (at < 0) return;
    board.moveTo(at);
    change({ code, unsure, note });
  },
});
const cursorKey = `cursor ${outbox.queue} ${outbox.kind}`;

const board = new Board(JSON.parse($("#pass").textContent), {
  picturesUrl: `${outbox.url}pictures/`,
  onLeave: saveNote,
  onCode(code) {
    record({ code });
    const next = board.at + 1 < board.slots.length ? board.at + 1 : board.next(uncoded);
    board.moveTo(next);
    if (next < 0) openReview();
  },
  onShow({ option }) {
    if (noteTimer === null) note.value = option.note;
    $("#unsure").ariaPressed = String(option.unsure);
    const coded = board.slots.filter((slot) => !uncoded(slot.option)).length;
    Object.assign($("#coded"), { max: board.slots.length, value: coded });
    $("#count").textContent = `${coded} of ${board.slots.length} coded`;
  },
  actions: {
    undo,
    clear: () => change({ code: null }),
    unsure: () => change({ unsure: !board.slot.option.unsure }),
    note: () => note.focus(),
    nextUncoded: () => (board.next(uncoded) < 0 ? openReview() : board.moveTo(board.next(uncoded))),
    review: openReview,
  },
});

function record(changes, { remember = true } = {}) {
  const { item, option } = board.slot;
  if (Object.entries(changes).every(([field, value]) => option[field] === value)) return;
  const stateOf = ({ label, code, unsure, note }) => ({ item: item.number, label, code, unsure, note });
  if (remember) undoable.push(stateOf(option));
  Object.assign(option, changes);
  option.revision = outbox.add({ ...stateOf(option), after: option.revision }).revision;
}

function change(changes, options) {
  record(changes, options);
  board.show();
}

function undo() {
  saveNote();
  const { item, label, ...before } = undoable.pop() ?? {};
  if (board.find(item, label) < 0) return;
  board.moveTo(board.find(item, label));
  change(before, { remember: false });
}

// Entries that the server has yet to see, laid over its state. One that no longer fits will come back as a conflict.
function applyPending() {
  for (const { item, label, after, code, unsure, note, revision } of outbox.pending) {
    const option = board.slots[board.find(item, label)]?.option;
    if (option?.revision === after) Object.assign(option, { code, unsure, note, revision });
  }
}

function saveNote() {
  if (noteTimer === null) return;
  clearTimeout(noteTimer);
  noteTimer = null;
  change({ note: note.value.replaceAll("\0", "").toWellFormed() });
  showStatus();
}

function showStatus() {
  const [tone, text] = noteTimer === null ? outbox.status : ["warn", "Saving…"];
  Object.assign($("#status"), { className: `badge ${tone}`, textContent: text });
  $("#sign-in").hidden = outbox.trouble !== "signed out";
  if (review.open) showReview();
}

function openReview() {
  saveNote();
  showReview();
  review.showModal();
  outbox.drain();
}

function showReview() {
  const count = (options, test) => options.filter(test).length;
  const options = board.slots.map((slot) => slot.option);
  const [missing, flagged] = [count(options, uncoded), count(options, (option) => option.unsure)];
  const summary = [
    missing ? `${plural(missing, "option")} still to code.` : "Every option is coded.",
    flagged ? `${plural(flagged, "option")} flagged as unsure, which does not stop you submitting.` : "",
    outbox.rejected.length ? "Close this and deal with the codes that were not saved." : "",
    outbox.pending.length ? "Waiting for your last changes to be saved…" : "",
  ];
  $("#summary").textContent = summary.join(" ");
  $("#submit").disabled = missing + outbox.rejected.length + outbox.pending.length > 0;

  const tiles = board.items.map((item) => {
    const own = item.options.filter((option) => !option.is_key);
    const [left, unsure] = [count(own, uncoded), count(own, (option) => option.unsure)];
    const label = (own.find(uncoded) ?? own.find((option) => option.unsure) ?? own[0]).label;
    const tile = button("", () => (review.close(), board.moveTo(board.find(item.number, label))), left ? "" : unsure ? "flagged" : "complete");
    const state = [left && `${left} left`, unsure && `${unsure} unsure`].filter(Boolean).join(", ") || "done";
    tile.append(element("b", {}, item.number), " ", element("small", {}, state));
    return tile;
  });
  // Replacing them needlessly would take the keyboard's focus away.
  if ($("#items").textContent !== tiles.map((tile) => tile.textContent).join("")) $("#items").replaceChildren(...tiles);
}

$("#submit").addEventListener("click", async () => {
  await outbox.drain();
  if (!$("#submit").disabled) $("#submit").form.requestSubmit();
});

note.addEventListener("input", () => {
  clearTimeout(noteTimer);
  noteTimer = setTimeout(saveNote, 800);
  showStatus();
});
note.addEventListener("blur", saveNote);
note.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey || event.isComposing)) return;
  event.preventDefault();
  $("#stage [aria-current=true]").focus();
});
addEventListener("pagehide", () => {
  saveNote();
  localStorage.setItem(cursorKey, board.at);
});

applyPending();
const firstUncoded = board.slots.findIndex((slot) => uncoded(slot.option));
board.moveTo(Number(localStorage.getItem(cursorKey) ?? firstUncoded));
// The stored place holds only until this visit ends cleanly. After a crash, the first uncoded option is the better guess.
localStorage.removeItem(cursorKey);
outbox.send();
