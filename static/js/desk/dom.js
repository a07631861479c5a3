export const $ = (selector, root = document) => root.querySelector(selector);

// Children are appended as nodes or text, never parsed, so users' text stays text.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (text, onclick, className = "") => element("button", { type: "button", className, onclick }, text);

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export const codeText = (code) => (code === null ? "no code" : code === 0 ? "none" : String(code));

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
