// The practice round: nothing is saved, and each answer is followed by the right one and its reason.

import { Board } from "./board.js";
import { $ } from "./dom.js";

const nameOf = (code) => $(`[data-code="${code}"] b`).textContent;
const unanswered = (option) => option.code === null;

const board = new Board(JSON.parse($("#pass").textContent), {
  onCode(code) {
    const { option } = board.slot;
    if (unanswered(option)) Object.assign(option, { code, mark: code === option.answer ? "right" : "wrong" });
    board.show();
    $("#continue").focus();
  },
  onShow({ option }) {
    const answered = board.slots.filter((slot) => !unanswered(slot.option));
    const right = answered.filter((slot) => slot.option.mark === "right").length;
    const score = `${right} of ${answered.length} right`;
    $("#count").textContent = `${score}, ${board.slots.length - answered.length} to go`;
    $("#score").textContent = score;
    $("#continue").hidden = unanswered(option);
    const verdict = option.mark === "right" ? "Yes, this is" : "No, this is";
    Object.assign($("#feedback"), {
      className: `notice ${{ right: "success", wrong: "warning" }[option.mark] ?? ""}`,
      textContent: unanswered(option)
        ? "Which criterion fits the marked option? If several do, take the lowest number."
        : `${verdict} “${nameOf(option.answer)}”. ${option.reason}`,
    });
  },
  actions: {
    nextUncoded: () => (board.next(unanswered) < 0 ? $("#finished").showModal() : board.moveTo(board.next(unanswered))),
  },
});

board.show();
