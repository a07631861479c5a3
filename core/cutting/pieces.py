"""A page's ink as connected pieces, and what each one's shape says about it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from core.cutting.layout import Point, Rect, area, encloses, extent, middle
from core.frames import Box, Mask, between, region

_FAINTEST = 22
_MOST_PIECES = 2500
_LETTER = 0.04
"""Of the page's longer side: the tallest that writing is taken to be."""


@dataclass(frozen=True, eq=False)
class Piece:
    box: Box
    mask: Mask
    page: NDArray[np.uint8]
    """The whole page's darkness."""

    @property
    def darkness(self) -> NDArray[np.uint8]:
        return self.page[region(self.box)]

    @cached_property
    def exact(self) -> Rect:
        return exact_bounds(self.page, self.box)

    @property
    def width(self) -> int:
        return self.box[2] - self.box[0]

    @property
    def height(self) -> int:
        return self.box[3] - self.box[1]

    @cached_property
    def middle(self) -> Point:
        return middle(self.box)

    @cached_property
    def spans(self) -> tuple[Mask, Mask]:
        """What lies between its first and last ink along each row, and along each column."""
        return between(self.mask), between(self.mask.T).T

    @cached_property
    def is_curly(self) -> bool:
        """Whether it has open bays, as most letters and digits have and most small figures do not."""
        across, down = self.spans
        bays = (across | down) & ~ndimage.binary_fill_holes(self.mask)
        return bool(bays.mean() > 0.13)

    @cached_property
    def is_emblem(self) -> bool:
        """Whether it is a solid lump, or broad and symmetrical, as most small figures are and few letters."""
        across, down = self.spans
        is_lump = self.width > 0.45 * self.height and self.mask.mean() > max(0.45, 0.98 * (across | down).mean())
        is_even = (self.mask & self.mask[:, ::-1]).sum() > 0.7 * self.mask.sum()
        is_broad = self.width > (0.55 if self.height > 24 else 0.95) * self.height
        return bool(max(self.mask.shape) > 9 and (is_lump or (is_even and is_broad)))


class Ink:
    def __init__(self, darkness: NDArray[np.uint8], noise: float) -> None:
        self.darkness = darkness
        self.page: Rect = (0, 0, darkness.shape[1], darkness.shape[0])
        self.longest = max(darkness.shape)
        self.letter_height = max(_LETTER * self.longest, 14)
        # The blur round a dark mark is left out, so that a label does not run into the frame beside it.
        marked = (darkness > _FAINTEST + 3 * noise) & (darkness > _strongest_near(darkness) // 3)
        labels, count = ndimage.label(marked, np.ones((3, 3)))
        sizes = np.bincount(labels[marked], minlength=count + 1)
        kept = np.argsort(-sizes, kind="stable")[:_MOST_PIECES]
        kept = kept[sizes[kept] > max(3, (self.longest / 330) ** 2)]
        numbers = np.zeros(count + 1, np.int16)
        numbers[kept] = np.arange(1, len(kept) + 1)
        labels = numbers[labels]
        self.mask: Mask = labels > 0
        self.pieces = [
            Piece(
                (columns.start, rows.start, columns.stop, rows.stop),
                labels[rows, columns] == at,
                darkness,
            )
            for at, (rows, columns) in enumerate(ndimage.find_objects(labels), 1)
        ]

    def within(self, box: Rect) -> list[Piece]:
        return [piece for piece in self.pieces if encloses(box, piece.box)]

    def is_small(self, piece: Piece) -> bool:
        return piece.height <= self.letter_height

    def share(self, box: Rect) -> float:
        """How much of a box is inked."""
        inside = self.mask[region(whole(box))]
        return np.count_nonzero(inside) / max(inside.size, 1)

    def is_furniture(self, piece: Piece) -> bool:
        """A rule across the page, or the dark edge that a scanner leaves."""
        short, long = sorted(extent(piece.box))
        at_edge = min(*piece.box[:2], *np.subtract(self.page[2:], piece.box[2:])) <= 2
        is_sliver = long > 16 * short or (at_edge and long > 8 * short and piece.mask.mean() > 0.45)
        return bool(is_sliver and long > 0.3 * self.longest)

    @cached_property
    def clearings(self) -> list[Box]:
        """The bounds of each sizeable patch of paper that ink closes in, where the patch nearly fills them."""
        labels, _ = ndimage.label(~self.mask)
        found = []
        for at, (rows, columns) in enumerate(ndimage.find_objects(labels), 1):
            box = columns.start, rows.start, columns.stop, rows.stop
            is_sizeable = 0.03 * self.longest < min(extent(box)) and area(box) < 0.2 * area(self.page)
            if is_sizeable and (labels[rows, columns] == at).mean() > 0.72:
                found.append(box)
        return found


def outermost(pieces: list[Piece]) -> list[Piece]:
    """Those that lie within no other's bounds."""
    if not pieces:
        return []
    left, top, right, bottom = np.array([piece.box for piece in pieces], dtype=np.int16).T[:, :, None]
    inside = (left >= left.T) & (top >= top.T) & (right <= right.T) & (bottom <= bottom.T)
    return [piece for piece, is_inside in zip(pieces, (inside & ~inside.T).any(axis=1), strict=True) if not is_inside]


def exact_bounds(darkness: NDArray[np.uint8], box: Box, how: Callable[..., Any] = np.max) -> Rect:
    """Bounds to a fraction of a pixel, from how dark the pixels along them are. `how` sums up a row or a column."""
    left, top, right, bottom = box
    if min(left, top, right - left - 2, bottom - top - 2, darkness.shape[1] - right, len(darkness) - bottom) < 1:
        return box
    near = darkness[top - 1 : bottom + 1, left - 1 : right + 1]
    across, down = how(near, axis=0).astype(float), how(near, axis=1).astype(float)
    slack = [1 - (side[0] + side[1]) / max(side[:4].max(), 1) for side in (across, down, across[::-1], down[::-1])]
    return left + float(slack[0]), top + float(slack[1]), right - float(slack[2]), bottom - float(slack[3])


def whole(box: Rect) -> Box:
    return round(box[0]), round(box[1]), round(box[2]), round(box[3])


def _strongest_near(values: NDArray[np.uint8]) -> NDArray[np.uint8]:
    padded = np.pad(values, 1)
    tall = np.maximum(np.maximum(padded[:-2], padded[2:]), padded[1:-1])
    return np.asarray(np.maximum(np.maximum(tall[:, :-2], tall[:, 2:]), tall[:, 1:-1]))
