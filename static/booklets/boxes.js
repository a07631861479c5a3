// Drawing a layout's boxes over its picture. A box is [left, top, right, bottom] in the picture's pixels.

const NOUNS = { matrix: "The whole matrix", cells: "Cell", options: "Option" };

function shape(parent, name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return parent.appendChild(element);
}

export class Sheet {
  constructor(element, editable = false) {
    const image = element.querySelector("img");
    const { cells, options, matrix } = JSON.parse(element.querySelector("script").textContent);
    this.role = element.dataset.role;
    this.boxes = { matrix: matrix ? [matrix] : [], cells, options };
    this.size = ["width", "height"].map((side) => Number(image.getAttribute(side)));
    this.editable = editable;
    this.svg = shape(element, "svg", { viewBox: `0 0 ${this.size.join(" ")}` });
    this.draw();
  }

  draw() {
    const unit = this.size[0] / Math.max(this.svg.clientWidth, 200);
    this.svg.replaceChildren();
    for (const [group, boxes] of Object.entries(this.boxes)) {
      boxes.forEach(([left, top, right, bottom], index) => {
        const label = { matrix: "", cells: "ABCDEFGH"[index], options: index + 1 }[group];
        const box = shape(this.svg, "g", { class: "box", "data-group": group, "data-index": index });
        shape(box, "rect", { x: left, y: top, width: right - left, height: bottom - top });
        shape(box, "text", { x: left + 3 * unit, y: top + 15 * unit, "font-size": 15 * unit }).textContent = label;
        if (!this.editable) return;
        shape(box, "rect", { class: "corner", x: right - 6 * unit, y: bottom - 6 * unit, width: 10 * unit, height: 10 * unit });
        Object.assign(box, { tabIndex: 0, role: "button", ariaLabel: `${NOUNS[group]} ${label}` });
      });
    }
  }

  point(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [x, y].map((value, axis) => Math.min(Math.max(value, 0), this.size[axis]));
  }
}
