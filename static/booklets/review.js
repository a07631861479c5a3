// The overview of an upload: boxes on every page, and what a pattern matches as it is typed.

import { Sheet } from "./boxes.js";

document.querySelectorAll(".sheet").forEach((element) => new Sheet(element));

const pattern = document.getElementById("pattern");

async function showMatches() {
  const asked = pattern.value;
  const response = await fetch(`${pattern.dataset.matches}?${new URLSearchParams({ pattern: asked })}`).catch(() => null);
  const answer = response?.ok && (await response.json());
  if (asked === pattern.value) document.getElementById("matches").innerHTML = answer ? answer.html : "The server cannot be reached.";
}

let timer;
pattern?.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(showMatches, 120);
});
pattern?.addEventListener("focus", showMatches);
