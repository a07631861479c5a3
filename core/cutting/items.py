"""From an item's files to its pictures: examining them, then cutting by the layouts found or corrected."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from PIL import Image

from core.booklet import CELL_SIDE, MATRIX_SIDE, Item, set_of
from core.cutting.detect import detect, matrix_doubts
from core.cutting.layout import Finding, Layout, Order, Rect
from core.cutting.naming import Plan, Role
from core.cutting.scan import Scan
from core.cutting.sources import Source
from core.errors import UserError
from core.matrix import find_cells


@dataclass
class Part:
    """One of an item's files, read no more than once."""

    role: Role
    source: Source
    folder: Path
    turns: int = 0
    """Quarter turns clockwise."""
    finding: Finding = field(default_factory=Finding)

    @property
    def is_whole(self) -> bool:
        return self.role in (Role.OPTION, Role.CELL)

    @cached_property
    def image(self) -> Image.Image:
        image = self.source.read(self.folder)
        if self.is_whole:
            image.thumbnail((CELL_SIDE, CELL_SIDE), Image.Resampling.LANCZOS)
        return image.rotate(-90 * self.turns, expand=True) if self.turns else image

    @cached_property
    def scan(self) -> Scan:
        return Scan(self.image, is_page=self.role is Role.PAGE)

    def pictures(self, role: Role) -> list[Image.Image]:
        """Its options, or its cells."""
        if self.is_whole:
            return [self.image] if self.role is role else []
        layout = self.finding.layout
        return [self.scan.cut(box, layout) for box in (layout.options if role is Role.OPTION else layout.cells)]


def examine(plan: Plan, folder: Path, order: Order | None = None, turns: int = 0) -> list[Part]:
    parts = [Part(role, source, folder, turns if role is Role.PAGE else 0) for role, source in plan.parts]
    for part in parts:
        if part.role in (Role.PAGE, Role.SHEET):
            part.finding = detect(part.scan, order, with_matrix=part.role is Role.PAGE)
    for part in parts:
        if part.role is Role.MATRIX:
            part.finding = _split(part.scan, _pictures(parts, Role.OPTION), has_cells=bool(_pictures(parts, Role.CELL)))
    return parts


def assemble(name: str, parts: list[Part], key: int | None = None) -> Item:
    wholes = (
        part.scan.cut(layout.matrix, layout, MATRIX_SIDE) for part in parts if (layout := part.finding.layout).matrix
    )
    cells, options = _pictures(parts, Role.CELL), _pictures(parts, Role.OPTION)
    return Item(name, set_of(name), key, tuple(cells), tuple(options), next(wholes, None))


def count(parts: list[Part], role: Role) -> int:
    """How many options or cells these make, without cutting them."""
    layouts = [part.finding.layout for part in parts]
    boxes = sum(len(layout.options if role is Role.OPTION else layout.cells) for layout in layouts)
    return boxes + sum(part.role is role for part in parts)


def _pictures(parts: list[Part], role: Role) -> list[Image.Image]:
    return [picture for part in parts for picture in part.pictures(role)]


def _split(scan: Scan, options: list[Image.Image], *, has_cells: bool) -> Finding:
    everything: Rect = (0, 0, *scan.size)
    if has_cells:
        return Finding(Layout(matrix=everything))
    picture = scan.cut(everything, Layout(), max(scan.size))
    small = [option.reduce(scan.factor) for option in options] or [Image.new("L", (100, 100), 255)]
    try:
        cells, doubts = find_cells(picture, small), []
    except UserError:
        if min(scan.size) < 9:
            return Finding(doubts=["The matrix picture is too small to cut into cells."])
        cells, doubts = find_cells(picture, small, 3), ["The matrix could be 2×2 or 3×3, and was taken for 3×3."]
    boxes: list[Rect] = [*cells]
    return Finding(Layout(boxes, matrix=everything), doubts + matrix_doubts(scan, boxes))
