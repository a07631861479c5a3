"""Where things are on a page. This is what detection finds, and what a person corrects."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

Rect = tuple[float, float, float, float]
"""Left, top, right and bottom."""
Point = tuple[float, float]


class Order(StrEnum):
    ROWS = "rows"
    COLUMNS = "columns"


@dataclass(frozen=True)
class Layout:
    """Lengths are in pixels of the straightened page at the size that detection works on."""

    cells: list[Rect] = field(default_factory=list)
    options: list[Rect] = field(default_factory=list)
    matrix: Rect | None = None
    """What people see in place of the cells, as for a continuous pattern."""
    windows: list[list[Point]] = field(default_factory=list)
    """The insides of frames that are not rectangles. A box whose middle is in one shows nothing outside it."""
    writing: list[Rect] = field(default_factory=list)
    """Labels and other words, which are whitened."""

    def moved(self, across: float, down: float) -> "Layout":
        return replace(
            self,
            cells=[shifted(box, across, down) for box in self.cells],
            options=[shifted(box, across, down) for box in self.options],
            matrix=self.matrix and shifted(self.matrix, across, down),
            windows=[[(x + across, y + down) for x, y in window] for window in self.windows],
            writing=[shifted(box, across, down) for box in self.writing],
        )


@dataclass(frozen=True)
class Finding:
    layout: Layout = field(default_factory=Layout)
    doubts: list[str] = field(default_factory=list)
    bounds: Rect | None = None
    """Of all the page's figures and frames. It tells how far one scan is shifted from another."""


def middle(box: Rect) -> Point:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def extent(box: Rect) -> Point:
    return box[2] - box[0], box[3] - box[1]


def area(box: Rect) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def around(centre: Point, width: float, height: float) -> Rect:
    x, y = centre
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def grown(box: Rect, margin: float) -> Rect:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def shifted(box: Rect, across: float, down: float) -> Rect:
    return box[0] + across, box[1] + down, box[2] + across, box[3] + down


def hull(boxes: list[Rect]) -> Rect:
    left, top, right, bottom = zip(*boxes, strict=True)
    return min(left), min(top), max(right), max(bottom)


def holds(box: Rect, point: Point) -> bool:
    return box[0] <= point[0] <= box[2] and box[1] <= point[1] <= box[3]


def encloses(outer: Rect, inner: Rect) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and inner[2] <= outer[2] and inner[3] <= outer[3]


def alike(one: Rect, other: Rect, tolerance: float = 0.06) -> bool:
    """Whether two boxes are of much the same size."""
    return all(abs(a - b) <= 2 + tolerance * a for a, b in zip(extent(one), extent(other), strict=True))


def lines_of(boxes: list[Rect], order: Order) -> list[list[int]]:
    """The boxes' places in the list, row by row or column by column."""
    along = 0 if order is Order.ROWS else 1
    lines: list[list[int]] = []
    for at in sorted(range(len(boxes)), key=lambda at: middle(boxes[at])[1 - along]):
        step = middle(boxes[at])[1 - along] - middle(boxes[lines[-1][0]])[1 - along] if lines else None
        if step is None or step > 0.4 * extent(boxes[at])[1 - along]:
            lines.append([])
        lines[-1].append(at)
    return [sorted(line, key=lambda at: boxes[at][along]) for line in lines]


def numbering(boxes: list[Rect], order: Order) -> list[int]:
    return [at for line in lines_of(boxes, order) for at in line]


def in_order(boxes: list[Rect], order: Order = Order.ROWS) -> list[Rect]:
    return [boxes[at] for at in numbering(boxes, order)]
