"""The ways in which one part of a page can be read as a set of options, or as a matrix.

Each reading has a cost: 0 for one that explains everything neatly, and about 1 for one that is surely wrong.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from core.booklet import MAX_OPTIONS, MIN_OPTIONS
from core.cutting import lattice
from core.cutting.lattice import Axis, Lattice
from core.cutting.layout import (
    Order,
    Rect,
    alike,
    area,
    around,
    encloses,
    extent,
    grown,
    holds,
    hull,
    in_order,
    lines_of,
    middle,
)
from core.cutting.outlines import Frames, Outline, table_cells
from core.cutting.pieces import Ink, Piece, outermost, whole
from core.cutting.writing import likely_writing
from core.frames import region
from core.matrix_hole import find_hole

_COUNT_COSTS = {2: 0.3, 3: 0.2, 4: 0.03, 5: 0.03, 6: 0, 8: 0}
_NOT_BLANK = "The last cell does not look blank. If the blank is elsewhere, the models' answers here will mean nothing."
_NEAT = 0.25
_BARE = 0.1
"""Frames and rules are better evidence than gaps."""


@dataclass(frozen=True)
class Block:
    boxes: list[Rect]
    """Row by row. A matrix includes its blank."""
    cost: float
    frames: Frames | None = None
    bare: Lattice | None = None
    """Set where there are neither frames nor rules."""
    hole: Rect | None = None
    """The inside of the outline that an option would fill."""
    pattern: Rect | None = None
    """The bounds of a continuous pattern, whose only box is its hole."""
    doubts: list[str] = field(default_factory=list)


class Reader:
    def __init__(self, ink: Ink) -> None:
        self.ink = ink
        self._outline = cache(Outline.of)
        self._table = cache(table_cells)

    def options(self, pieces: list[Piece], *, may_open: bool = True) -> list[Block]:
        drawn = [block for block in self._drawn(pieces) if MIN_OPTIONS <= len(block.boxes) <= MAX_OPTIONS]
        framed = {len(block.boxes) for block in drawn}
        bare = (_charged(block, 0.1 * (len(block.boxes) in framed)) for block in self._bare_options(pieces))
        found = [*drawn, *bare]
        found = [
            _charged(block, _COUNT_COSTS.get(len(block.boxes), 0.08) + _left_out(block, pieces)) for block in found
        ]
        if may_open and not drawn and (panel := self._panel(pieces)) and (inside := self._contents(panel.box)):
            found += self.options(inside, may_open=False)
        return sorted(found, key=lambda block: block.cost)[:4]

    def matrices(self, pieces: list[Piece], options: Frames | None) -> list[Block]:
        panel = self._panel(pieces)
        bounds = panel.box if panel else hull([piece.box for piece in pieces])
        hole = self._hole(bounds, options) if options else None
        found = list(self._drawn_matrices(pieces))
        inside = self._contents(panel.box) if panel else pieces
        if panel:
            found += [_charged(block, _left_out(block, inside)) for block in self._drawn_matrices(inside)]
        # A figure that touches the frame is part of the frame's piece, and is not seen here.
        frame = grown(panel.exact, -panel.stroke) if panel and panel.stroke < math.inf else None
        found += self._bare_matrices(inside, frame, hole, options)
        if options and (pattern := self._pattern(bounds, hole, options, is_framed=panel is not None)):
            # The gaps of a neat grid can pass for a hole, so only an outlined hole tells against such a grid.
            stands = [pattern.doubts or not block.bare or (not hole and block.cost < _NEAT) for block in found]
            found = [
                pattern,
                *(_charged(block, 0 if spared else 0.3) for block, spared in zip(found, stands, strict=True)),
            ]
        return [_charged(block, _left_out(block, pieces, bounds if panel else None)) for block in found]

    def _contents(self, box: Rect) -> list[Piece]:
        return outermost([piece for piece in self.ink.within(box) if not alike(piece.box, box, 0.02)])

    def _panel(self, pieces: list[Piece]) -> Outline | None:
        """A frame round nearly everything here."""
        largest = max(pieces, key=lambda piece: area(piece.box))
        return self._outline(largest) if area(largest.box) > 0.75 * sum(area(one.box) for one in pieces) else None

    def _drawn(self, pieces: list[Piece]) -> Iterator[Block]:
        """Boxes that are drawn on the page, as frames or as ruled tables."""
        frames = Frames.among([outline for piece in pieces if (outline := self._outline(piece))])
        if frames and len(frames.outlines) > 1:
            width, height = extent(frames.insides[0])
            yield Block(in_order(frames.insides), max(0, abs(math.log(width / height)) - 0.7), frames)
        largest = max(pieces, key=lambda piece: area(piece.box))
        strips = [piece for piece in pieces if alike(largest.box, piece.box)]
        if len(strips) == 1 or (len(strips) <= 4 and max(extent(largest.box)) > 1.8 * min(extent(largest.box))):
            tables = [[cell for row in self._table(strip) for cell in row] for strip in strips]
            if all(tables):
                yield Block(in_order([cell for table in tables for cell in table]), 0.02)

    def _drawn_matrices(self, pieces: list[Piece]) -> Iterator[Block]:
        for block in self._drawn(pieces) if pieces else ():
            size = round(math.sqrt(len(block.boxes)))
            rows = [len(row) for row in lines_of(block.boxes, Order.ROWS)]
            if size not in (2, 3) or rows not in ([size] * size, [size] * (size - 1) + [size - 1]):
                continue
            across, down = np.subtract(middle(block.boxes[size + 1 if size == 3 else 1]), middle(block.boxes[0]))
            down = down if size == 3 else middle(block.boxes[2])[1] - middle(block.boxes[0])[1]
            places = np.add(middle(block.boxes[0]), [(at % size * across, at // size * down) for at in range(size**2)])
            if np.abs(places[: len(block.boxes)] - [middle(box) for box in block.boxes]).max() < 0.1 * across:
                blank = around(tuple(places[-1].tolist()), *extent(block.boxes[0]))
                yield self.judge_blank(replace(block, boxes=[*block.boxes, blank][: size**2]))

    def judge_blank(self, block: Block) -> Block:
        """The last cell should hold no more than an outline and a question mark."""
        blank = block.boxes[-1]
        core = around(middle(blank), *(0.8 * length for length in extent(blank)))
        marks = [piece for piece in self.ink.within(grown(blank, 2)) if holds(core, piece.middle)]
        marks = [piece for piece in marks if not ((one := self._outline(piece)) and one.stroke < math.inf)]
        width, height = extent(hull([piece.box for piece in marks])) if marks else (0, 1)
        share = self.ink.share(core)
        is_query = len(marks) <= 3 and width < 0.8 * height and any(piece.is_curly for piece in marks)
        if share < 0.004 or (share < 0.25 and is_query) or (not marks and share < 0.03):
            return block
        if share < 0.08 and not any(max(extent(piece.box)) > 0.25 * extent(blank)[0] for piece in marks):
            return _charged(block, 0.12)
        return _charged(block, 0.35, _NOT_BLANK)

    def _hole(self, bounds: Rect, options: Frames) -> Rect | None:
        """The clearing towards the bottom right that is the size of an option."""
        option = options.insides[0]
        x, y = middle(bounds)
        holes = [
            box
            for box in self.ink.clearings
            if encloses(bounds, box) and alike(option, box, 0.12) and box[2] > x and box[3] > y
        ]
        return max(
            holes,
            key=lambda box: box[0] + box[1] - 4 * abs(math.sqrt(area(box)) - math.sqrt(area(option))),
            default=None,
        )

    def _pattern(self, bounds: Rect, hole: Rect | None, options: Frames, *, is_framed: bool) -> Block | None:
        width, height = extent(options.insides[0])
        cost = 0.05 if is_framed else 0.25
        if not hole and is_framed and (found := find_hole(self.ink.mask[region(whole(bounds))], width, height)):
            hole, cost = whole(tuple(np.add(found.box, bounds[:2] * 2))), 0.3
        if not hole or hole[0] - bounds[0] < 0.6 * width or hole[1] - bounds[1] < 0.6 * height:
            return None
        # Nothing lies beyond the last cell of a grid, and a pattern goes on past its hole.
        margin = 3 + 2 * options.stroke
        left, top, right, bottom = grown(bounds, -margin - 2)
        beyond = [(hole[2] + margin, top, right, bottom), (left, hole[3] + margin, right, bottom)]
        goes_on = any(min(extent(box)) > 2 and self.ink.share(box) > 0.005 for box in beyond)
        # Or else its lines run into the hole's outline, which a grid's figures never reach.
        joined = (piece.box for piece in self.ink.within((left, top, right, bottom)) if encloses(piece.box, hole))
        goes_on |= is_framed and any(max(hole[0] - box[0], hole[1] - box[1]) > 0.2 * height for box in joined)
        block = Block([hole], cost, hole=hole, pattern=bounds)
        return block if goes_on else _charged(block, 0.42, "This was taken for a continuous pattern, but may not be.")

    def _bare_options(self, pieces: list[Piece]) -> Iterator[Block]:
        for figures in self._trimmings(pieces):
            may_hold_labels = any(self.ink.is_small(one) and not one.is_emblem for one in figures)
            for across in lattice.divisions(figures, 0, range(1, MAX_OPTIONS + 1)):
                for down in lattice.divisions(figures, 1, range(1, MAX_OPTIONS // across.count + 1)):
                    if across.count * down.count > 1 and (found := lattice.fit(figures, across, down)):
                        yield _charged(_bare_block(found, found.figures), 0.05 * may_hold_labels)

    def _bare_matrices(
        self, pieces: list[Piece], frame: Rect | None, hole: Rect | None, options: Frames | None
    ) -> Iterator[Block]:
        if hole:
            pieces = [piece for piece in pieces if not holds(hole, piece.middle)]
        for figures in self._trimmings(pieces):
            for size in (2, 3):
                rough = [lattice.divisions(figures, axis, [size]) for axis in (0, 1)]
                hints = _hints(size, frame, hole, options)
                found = all(rough) and lattice.fit(figures, rough[0][0], rough[1][0], hints)
                if not found:
                    continue
                block = _bare_block(found, found.figures[:-1])
                if hole and holds(around(middle(hole), *(0.4 * length for length in extent(hole))), found.middles[-1]):
                    yield replace(block, hole=hole, cost=block.cost - 0.05)
                elif hole and found.figures[-1] is None and holds(block.boxes[-1], middle(hole)):
                    yield _charged(block, 0.1)
                else:
                    yield self.judge_blank(_charged(block, 0.3 if hole else 0))

    def _trimmings(self, pieces: list[Piece]) -> Iterator[list[Piece]]:
        """The pieces as they are, then without what may be a heading, a label or a page number."""
        large = [piece.box for piece in pieces if max(extent(piece.box)) > self.ink.letter_height]
        near = grown(hull(list(large)), 0.5 * self.ink.letter_height) if large else self.ink.page
        writing = likely_writing(self.ink, pieces)
        tried: list[list[Piece]] = [[]]
        central = [one for one in pieces if holds(near, one.middle) and one not in writing]
        for kept in (pieces, central, [one for one in central if one.is_emblem or not self.ink.is_small(one)]):
            if kept not in tried and len(kept) <= 400:
                tried.append(kept)
                yield kept


def _hints(size: int, frame: Rect | None, hole: Rect | None, options: Frames | None) -> list[list[Axis]]:
    """Cells tend to sit evenly in their frame, with the last one's middle in the middle of the hole or of its body."""
    if not (frame and hole and options):
        return [[], []]
    x, y = middle(hole)
    lasts = [[x + (sum(options.body) - extent(options.outlines[0].box)[0]) / 2, x], [y]]
    across, down = (
        [Axis(size, 2 * centre - last, 2 * (last - centre) / (size - 1)) for last in places if last > centre + 10]
        for centre, places in zip(middle(frame), lasts, strict=True)
    )
    square = [axis for axis in across if down and abs(axis.pitch / down[0].pitch - 1) < 0.07]
    return [square or across, down]


def _bare_block(found: Lattice, figures: list[Rect | None]) -> Block:
    empty = figures.count(None) / len(figures)
    cost = _BARE + 0.35 * (1 - found.centred) + 0.8 * empty + 0.5 * max(0, found.distortion - 0.25)
    widest = max(max(extent(figure)) for figure in found.figures if figure)
    cost += 0.6 * max(0, math.log(widest / found.side) - 0.1)
    return Block([around(place, found.side, found.side) for place in found.middles], cost, bare=found)


def _left_out(block: Block, pieces: list[Piece], bounds: Rect | None = None) -> float:
    """The cost of the pieces that a reading does not account for."""
    boxes = [bounds or block.pattern or hull(block.boxes)] if not block.frames or bounds else [*block.boxes]
    strays = [area(piece.box) for piece in pieces if not any(holds(box, piece.middle) for box in boxes)]
    cell = area(block.boxes[0])
    return sum(min(0.3, 1.5 * stray / cell) for stray in strays)


def _charged(block: Block, cost: float, doubt: str = "") -> Block:
    return replace(block, cost=block.cost + cost, doubts=[*block.doubts, doubt] if doubt else block.doubts)
