"""The separate parts of a figure, and how two parts are related."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from core.frames import Mask
from solver.vision.ink import Ink

Floats = NDArray[np.float64]
Grid = NDArray[np.bool_]
"""A row for each of one figure's parts, and a column for each of another's."""

_MOST_PARTS, _LEAST_AREA = 40, 7
_OTHER_TONE = 22
_ANGLES = 72
_RAYS = np.exp(2j * np.pi * np.arange(_ANGLES) / _ANGLES)[:, None] * np.linspace(0.02, 1, 24)
_TURNS = np.concatenate([np.arange(_ANGLES)[:, None] + way * np.arange(_ANGLES) for way in (1, -1)]) % _ANGLES
"""The order of a profile's directions at each angle, and then mirrored."""
TOUCHING = np.ones((3, 3))


@dataclass(frozen=True, eq=False)
class Part:
    box: tuple[slice, slice]
    marks: Mask
    """Within the box."""
    centre: complex
    size: float
    """The root mean square distance of its silhouette from the centre."""
    profile: Floats
    """How far the silhouette reaches in each direction, as a share of the mean."""
    squared_profile: Floats
    """The same, once its box is stretched to a square."""
    fill: Floats
    """The mean ink inside it in each channel, then the spread of that ink. NaN for a stroke, which has no inside."""

    @property
    def is_single(self) -> bool:
        """One solid shape, and so not several that touch, or a stroke."""
        return not np.isnan(self.fill[0]) and not enclosed(self.marks).any()

    @property
    def extent(self) -> Floats:
        return np.array(self.marks.shape, dtype=np.float64)


def enclosed(marks: Mask) -> NDArray[np.int32]:
    """A number for each space that the marks surround, and 0 elsewhere."""
    paper = np.ones(np.add(marks.shape, 2), dtype=np.bool_)
    paper[1:-1, 1:-1] = ~marks
    spaces, _ = ndimage.label(paper)
    return np.asarray(np.where(spaces == spaces[0, 0], 0, spaces)[1:-1, 1:-1])


def find_parts(ink: Ink, marks: Mask) -> list[Part]:
    """Connected marks, largest first."""
    labels, count = ndimage.label(marks, TOUCHING)
    boxes, areas = ndimage.find_objects(labels), np.bincount(labels.ravel(), minlength=count + 1)[1:]
    largest = [at for at in np.argsort(-areas, kind="stable")[:_MOST_PARTS] if areas[at] >= _LEAST_AREA]
    return [_part(ink[:, *boxes[at]], labels[boxes[at]], at + 1, boxes[at]) for at in largest]


def _part(ink: Ink, labels: NDArray[np.int32], label: int, box: tuple[slice, slice]) -> Part:
    own = labels == label
    silhouette = own | (enclosed(own) > 0)
    down, across = np.nonzero(silhouette)
    points = across + 1j * down
    centre, reach = points.mean(), np.abs(points - points.mean()).max() + 1
    height, width = own.shape
    rays = np.array([reach * _RAYS, 0.85 * (width * _RAYS.real + 1j * height * _RAYS.imag)])
    profile, squared = _profiles(silhouette, centre + rays)
    # Other parts that lie within this one are not its fill.
    inside = ndimage.minimum_filter(silhouette & (own | (labels == 0)), 7, mode="constant")
    tones = ink[:, inside].astype(np.float64)
    fill = np.append(tones.mean(axis=1), tones.std(axis=1).max()) if inside.sum() > 8 else np.full(len(ink) + 1, np.nan)
    place = complex(centre + box[1].start + 1j * box[0].start)
    return Part(box, own, place, float(points.std()), profile, squared, fill)


def _profiles(silhouette: Mask, rays: NDArray[np.complex128]) -> Floats:
    covered = ndimage.map_coordinates(
        silhouette.astype(np.float32), [rays.imag, rays.real], order=1, mode="grid-constant"
    )
    wedges = covered @ np.abs(_RAYS[0])
    reach = np.sqrt(ndimage.convolve1d(wedges, [1, 2, 1], mode="wrap")) + 1e-9
    return np.asarray(reach / reach.mean(axis=1, keepdims=True))


@dataclass(frozen=True)
class Kinship:
    """What each of one figure's parts has in common with each of another's."""

    shape: Grid
    """At any angle, either way round."""
    pose: Grid
    """The same shape at the same angle, though perhaps stretched."""
    size: Grid
    fill: Grid
    place: Grid

    @classmethod
    def of(cls, first: Sequence[Part], second: Sequence[Part]) -> "Kinship":
        """Neither may be empty."""

        def both(name: str) -> tuple[Floats, Floats]:
            one, other = (np.array([getattr(part, name) for part in parts]) for parts in (first, second))
            return one[:, None], other[None]

        (profiles, others), sizes, extents = both("profile"), both("size"), both("extent")
        products = profiles[:, 0, _TURNS] @ others[0].T
        squares = (profiles**2).sum(axis=2) + (others**2).sum(axis=2)
        upright, closest = np.sqrt(
            np.maximum(squares - 2 * np.array([products[:, 0], products.max(axis=1)]), 0) / _ANGLES
        )
        # Small parts are coarsely drawn, and a spiky profile changes more when it is slightly out.
        leeway = 0.012 + 0.12 / np.minimum(*sizes) + 0.16 * np.minimum(profiles.std(axis=2), others.std(axis=2))
        stretch = np.abs(np.diff(np.log(extents[0] / extents[1]), axis=2))[..., 0]
        squared = np.sqrt((np.subtract(*both("squared_profile")) ** 2).mean(axis=2))
        pose = (upright < leeway) | ((squared < 0.8 * leeway) & (stretch < 1.1))
        congruent = closest < leeway
        return cls(
            shape=congruent | pose,
            pose=pose,
            size=congruent & (np.abs(np.subtract(*sizes)) < 0.5 + 0.05 * np.maximum(*sizes)),
            fill=np.logical_not((np.abs(np.subtract(*both("fill"))) > _OTHER_TONE).any(axis=2)),
            place=np.abs(np.subtract(*both("centre"))) < 5,
        )


def pairs(related: Grid) -> int:
    """The most parts that can be paired off, one to one (Kuhn's augmenting paths)."""
    partners: dict[int, int] = {}

    def place(row: int, tried: set[int]) -> bool:
        for column in np.flatnonzero(related[row]).tolist():
            if column not in tried:
                tried.add(column)
                if column not in partners or place(partners[column], tried):
                    partners[column] = row
                    return True
        return False

    return sum(place(row, set()) for row in range(len(related)))


def only(ink: Ink, parts: Sequence[Part]) -> Ink:
    """These parts in full, and the rest of the picture faint."""
    shown = ink // 6
    for part in parts:
        shown[:, *part.box] = np.where(part.marks, ink[:, *part.box], shown[:, *part.box])
    return shown
