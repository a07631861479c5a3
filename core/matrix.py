"""Cutting one picture of a matrix into its cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from core.errors import UserError
from core.frames import CONTRAST, Box, Colour, Mask, bounds, grey, marks, region, shared_frames
from core.matrix_grid import Grid, find_grid, without_rules
from core.matrix_hole import find_hole


@dataclass(frozen=True)
class _Options:
    """What the options say about the blank that they fill."""

    width: float
    height: float
    are_framed: bool
    are_centred: tuple[bool, bool]
    """Across, and down."""


def split_matrix(
    matrix: Image.Image, options: Sequence[Image.Image], size: int | None = None
) -> tuple[Image.Image, ...]:
    """The three or eight cells, row by row. `size` is found from the picture unless it is given.

    A continuous pattern gives the three patches diagonal to, above and left of its hole.
    """
    paper, boxes = _cell_boxes(matrix, _measure(options), size)
    return tuple(_cut(matrix, box, paper) for box in boxes)


def find_cells(matrix: Image.Image, options: Sequence[Image.Image], size: int | None = None) -> list[Box]:
    """Where `split_matrix` cuts."""
    return _cell_boxes(matrix, _measure(options), size)[1]


def _cell_boxes(matrix: Image.Image, options: _Options, size: int | None) -> tuple[Colour, list[Box]]:
    """Take the clearest reading: a grid with an empty last cell, then a pattern, then any grid, then an even cut."""
    if min(matrix.size) < 3:
        raise UserError("the matrix picture is too small to cut into cells.")
    readings = []
    for paper in _papers(matrix):
        ink = marks(grey(matrix), grey(Image.new(matrix.mode, (1, 1), paper)).item())
        drawing = without_rules(ink)
        found = [find_grid(drawing, count, centred=options.are_centred) for count in ([size] if size else [2, 3])]
        grid = _likelier([grid for grid in found if grid], drawing.figures, options)
        if grid and (size == 3 or grid.has_plain_blank(drawing.figures)):
            return paper, grid.cells
        readings.append((paper, ink, drawing, grid))
    for paper, ink, drawing, grid in readings if size != 3 else ():
        hole = find_hole(ink, options.width, options.height)
        # Nothing lies beyond the last cell of a grid, and a pattern goes on past its hole.
        if hole and (hole.is_passed_by(drawing.figures) or (not grid and (size or hole.interrupts(drawing.figures)))):
            return paper, hole.patches(options.width, options.height, framed=options.are_framed)
    paper, _, drawing, grid = max(readings, key=lambda reading: reading[-1] is not None)
    if grid:
        return paper, grid.cells
    if size:
        return paper, Grid.even(drawing.area, size).cells
    raise UserError(
        "the matrix picture could be 2×2 or 3×3. Add a column named size to key.csv, and give this item 2 or 3."
    )


def _likelier(grids: list[Grid], figures: Mask, options: _Options) -> Grid | None:
    """Small or scattered figures leave room for both sizes of grid. None if the evidence conflicts."""
    if len(grids) < 2:
        return grids[0] if grids else None
    two, three = grids
    if two.is_ruled != three.is_ruled:
        return two if two.is_ruled else three
    # Only in a 3×3 matrix is there anything in the last quarter outside the last ninth.
    beside = np.zeros_like(figures)
    beside[region(two.blank)] = figures[region(two.blank)]
    beside[region(three.blank)] = False
    if beside.any():
        return three
    width = three.blank[2] - three.blank[0]
    return None if abs(width / options.width - 1) < 0.15 and three.inked_cells(figures) == 8 else two


def _papers(picture: Image.Image) -> Iterator[Colour]:
    """What the page's colour may be: white, then the picture's most usual colour."""
    yield (255,) * len(picture.getbands())
    sample = np.asarray(picture.resize((64, 64), Image.Resampling.NEAREST)).reshape(64 * 64, -1)
    usual = tuple(int(value) for value in np.median(sample, axis=0))
    if min(usual) < 255 - CONTRAST // 2:
        yield usual


def _measure(options: Sequence[Image.Image]) -> _Options:
    if frames := shared_frames(options):
        options = [option.crop(frame.inner) for option, frame in zip(options, frames, strict=True)]
    middles = []
    for option in options:
        values = grey(option)
        left, top, right, bottom = bounds(marks(values, int(values[0, 0]))) or (0, 0, *option.size)
        middles.append(((left + right) / option.width / 2, (top + bottom) / option.height / 2))
    # A tab's middle is not its figure's, so the options are compared with one another.
    across, down = (np.abs(middles - np.median(middles, axis=0)) < 0.03).mean(axis=0) >= 0.6
    width, height = np.median([option.size for option in options], axis=0)
    return _Options(width, height, bool(frames), (across, down))


def _cut(picture: Image.Image, box: Box, paper: Colour) -> Image.Image:
    """A box may overhang the picture, where there is no outer margin."""
    left, top, right, bottom = box
    cell = Image.new(picture.mode, (right - left, bottom - top), paper)
    cell.paste(picture, (-left, -top))
    return cell
