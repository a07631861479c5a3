"""Finding the piece that is cut out of a continuous pattern."""

from dataclasses import dataclass

import numpy as np

from core.frames import Box, Mask, bounds, region

_SHARES = (0.025, 0.3)
"""Of the picture: the least and the most that a hole takes up."""


@dataclass(frozen=True)
class Hole:
    box: Box
    outline: int

    @property
    def _clearance(self) -> int:
        return self.outline + max(3, (self.box[2] - self.box[0]) // 12)

    def is_passed_by(self, figures: Mask) -> bool:
        """Whether anything is drawn to its right or below it."""
        left, top, right, bottom = self.box
        return bool(figures[top:, right + self._clearance :].any() or figures[bottom + self._clearance :, left:].any())

    def interrupts(self, figures: Mask) -> bool:
        """Whether lines run into it, and it is not simply the last tile in the corner."""
        left, top, right, bottom = self.box
        if right + self._clearance > figures.shape[1] or bottom + self._clearance > len(figures):
            return False
        gap = self.outline + 2
        return bool(figures[top - gap, left:right].any() or figures[top:bottom, left - gap].any())

    def patches(self, width: float, height: float, *, framed: bool) -> list[Box]:
        """The pieces diagonal to, above and left of the hole, each the shape of an option of this width and height.

        An option with a frame shows what lies inside the outline, and one without shows what lies under it too.
        """
        inset = self.outline if framed else 0
        left, top = self.box[0] - self.outline, self.box[1] - self.outline
        down = self.box[3] - self.box[1] + 2 * (self.outline - inset)
        # The gaps in a pattern widen a hole that has no outline. Options at the pattern's scale know better.
        if abs(down - height) <= (3 if self.outline else 0.3 * down):
            top += (down - round(height)) // 2
            left += 0 if self.outline else (self.box[2] - left - round(width)) // 2
            down = round(height)
        across = round(down * width / height)
        back, up = across + 2 * inset, down + 2 * inset
        corners = [(left + inset - x, top + inset - y) for x, y in ((back, up), (0, up), (back, 0))]
        return [(x, y, x + across, y + down) for x, y in corners]


def find_hole(ink: Mask, width: float, height: float) -> Hole | None:
    """The empty place that is shaped like an option of this width and height, at whatever scale."""
    return _enclosed(ink, width, height) or _open(ink, width, height)


def _could_be_hole(box: Box, ink: Mask) -> bool:
    """It lies low in the pattern, with room for the patches above it and to its left."""
    left, top, right, bottom = box
    share = (right - left) * (bottom - top) / ink.size
    has_room = left > 0.6 * (right - left) and top > 0.6 * (bottom - top)
    return _SHARES[0] < share < _SHARES[1] and has_room and top + bottom > 1.1 * len(ink)


def _enclosed(ink: Mask, width: float, height: float) -> Hole | None:
    from scipy import ndimage  # Slow to import, and most matrices never need it.

    labels, _ = ndimage.label(~ink)
    areas = np.bincount(labels.ravel())
    found = []
    for label, (rows, columns) in enumerate(ndimage.find_objects(labels), 1):
        box = columns.start, rows.start, columns.stop, rows.stop
        across, down = box[2] - box[0], box[3] - box[1]
        if _could_be_hole(box, ink) and areas[label] > 0.75 * across * down:
            misshapen = abs(np.log(across / down * height / width))
            if misshapen < 0.45:
                found.append((np.log(areas[label]) - 2 * misshapen, box))
    if not found:
        return None
    box = max(found)[1]
    if (trimmed := _without_inlets(box, ink))[:2] != box[:2]:
        return Hole(trimmed, 0)
    # The pattern touches the outline here and there, so the outline is the thinnest that the ink gets.
    above = ink[box[1] - 1 :: -1, box[0] : (box[0] + box[2]) // 2]
    thickness = (~above).argmax(axis=0)
    thinnest = int(thickness[thickness > 0].min(initial=(box[3] - box[1]) // 12))
    return Hole(box, thinnest)


def _without_inlets(box: Box, ink: Mask) -> Box:
    """With no outline, a hole's white runs on between the lines that meet it."""
    inside = ink[region(box)]
    height, width = inside.shape
    rows = np.flatnonzero(~inside[:, width // 4 : width // 2].any(axis=1))
    columns = np.flatnonzero(~inside[height // 4 : 3 * height // 4].any(axis=0))
    if not (rows.size and columns.size):
        return box
    return box[0] + int(columns[0]), box[1] + int(rows[0]), box[0] + int(columns[-1]) + 1, box[1] + int(rows[-1]) + 1


def _open(ink: Mask, width: float, height: float) -> Hole | None:
    """With no outline, the hole is the largest empty box of the options' shape, if the pattern has just one."""
    drawn = bounds(ink)
    if drawn is None:
        return None
    inside = ink[region(drawn)]
    sums = np.pad(inside.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32), ((1, 0), (1, 0)))

    def empty(across: int) -> Mask:
        down = max(1, round(across * height / width))
        inked = sums[down:, across:] - sums[:-down, across:] - sums[down:, :-across] + sums[:-down, :-across]
        return np.asarray(inked == 0)

    fits, too_wide = 1, inside.shape[1]
    while too_wide - fits > 1:
        middle = (fits + too_wide) // 2
        fits, too_wide = (middle, too_wide) if empty(middle).any() else (fits, middle)
    places = bounds(empty(fits))
    if places is None or max(places[2] - places[0], places[3] - places[1]) > fits / 3:
        return None
    x, y = drawn[0] + (places[0] + places[2] - 1) // 2, drawn[1] + (places[1] + places[3] - 1) // 2
    box = x, y, x + fits, y + max(1, round(fits * height / width))
    # An empty corner is the blank of a grid whose figures run together.
    in_corner = places[2] + fits > inside.shape[1] and places[3] + fits * height / width > len(inside) - 1
    return Hole(box, 0) if _could_be_hole(box, ink) and not in_corner else None
