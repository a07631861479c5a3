"""From a reading of a page to the boxes that are cut: of one size, true to each figure's place, and without labels."""

from dataclasses import dataclass

import numpy as np

from core.cutting.blocks import Block, Reader
from core.cutting.layout import (
    Layout,
    Order,
    Point,
    Rect,
    alike,
    around,
    encloses,
    extent,
    grown,
    holds,
    hull,
    middle,
    shifted,
)
from core.cutting.outlines import Frames
from core.cutting.pieces import Ink, Piece, whole
from core.cutting.writing import Labels, find_labels
from core.frames import region

_OFF_CENTRE = "The {} have no frames, and their figures are off centre. Check where they stand in their boxes."


@dataclass(frozen=True)
class Placed:
    layout: Layout
    order: Order | None
    """What the labels say."""
    doubts: list[str]


def place(reader: Reader, matrix: Block | None, options: Block, writing: set[Piece]) -> Placed:
    ink = reader.ink
    option_boxes, labels, doubts = _labelled_options(ink, options)
    cells = matrix.boxes[:-1] if matrix else []
    cell_labels = find_labels(ink, cells, 0.1 * extent(cells[0])[0] if matrix and matrix.bare else 0) if cells else None
    erased = [box for found in (labels, cell_labels) if found for box in found.boxes]
    cores = [around(middle(box), *(0.8 * length for length in extent(box))) for box in (*cells, *option_boxes)]
    erased += [piece.box for piece in writing if not any(holds(core, piece.middle) for core in cores)]
    erased += [box for block in (matrix, options) if block for box in _strays(ink, block, cores)]
    figures = [
        piece
        for piece in ink.pieces
        if not any(holds(box, piece.middle) and extent(box)[1] >= piece.height for box in erased)
    ]

    tabs = options.frames if options.frames and not all(one.is_rectangle for one in options.frames.outlines) else None
    if matrix and matrix.pattern and matrix.hole and options.frames:
        cells, option_boxes = _patches(ink, matrix.hole, options.frames, option_boxes)
    else:
        if tabs:
            option_boxes = _in_tabs(tabs, option_boxes, matrix, figures)
        cells, option_boxes = _sized(matrix, options, cells, option_boxes, figures)
    shaped = [block.frames for block in (matrix, options) if block and block.frames]
    windows = [
        window for frames in shaped if not all(one.is_rectangle for one in frames.outlines) for window in frames.windows
    ]
    boxes = [*cells, *option_boxes]
    erased = [grown(box, 1.5) for box in erased if any(_overlap(grown(box, 1.5), other) for other in boxes)]
    layout = Layout(cells, option_boxes, matrix.pattern if matrix else None, windows, sorted(erased))
    # Figures that move from cell to cell can line up on the wrong spacing, which is then oblong or too wide.
    if matrix and (bare := matrix.bare) and not matrix.hole:
        is_odd = bare.distortion > 0.1 or bare.side > 1.5 * max(extent(options.boxes[0]))
        doubts += [_OFF_CENTRE.format("cells")] if bare.centred < 0.7 or is_odd else []
    return Placed(layout, labels.order if labels else None, doubts)


def _strays(ink: Ink, block: Block, cores: list[Rect]) -> list[Rect]:
    """Small marks at the rim of frameless cells that belong to no figure, such as labels that could not be read."""
    if not block.bare:
        return []
    kept = [*cores, *filter(None, block.bare.figures)]
    near = ink.within(grown(hull(block.boxes), ink.letter_height))
    return [one.box for one in near if ink.is_small(one) and not any(holds(box, one.middle) for box in kept)]


def _labelled_options(ink: Ink, options: Block) -> tuple[list[Rect], Labels | None, list[str]]:
    """Where options have no frames, their labels say best how many there are and how they are spaced."""
    boxes, bare = options.boxes, options.bare
    if not bare:
        return boxes, find_labels(ink, boxes), []
    doubts = [_OFF_CENTRE.format("options")] if bare.centred < 0.7 else []
    filled = max(at for at, figure in enumerate(bare.figures, 1) if figure)
    for count in range(len(boxes), filled - 1, -1):
        if labels := find_labels(ink, boxes[:count], 0.15 * bare.side):
            boxes = boxes[:count]
            marks = np.array([middle(box) for box in labels.boxes])
            steps = np.array([divmod(at, bare.across.count)[::-1] for at in range(count)])
            for axis in (0, 1):
                if steps[:, axis].any():
                    drift = np.polyfit(steps[:, axis], marks[:, axis] - [middle(box)[axis] for box in boxes], 1)[0]
                    if abs(drift) > 0.03 * bare.side:
                        moves = drift * (steps[:, axis] - steps[:, axis].mean())
                        boxes = [
                            shifted(box, move * (1 - axis), move * axis)
                            for box, move in zip(boxes, moves.tolist(), strict=True)
                        ]
            return boxes, labels, doubts
    return boxes, None, doubts + ["An option seems to be empty or missing."] * (None in bare.figures)


def _patches(ink: Ink, hole: Rect, frames: Frames, options: list[Rect]) -> tuple[list[Rect], list[Rect]]:
    """The pieces diagonal to, above and left of a pattern's hole, and the same part of each option."""
    start, end = frames.body
    full = extent(frames.outlines[0].box)[0]
    scale = extent(hole)[1] / extent(options[0])[1] if not alike(options[0], hole, 0.12) else 1
    # The pattern touches the hole's outline here and there, so the outline is the thinnest that the ink gets.
    above = ink.darkness[region(whole((hole[0], hole[1] - 3 * frames.stroke - 2, middle(hole)[0], hole[1] + 1)))]
    pen = min(float(np.percentile(above.sum(axis=0) / max(above.max(), 1), 15)), 1.5 * frames.stroke)
    outer = grown(hole, pen - 0.3)
    shortfall = start * scale, (full - end) * scale
    body = (outer[0] + shortfall[0], outer[1], outer[2] - shortfall[1], outer[3])
    across, down = extent(body)
    width, height = across - 2 * pen - 1, down - 2 * pen - 1
    x, y = middle(body)
    cells = [around(place, width, height) for place in ((x - across, y - down), (x, y - down), (x - across, y))]
    width, height = min(width / scale, extent(options[0])[0]), min(height / scale, extent(options[0])[1])
    offset = (start + end - full) / 2
    return cells, [around((middle(box)[0] + offset, middle(box)[1]), width, height) for box in options]


def _in_tabs(tabs: Frames, options: list[Rect], matrix: Block | None, figures: list[Piece]) -> list[Rect]:
    """An option stands in its tab as the missing cell would in the hole. With no hole, its figures must tell."""
    start, end = tabs.body
    full = extent(tabs.outlines[0].box)[0]
    offset: Point = ((start + end - full) / 2, 0)
    if matrix and matrix.hole:
        offset = tuple(np.subtract(middle(matrix.boxes[-1]), middle(matrix.hole)).tolist())
    elif seen := [middle(held)[0] - middle(box)[0] for box in options if (held := _held(box, figures))]:
        offset = (min((offset[0], 0), key=lambda place: abs(place - float(np.median(seen)))), 0)
    width, height = extent(options[0])
    room = (width - 2 * abs(offset[0]) - 1, height - 2 * abs(offset[1]) - 1)
    return [shifted(around(middle(box), *room), *offset) for box in options]


def _sized(
    matrix: Block | None, options: Block, cells: list[Rect], option_boxes: list[Rect], figures: list[Piece]
) -> tuple[list[Rect], list[Rect]]:
    """Boxes that nothing on the page bounds take the size of the others, if their figures fit, to keep one scale."""
    groups = [cells, option_boxes]
    if not matrix:
        return cells, option_boxes
    needs = [_reach(boxes, figures) for boxes in groups]
    if matrix.bare and options.bare:
        wanted = np.maximum.reduce([*needs, np.minimum(extent(cells[0]), extent(option_boxes[0]))])
    else:
        wanted = np.array(extent(cells[0] if options.bare else option_boxes[0]))
    for at, block in enumerate((matrix, options)):
        if block.bare:
            room = [axis.pitch if axis.count > 1 else np.inf for axis in (block.bare.across, block.bare.down)]
            is_same_scale = (wanted + 3 >= needs[at]).all() and (matrix.hole or wanted.max() > 0.62 * block.bare.side)
            size = np.maximum(wanted if is_same_scale else extent(groups[at][0]), needs[at])
            groups[at] = [around(middle(box), *np.minimum(size, room).tolist()) for box in groups[at]]
    return groups[0], groups[1]


def _reach(boxes: list[Rect], figures: list[Piece]) -> np.ndarray:
    """The least width and height at which these boxes hold their figures."""
    spans = [np.abs(np.subtract(held, middle(box) * 2)) for box in boxes if (held := _held(box, figures))]
    return np.asarray(2 * np.max(spans, axis=0).reshape(2, 2).max(axis=0) + 2 if spans else np.zeros(2))


def _held(box: Rect, figures: list[Piece]) -> Rect | None:
    near = grown(box, 0.15 * extent(box)[0])
    inside: list[Rect] = [piece.box for piece in figures if holds(box, piece.middle) and encloses(near, piece.box)]
    return hull(inside) if inside else None


def _overlap(one: Rect, other: Rect) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
