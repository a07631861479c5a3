// The compare tool and the shortcuts, on a negotiation or adjudication page.

import { Compare, cellTargets } from "./compare.js";
import { $ } from "./dom.js";
import { listenForKeys } from "./keys.js";

if ($("#compare")) {
  const cells = [...document.querySelectorAll("#cells img")];
  const targets = cells.length ? cellTargets(cells) : [{ name: "the key", image: $(".options .key img") }];
  new Compare($("#compare")).show($(".options .current img"), targets);
}
document.querySelectorAll(".verdict input[type=radio]").forEach((radio) => {
  // Arrow keys inside the radio group also click, and must keep their focus.
  radio.addEventListener("click", () => document.activeElement !== radio && $("#id_text").focus());
});
listenForKeys();
