// The sweep's map is a few paths, not thousands of links, so this works out which square the pointer is on.

const map = document.getElementById("map");
const marker = map.querySelector(".marker");
const readout = document.getElementById("map-readout");
const { first, items, rows } = JSON.parse(document.getElementById("map-lookup").textContent);

function squareAt(event) {
  const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
  const [x, y] = [Math.floor(point.x), Math.floor(point.y)];
  const [item, row] = [items[x - first], rows[y]];
  return item && row && { x, y, item, score: row.score, on: row.on[item.size] };
}

map.addEventListener("mousemove", (event) => {
  const square = squareAt(event);
  marker.setAttribute("visibility", square ? "visible" : "hidden");
  if (!square) return;
  marker.setAttribute("x", square.x);
  marker.setAttribute("y", square.y);
  const outcome = event.target.dataset.label ?? "";
  readout.textContent = `${square.item.name} with ${square.on.join(", ")}: ${outcome.toLowerCase()}. This configuration scores ${square.score}.`;
});

map.addEventListener("click", (event) => {
  const square = squareAt(event);
  if (!square || !map.dataset.explain) return;
  const query = new URLSearchParams(square.on.map((name) => ["on", name]));
  location.assign(`${map.dataset.explain.replace(/0\/$/, square.item.number)}/?${query}`);
});
