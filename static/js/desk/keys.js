// Every shortcut is a visible control with `data-key`, so the keyboard, the mouse and touch do the same things.

import { $ } from "./dom.js";

function keyOf(event) {
  if (event.ctrlKey || event.metaKey) return event.key.toLowerCase() === "z" && !event.shiftKey ? "z" : null;
  if (event.altKey) return null;
  // On a French keyboard the digit row needs Shift, so its keys are also known by position.
  const digit = !event.shiftKey && !/^[+=]$/.test(event.key) && event.code.match(/^Digit(\d)$/);
  return digit ? digit[1] : event.key.toLowerCase();
}

export function listenForKeys() {
  document.addEventListener("keydown", (event) => {
    const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
    const key = keyOf(event);
    if (typing || !key || $("dialog[open]") || (key.length === 1 && $("#shortcuts")?.checked === false)) return;
    const control = $(`[data-key~="${CSS.escape(key)}"]`);
    if (!control) return;
    event.preventDefault();
    // A key held down a moment too long must not code several options.
    if (!(event.repeat && /^\d$/.test(key))) control.click();
  });
}
