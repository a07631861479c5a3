"""Bringing the options to the cells' scale, position and stroke width.

Distracters often repeat a cell. Each such pair shows how the bank drew one against the other, and the pairs vote.
One correction serves all the options, so a difference between two options is never corrected away.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from core.frames import bounds
from solver.vision.ink import Ink, spread

Floats = NDArray[np.float64]
_THUMBNAIL = 12
_SAME_SHAPE = 0.9
_SAME_PLACE = 0.02
"""Of the side: how closely two pairs must agree to vote together."""
_SLIGHT = 0.07
"""A correction this small needs only one pair to show it."""


@dataclass(frozen=True)
class Registration:
    """An option's point p, in pixels from the middle, is the cells' point (p − offset) ÷ scale."""

    scale: float = 1.0
    offset: tuple[float, float] = (0.0, 0.0)
    """Across, then down."""
    bolder: float = 0.0
    """How many pixels further out the edges of the options' strokes lie."""


@dataclass(frozen=True)
class _Figure:
    centre: Floats
    size: Floats
    """Across and down: √12 standard deviations, the side of a solid block. Bolder strokes hardly change it."""
    shape: Floats
    area: float
    edge: float


def register(cells: Ink, options: Ink, *, same_canvas: bool) -> Registration:
    """Compare two stacks of pictures. The result does not depend on their order.

    Pictures that were drawn on the same canvas can be out by only a little: a figure further off has moved.
    """
    side = cells.shape[-1]
    known = [figure for cell in cells if (figure := _figure(cell))]
    offered = [figure for option in options if (figure := _figure(option))]
    pairs = [
        (which_cell, which_option, *vote)
        for which_cell, cell in enumerate(known)
        for which_option, option in enumerate(offered)
        if (vote := _vote(cell, option, side, leeway=0.04 if same_canvas else 0.16))
    ]
    if not pairs:
        return Registration()
    votes = np.array(sorted(pairs, key=lambda pair: pair[2:]))
    moves = votes[:, 2:5]
    agree = np.abs(moves[:, None] - moves).max(axis=2) < _SAME_PLACE
    support = np.array([min(len(set(votes[row, 0])), len(set(votes[row, 1]))) for row in agree])
    distance = np.abs(moves).max(axis=1)
    # A figure that grows from cell to cell also looks like a change of scale, so a large one needs more votes.
    weight = np.where(distance < _SLIGHT, 2.5 * support, np.where(support > 1, support, 0))
    best = int(np.argmax(weight - distance))
    if not weight[best]:
        return Registration()
    log_scale, across, down, bolder = np.median(votes[agree[best], 2:], axis=0)
    return Registration(float(np.exp(log_scale)), (float(across * side), float(down * side)), float(bolder))


def embolden(pictures: Ink, pixels: float) -> Ink:
    """Move every edge outward, by part of a pixel if need be."""
    whole, part = divmod(round(pixels * 4), 4)
    pictures = spread(pictures, whole)
    if not part:
        return pictures
    return np.asarray(pictures + (spread(pictures) - pictures) // 4 * part, dtype=np.uint8)


def _vote(cell: _Figure, option: _Figure, side: int, leeway: float) -> tuple[float, ...] | None:
    if cell.shape @ option.shape < _SAME_SHAPE:
        return None
    wider, taller = option.size / cell.size
    scale = (wider * taller) ** 0.5
    across, down = (option.centre - scale * cell.centre) / side
    if abs(wider - taller) > 0.06 * scale or max(abs(across), abs(down)) > leeway or not 0.5 < scale < 2:
        return None
    bolder = (option.area / scale**2 - cell.area) / cell.edge
    # Beyond this, the two differ in their fill.
    return (float(np.log(scale)), across, down, bolder) if abs(bolder) < side / 64 else None


def _figure(picture: Ink) -> _Figure | None:
    """Measure what a picture holds, unless that is tiny or is cut off by the edge, as a pattern is."""
    ink = picture.max(axis=0)
    side = len(ink)
    box = bounds(ink > ink.max() // 3)
    if box is None or min(box) == 0 or max(box) == side or min(box[2] - box[0], box[3] - box[1]) < side / 16:
        return None
    figure = Image.fromarray(ink).resize((_THUMBNAIL, _THUMBNAIL), Image.Resampling.BILINEAR, box)
    shape = np.asarray(figure, dtype=np.float64).ravel()
    places = np.arange(side) - (side - 1) / 2
    profiles = np.array([ink.sum(axis=0, dtype=np.uint32), ink.sum(axis=1, dtype=np.uint32)])
    total = float(profiles[0].sum())
    centre = profiles @ places / total
    size = np.sqrt(12 * (profiles @ places**2 / total - centre**2))
    edge = float((spread(ink) - ink).sum(dtype=np.uint32))
    return _Figure(centre, size, shape / np.linalg.norm(shape), total, edge)
