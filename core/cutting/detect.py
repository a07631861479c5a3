"""Finding the matrix and the options on a page: every straight gap is tried as the line between them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from PIL import Image, ImageFilter

from core.cutting.blocks import Block, Reader
from core.cutting.boxes import Placed, place
from core.cutting.layout import Finding, Layout, Order, Rect, alike, area, extent, holds, hull, middle, numbering
from core.cutting.pieces import Ink, Piece, outermost
from core.cutting.scan import Scan
from core.cutting.writing import likely_writing

_SURE, _HOPELESS = 0.55, 1.1
_CLOSE_CALL = 0.06
_MOST_GAPS = 10


@dataclass(frozen=True)
class _Reading:
    matrix: Block | None
    options: Block
    cost: float
    doubts: list[str] = field(default_factory=list)

    def agrees_with(self, other: "_Reading") -> bool:
        ours, theirs = ([*one.options.boxes, *(one.matrix.boxes if one.matrix else [])] for one in (self, other))
        return len(ours) == len(theirs) and all(holds(a, middle(b)) for a, b in zip(ours, theirs, strict=True))


def detect(scan: Scan, order: Order | None = None, *, with_matrix: bool = True) -> Finding:
    """Find a page's layout, or an answer sheet's. Without an `order`, the options' labels decide it, or else rows."""
    ink = Ink(scan.darkness, scan.noise)
    reader = Reader(ink)
    pieces = [piece for piece in ink.pieces if not ink.is_furniture(piece)]
    readings: list[tuple[_Reading, set[Piece]]] = []
    bounds = None
    # A border round the whole page is peeled off, and then a second one.
    for peeled in range(3):
        visible = outermost(pieces)
        writing = likely_writing(ink, visible)
        if not (figures := [piece for piece in visible if piece not in writing]):
            break
        bounds = bounds or hull([piece.box for piece in figures if not ink.is_small(piece)] or [ink.page])
        found = (
            _pairs(reader, figures)
            if with_matrix
            else (_Reading(None, one, one.cost) for one in reader.options(figures))
        )
        readings += [
            (_Reading(one.matrix, one.options, one.cost + 0.03 * peeled, one.doubts), writing) for one in found
        ]
        largest = max(figures, key=lambda piece: area(piece.box))
        if any(one.cost < _SURE for one, _ in readings) or area(largest.box) < 0.3 * area(ink.page):
            break
        pieces.remove(largest)
    readings.sort(key=lambda pair: pair[0].cost)
    if not readings or readings[0][0].cost > _HOPELESS:
        return Finding(bounds=bounds)
    best, writing = readings[0]
    placed = place(reader, best.matrix, best.options, writing)
    doubts = [*best.doubts, *best.options.doubts, *(best.matrix.doubts if best.matrix else []), *placed.doubts]
    if any(one.cost < best.cost + _CLOSE_CALL and not one.agrees_with(best) for one, _ in readings):
        doubts.append("The page can be divided in more than one way.")
    elif best.cost > _SURE and not doubts:
        doubts.append("The figures do not stand in clear rows and columns.")
    layout = _numbered(placed, order, doubts)
    return Finding(layout, doubts + _twins(scan, layout.options), bounds)


def _twins(scan: Scan, options: list[Rect]) -> list[str]:
    """No two scans of one picture are identical, so options are compared as small, soft copies."""
    page = Image.fromarray(scan.darkness)
    copies = [page.transform((120, 120), Image.Transform.EXTENT, box, Image.Resampling.BILINEAR) for box in options]
    soft = [np.asarray(copy.reduce(3).filter(ImageFilter.GaussianBlur(1)), dtype=int)[2:-2, 2:-2] for copy in copies]
    pairs = combinations(enumerate(soft, 1), 2)
    return [f"Options {a} and {b} look the same." for (a, one), (b, other) in pairs if abs(one - other).max() < 20][:3]


def matrix_doubts(scan: Scan, cells: list[Rect]) -> list[str]:
    """Whether the ninth place beside eight cells is blank, as the models assume."""
    if len(cells) < 8:
        return []
    blank = (cells[5][0], cells[7][1], cells[5][2], cells[7][3])
    return Reader(Ink(scan.darkness, scan.noise)).judge_blank(Block([*cells, blank], 0)).doubts


def _numbered(placed: Placed, order: Order | None, doubts: list[str]) -> Layout:
    layout = placed.layout
    if order and placed.order not in (None, order):
        doubts.append(f"The options were numbered by {order}, but their labels seem to run by {placed.order}.")
    options = [layout.options[at] for at in numbering(layout.options, order or placed.order or Order.ROWS)]
    return Layout(layout.cells, options, layout.matrix, layout.windows, layout.writing)


def _pairs(reader: Reader, pieces: list[Piece]) -> Iterator[_Reading]:
    for first, second in _splits(pieces):
        for matrix_side, option_side, cost in ((first, second, 0), (second, first, 0.15)):
            options = [block for block in reader.options(option_side) if block.cost < _HOPELESS]
            if not options:
                continue
            frames = next((block.frames for block in options if block.frames), None)
            for matrix in reader.matrices(matrix_side, frames):
                for block in options:
                    if block.frames or not matrix.hole:
                        yield _pair(reader, matrix, block, cost)


def _pair(reader: Reader, matrix: Block, options: Block, cost: float) -> _Reading:
    cell, option = (min(extent(block.boxes[0])) for block in (matrix, options))
    cost += matrix.cost + options.cost + 0.5 * max(0, abs(math.log(cell / option)) - 0.3)
    doubts = []
    is_blank_framed = bool(matrix.frames and len(matrix.frames.outlines) == len(matrix.boxes))
    # An outline that all of one side has is part of the puzzle if the other side has it among its figures.
    for block, other in ((options, matrix), (matrix, options)):
        if not block.frames or (block is matrix and is_blank_framed) or other.pattern:
            continue
        outline = block.frames.outlines[0].box
        if other.frames and alike(outline, other.frames.outlines[0].box):
            gap = matrix.boxes[1][0] - matrix.boxes[0][2]
            if block is matrix and gap > 0.3 * cell:
                doubts.append("The outline round every figure was taken for a frame, but may be part of the figures.")
        elif any(
            alike(outline, piece.box, 0.03)
            for box in other.boxes[: -1 if other is matrix else None]
            for piece in reader.ink.within(box)
        ):
            cost += 0.45
    return _Reading(matrix, options, cost, doubts)


def _splits(pieces: list[Piece]) -> Iterator[tuple[list[Piece], list[Piece]]]:
    """The pieces on each side of the widest gaps that run right across the page, or right down it."""
    total = sum(area(piece.box) for piece in pieces)
    for axis in (1, 0):
        ordered = sorted(pieces, key=lambda piece: piece.box[axis])
        gaps, reached, covered = [], 0, 0.0
        for at, piece in enumerate(ordered):
            if piece.box[axis] >= reached and 0.03 < covered / total < 0.97:
                gaps.append((piece.box[axis] - reached, at))
            reached, covered = max(reached, piece.box[axis + 2]), covered + area(piece.box)
        for _, at in sorted(gaps, reverse=True)[:_MOST_GAPS]:
            yield ordered[:at], ordered[at:]
