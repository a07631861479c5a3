"""One picture as a set of separate parts, and what can be measured of a part."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from core.frames import Mask
from solver.vision.ink import Ink, shrink, spread

Floats = NDArray[np.floating[Any]]

SIDE = 96
ANGLES = 48
_RINGS = 10
_PALEST = 24
"""Of 255. Paler ink is not part of a figure."""
_SPECK = 6
"""In pixels. A smaller mark or hole is noise."""
_GAP = 3
"""In pixels. Half the widest gap in a dashed outline."""
_TOUCHING = np.ones((3, 3), bool)
_CIRCLE = np.exp(2j * np.pi * np.arange(ANGLES) / ANGLES)
_CIRCLES = np.outer((np.arange(2 * _RINGS) + 0.5) / (2 * _RINGS), _CIRCLE)
_SQUARES = _CIRCLES / np.maximum(abs(_CIRCLE.real), abs(_CIRCLE.imag))
_SMOOTHING = ndimage.convolve1d(np.eye(ANGLES, dtype=np.float32), [1 / 8, 1 / 4, 1 / 8], mode="wrap")


def marked(picture: Ink) -> Mask:
    """Strokes and fills, however pale, without the blur round them."""
    ink = picture.max(axis=0)
    most, least = spread(ink), shrink(ink)
    flat = (least > _PALEST) & (least > most // 2)
    return np.asarray((ink > _PALEST) & (ink > most // 2) | spread(flat.view(np.uint8)).view(bool))


def filled(mask: Mask) -> Mask:
    """The mask with all that it encloses."""
    page = np.ones(np.add(mask.shape, 2), bool)
    page[1:-1, 1:-1] = ~mask
    return np.asarray(ndimage.label(page)[0][1:-1, 1:-1] != 1)


def _closed(marks: Mask) -> Mask:
    """The silhouette, in which a dashed or dotted outline encloses as much as an unbroken one."""
    plain = filled(marks)
    thick = spread(plain.view(np.uint8), _GAP).view(bool)
    enclosed = filled(thick) & ~thick
    if np.count_nonzero(enclosed) < np.count_nonzero(marks):
        return plain
    return filled(plain | spread(enclosed.view(np.uint8), _GAP + 1).view(bool))


def pieces(mask: Mask) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """Each pixel's label, and the labels of the connected pieces, largest first."""
    labels = ndimage.label(mask, _TOUCHING)[0]
    areas = np.bincount(labels.ravel())[1:]
    return labels, 1 + np.argsort(-areas, kind="stable")[: np.count_nonzero(areas >= _SPECK)]


def polar(plane: NDArray[np.generic], centre: complex, radius: float, *, square: bool = False) -> Floats:
    """A plane sampled on rings about a point, so that rotating it is a roll. Shape: (rings, angles)."""
    points = centre + radius * (_SQUARES if square else _CIRCLES)
    fine = ndimage.map_coordinates(plane, [points.imag, points.real], np.float32, order=1, mode="grid-constant")
    return np.asarray((fine[::2] + fine[1::2]) @ _SMOOTHING)


class Part:
    """An outline with all that is inside it. A point is a complex number: across + down·i."""

    def __init__(self, picture: Ink, mask: Mask) -> None:
        self.mask = mask
        rows, columns = np.divmod(np.flatnonzero(mask), SIDE)
        box = np.s_[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
        self._body, self._ink = mask[box], picture[:, box[0], box[1]]
        self._points = columns + 1j * rows
        self.area = len(rows)
        self.centre = complex(self._points.mean())
        self._within = self.centre - complex(columns.min(), rows.min())
        self.radius = float(np.abs(self._points - self.centre).max()) + 0.5
        self._gyration = float(np.sqrt((np.abs(self._points - self.centre) ** 2).mean())) + 0.1

    @cached_property
    def outline(self) -> Floats:
        """Its silhouette, whatever its size and place."""
        return polar(self._body, self._within, 2 * self._gyration)

    @cached_property
    def pattern(self) -> Floats:
        """Its ink, whatever its size and place."""
        return polar(self._ink.max(axis=0) * self._body, self._within, 2 * self._gyration) / 255

    @cached_property
    def shape(self) -> Floats:
        """Its silhouette, however it is turned: the strength of each ring's first harmonics."""
        return np.asarray(np.abs(np.fft.rfft(self.outline)[:, :9]) / ANGLES, np.float32)

    @cached_property
    def axis(self) -> tuple[float, float]:
        """Twice the angle of its long axis, as a point on the unit circle. A part with no long axis has 0."""
        offsets = self._points - self.centre
        moment = complex((offsets**2).sum() / (np.abs(offsets) ** 2).sum())
        point = moment * abs(moment) / (abs(moment) ** 2 + 0.005)
        return point.real, point.imag

    @cached_property
    def depth(self) -> NDArray[np.int32]:
        return np.asarray(ndimage.distance_transform_cdt(np.pad(self._body, 1), "taxicab")[1:-1, 1:-1])

    @cached_property
    def fill(self) -> Floats:
        """Its usual ink in each channel, away from its outline."""
        inside = np.sort(self._ink[:, self.depth >= min(self.depth.max(), 6)], axis=1)
        return np.asarray(inside[:, inside.shape[1] // 2], np.float32)

    @cached_property
    def tone(self) -> Floats:
        """Its mean ink in each channel, well inside, which tells hatching from no fill."""
        return np.asarray(self._ink[:, self.depth > self.depth.max() // 3].mean(axis=1), np.float32)


class Figure:
    """What one picture holds."""

    def __init__(self, picture: Ink) -> None:
        self.picture = picture
        self.marks = marked(picture)

    @cached_property
    def silhouette(self) -> Mask:
        return _closed(self.marks)

    @cached_property
    def _pieces(self) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
        return pieces(self.silhouette)

    @property
    def count(self) -> int:
        return len(self._pieces[1])

    @cached_property
    def leaders(self) -> list[Part]:
        """The largest part and its equals, among which noise alone would choose."""
        return [part for part in self.parts if part.area > 0.85 * self.parts[0].area]

    @cached_property
    def parts(self) -> list[Part]:
        """Largest first. Past sixteen they are a texture, and the rest are left out."""
        labels, order = self._pieces
        return [Part(self.picture, labels == label) for label in order[:16]]

    @cached_property
    def strokes(self) -> int:
        """How many separate marks there are, nested ones too."""
        return len(pieces(self.marks)[1])

    @cached_property
    def holes(self) -> int:
        return len(pieces(self.silhouette & ~self.marks)[1])

    @cached_property
    def thickness(self) -> float:
        """The area of its marks for each pixel of their edges."""
        area = np.count_nonzero(self.marks)
        return float((area + 1) / (np.count_nonzero(spread(self.marks.view(np.uint8))) - area + 1))

    def only(self, parts: list[Part]) -> Ink:
        return np.asarray(self.picture * np.any([np.zeros_like(self.marks), *(part.mask for part in parts)], axis=0))

    @cached_property
    def inside(self) -> Ink:
        """What is drawn within the outlines, clear of them, as its contrast with the largest part's fill."""
        if not self.parts:
            return np.zeros_like(self.picture)
        rim = spread((~np.pad(self.silhouette, 2)).view(np.uint8), 2)[2:-2, 2:-2].view(bool)
        for ground in (np.zeros_like(self.parts[0].fill), self.parts[0].fill):
            contrast = np.abs(self.picture - ground[:, None, None]).astype(np.uint8) * self.silhouette
            labels = pieces(marked(contrast))[0]
            clear = np.bincount(labels[rim], minlength=labels.max() + 1) == 0
            clear[0] = False
            within = clear[labels]
            if np.count_nonzero(within) >= 2 * _SPECK:
                return np.asarray(self.picture * within if not ground.any() else contrast * within)
        return np.zeros_like(self.picture)
