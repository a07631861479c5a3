"""A picture, and the views of it that the criteria ask about: its outlines, its parts and its enclosed spaces."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from core.frames import Mask
from solver.coder.parts import TOUCHING, Part, enclosed, find_parts
from solver.vision.ink import Ink, shrink, spread, subtract

SIDE, MARGIN, FULL = 128, 3, 255
INSIDE = np.s_[2 * MARGIN : -2 * MARGIN, 2 * MARGIN : -2 * MARGIN]
"""Clear of the margin, and of what cutting leaves at a picture's edge."""
MARK, DARK = 36, 170
"""Ink above the first is a mark, and above the second a dark one."""
_GRAIN = 2
"""Gaps of up to twice this many pixels belong to a texture or a broken line."""
_MANY = 7
_SPECK, _DASH, _MESH = 10, 36, 150
"""The length of a dot, and the areas of a dash and of a mesh's hole. Many of them are a style, and not parts."""
_POINTS = 400

Points = NDArray[np.complex64]
"""Across + down·i, in pixels."""


class Figure:
    def __init__(self, ink: Ink) -> None:
        self.ink = ink
        self.depth: Ink = ink.max(axis=0)
        self.marks: Mask = self.depth > MARK
        self.most, self.least = spread(ink), shrink(ink)
        """What a pixel could hold if the picture were a pixel out."""

    @cached_property
    def negative(self) -> "Figure":
        return Figure(~self.ink)

    @cached_property
    def is_blank(self) -> bool:
        return bool(np.count_nonzero(self.marks[INSIDE]) < 6)

    @property
    def is_on_black(self) -> bool:
        return bool(self.marks[0, 0])

    @cached_property
    def amount(self) -> NDArray[np.float64]:
        """The ink in each channel."""
        return np.asarray(self.ink.sum(axis=(1, 2), dtype=np.float64))

    @cached_property
    def centre(self) -> complex:
        """Of the ink, so it turns with the figure."""
        across, down = (self.depth.sum(axis=axis) @ np.arange(SIDE) for axis in (0, 1))
        return complex(across, down) / max(int(self.depth.sum()), 1)

    @cached_property
    def outline(self) -> Points:
        """Evenly chosen points on the lines, and on the borders of filled or textured areas."""
        levels = _closed(np.array([self._joined, (self.depth > DARK) | (self._joined & ~self.marks)]).view(np.uint8))
        down, across = np.nonzero((levels > shrink(levels)).any(axis=0))
        chosen = np.linspace(0, len(down) - 1, min(len(down), _POINTS)).astype(np.intp)
        return np.asarray(across[chosen] + 1j * down[chosen], dtype=np.complex64)

    def distance(self, points: Points) -> NDArray[np.float32]:
        """How far each point is from a change of tone."""
        down, across = ((axis + 1.5).clip(0, SIDE + 1).astype(np.int16) for axis in (points.imag, points.real))
        return self._distances.take(down * (SIDE + 2) + across)

    @cached_property
    def _distances(self) -> NDArray[np.float32]:
        edges = subtract(self.most, self.least).max(axis=0) > MARK
        inside = ndimage.distance_transform_edt(~edges) if edges.any() else np.full(edges.shape, SIDE)
        return np.pad(inside.astype(np.float32), 1, constant_values=SIDE)

    @cached_property
    def parts(self) -> list[Part]:
        return find_parts(self.ink, self._joined)

    @cached_property
    def components(self) -> int:
        """Parts, or enclosed spaces if there are more: figures that cross make one part, with many spaces."""
        sizes = np.bincount(enclosed(_closed(self._joined.view(np.uint8)) > 0).ravel())[1:]
        is_mesh = np.count_nonzero((sizes > 0) & (sizes < _MESH)) > _MANY
        return max(len(self.parts), int(np.count_nonzero(sizes > (_MESH if is_mesh else _MESH // 5))))

    @cached_property
    def _joined(self) -> Mask:
        """The marks, with dotted areas filled in and broken lines mended."""
        labels, count = ndimage.label(self.marks, TOUCHING)
        lengths = [max(side.stop - side.start for side in box) for box in ndimage.find_objects(labels)]
        is_speck = np.array([False, *(length <= _SPECK for length in lengths)])
        is_speck[1:] |= np.bincount(labels.ravel())[1:] <= _DASH
        if is_speck.sum() < _MANY:
            return self.marks
        specks = is_speck[labels]
        spaces = enclosed(self.marks & ~specks)
        homes = np.zeros(count + 1, dtype=np.intp)
        homes[labels[specks]] = spaces[specks]
        is_dotted = np.bincount(homes[is_speck], minlength=spaces.max() + 1) >= _MANY
        is_dotted[0] = False
        mended = _closed(self.marks.view(np.uint8)) & spread(specks.view(np.uint8), _GRAIN + 1)
        return np.asarray(self.marks | is_dotted[spaces] | (mended > 0))


def _closed(marks: Ink) -> Ink:
    margin = [(0, 0)] * (marks.ndim - 2) + [(_GRAIN, _GRAIN)] * 2
    return shrink(spread(np.pad(marks, margin), _GRAIN), _GRAIN)[..., _GRAIN:-_GRAIN, _GRAIN:-_GRAIN]
