// Correcting one item's boxes, by mouse or keyboard.

import { Sheet } from "./boxes.js";

const SMALLEST = 8;
const MOST_OPTIONS = 12;
const HOLDS = { page: ["matrix", "cells", "options"], matrix: ["matrix", "cells"], "answer sheet": ["options"] };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const form = document.getElementById("proof");
const grid = document.getElementById("grid");
const sheets = [...document.querySelectorAll(".sheet")].map((element) => new Sheet(element, true));
const sheetFor = (group) => sheets.find((sheet) => HOLDS[sheet.role]?.includes(group));
let chosen = null;

function show(sheet, group, index) {
  chosen = { sheet, group, index };
  sheets.forEach((one) => one.draw());
  const box = sheet.svg.querySelector(`[data-group="${group}"][data-index="${index}"]`);
  box?.classList.add("chosen");
  box?.focus({ preventScroll: true });
}

function nudge(across, down, resizing) {
  const { sheet, group, index } = chosen;
  const boxes = sheet.boxes[group];
  for (const box of document.getElementById("together").checked ? boxes : [boxes[index]]) {
    [across, down].forEach((step, axis) => {
      if (!resizing) box[axis] += step;
      box[axis + 2] = Math.max(box[axis + 2] + step, box[axis] + SMALLEST);
    });
  }
  show(sheet, group, index);
}

function renumber(to) {
  const { sheet, group, index } = chosen ?? {};
  const boxes = sheet?.boxes.options;
  if (group !== "options" || !boxes[to] || !boxes[index]) return;
  [boxes[index], boxes[to]] = [boxes[to], boxes[index]];
  show(sheet, group, to);
}

function changeOptions(change) {
  const sheet = sheetFor("options");
  if (sheet) show(sheet, "options", change(sheet.boxes.options, sheet) ?? 0);
}

const numberAlong = (axis) =>
  changeOptions((boxes) => {
    const sameLine = (a, b) => Math.abs(a[1 - axis] - b[1 - axis]) < 0.4 * (a[3 - axis] - a[1 - axis]);
    boxes.sort((a, b) => (sameLine(a, b) ? a[axis] - b[axis] : a[1 - axis] - b[1 - axis]));
  });

function drawGrid(sheet, [x0, y0], [x1, y1]) {
  const [group, rows, columns] = grid.value.split(" ");
  const [width, height] = [Math.abs(x1 - x0) / columns, Math.abs(y1 - y0) / rows];
  if (sheet !== sheetFor(group) || Math.min(width, height) < SMALLEST) return;
  // The margin keeps ruled lines out of the boxes.
  const margin = group === "matrix" ? 0 : 0.03 * Math.min(width, height);
  sheet.boxes[group] = Array.from({ length: rows * columns - (group === "cells") }, (_, at) => {
    const [left, top] = [Math.min(x0, x1) + (at % columns) * width, Math.min(y0, y1) + Math.floor(at / columns) * height];
    return [left + margin, top + margin, left + width - margin, top + height - margin];
  });
  if (sheet.role === "page" && rows === "3" && group === "cells") sheet.boxes.matrix = [];
  show(sheet, group, 0);
}

function chooseGrid(value = "") {
  grid.value = value;
  document.querySelector(".editor").classList.toggle("drawing", Boolean(value));
}

const COMMANDS = {
  rows: () => numberAlong(0),
  columns: () => numberAlong(1),
  earlier: () => renumber(chosen?.index - 1),
  later: () => renumber(chosen?.index + 1),
  add: () =>
    changeOptions((boxes, { size }) => {
      const last = boxes.at(-1) ?? [0, 0, size[0] / 6, size[0] / 6];
      return boxes.length < MOST_OPTIONS ? boxes.push(last.map((edge) => edge + SMALLEST)) - 1 : 0;
    }),
  remove() {
    const { sheet, group, index } = chosen ?? {};
    if (group !== "options" && !(group === "matrix" && sheet.role === "page")) return;
    sheet.boxes[group].splice(index, 1);
    show(sheet, "options", 0);
  },
  place() {
    const group = grid.value.split(" ")[0];
    const sheet = sheetFor(group);
    if (!sheet) return;
    const [top, bottom] = sheet.role !== "page" ? [0, 1] : group === "options" ? [0.55, 0.85] : [0.1, 0.5];
    const side = sheet.role === "page" ? 0.15 : 0;
    drawGrid(sheet, [side * sheet.size[0], top * sheet.size[1]], [(1 - side) * sheet.size[0], bottom * sheet.size[1]]);
    chooseGrid();
  },
};

function choose(sheet, target) {
  const box = target.closest(".box");
  if (box) chosen = { sheet, group: box.dataset.group, index: Number(box.dataset.index) };
  return box;
}

for (const sheet of sheets) {
  const { svg } = sheet;
  svg.addEventListener("focusin", (event) => choose(sheet, event.target));
  svg.addEventListener("pointerdown", (event) => {
    if (!grid.value && !choose(sheet, event.target)) return;
    event.preventDefault();
    const resizing = event.target.classList.contains("corner");
    const start = sheet.point(event);
    let last = start;
    svg.setPointerCapture(event.pointerId);
    if (!grid.value) nudge(0, 0);
    svg.onpointermove = (move) => {
      const now = sheet.point(move);
      if (grid.value) drawGrid(sheet, start, now);
      else nudge(now[0] - last[0], now[1] - last[1], resizing);
      last = now;
    };
    svg.onlostpointercapture = () => {
      svg.onpointermove = null;
      chooseGrid();
    };
  });
  svg.addEventListener("keydown", (event) => {
    const step = ARROWS[event.key]?.map((way) => (way * sheet.size[0]) / (event.repeat ? 150 : 600));
    if (step) nudge(...step, event.shiftKey);
    else if (/^[1-9]$/.test(event.key)) renumber(event.key - 1);
    else if (event.key === "Delete" || event.key === "Backspace") COMMANDS.remove();
    else return;
    event.preventDefault();
  });
}

for (let rows = 1; rows <= 6; rows++) {
  for (let columns = rows > 1 ? 1 : 2; rows * columns <= MOST_OPTIONS; columns++) {
    const text = `${rows * columns} options, in ${rows} row${rows > 1 ? "s" : ""} of ${columns}`;
    document.getElementById("option-grids").append(new Option(text, `options ${rows} ${columns}`));
  }
}
grid.addEventListener("change", () => chooseGrid(grid.value));
form.addEventListener("click", (event) => COMMANDS[event.target.dataset.do]?.());
form.addEventListener("submit", () => (form.elements.boxes.value = JSON.stringify(sheets.map((sheet) => sheet.boxes))));
