"""What the model notices about each picture. An attribute is a vector, in units of a just noticeable difference."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft, ndimage

from solver.asti.rules import ROTATION
from solver.extended.figures import SIDE, Figure, Floats, Part, polar
from solver.extended.mechanisms import NUMBER, PARTS, SCALING, SHADE
from solver.extended.moves import AXIS_TURNS, MAP_MOVES, RING_TURNS, Move
from solver.extended.views import View
from solver.vision.ink import spread

_PICTURE = "picture"
_COARSE = 24
_BLUR = 2.2
_EDGE = 48
"""Of 255. A step in ink that makes a line."""


@dataclass(frozen=True, eq=False)
class Attribute:
    name: str
    view: View
    values: Floats
    """One entry for each cell, then for each option."""
    unit: float
    """The just noticeable difference, by which the values have been divided. A set is left as ones and zeros."""
    needs: frozenset[str]
    moves: Mapping[str, Move] = field(default_factory=dict)
    """What each rotation, reflection or shift does to the values."""
    is_set: bool = False
    is_amount: bool = False
    """Whether two values can add up to a third."""

    @property
    def is_pictorial(self) -> bool:
        return self.is_set or self.name == _PICTURE

    @property
    def weight(self) -> float:
        """A rule that gives every pixel says more than one that gives a measurement, and a part less than the whole."""
        return (3 if self.is_pictorial else 1) * (1 if self.view.is_whole else 0.7)


def describe(views: Sequence[View], known: int) -> list[Attribute]:
    """The attributes of every view, but for those in which no two pictures differ."""
    found = (attribute for view in views for attribute in _Describer(view, known).attributes())
    return [attribute for attribute in found if np.square(np.ptp(attribute.values, axis=0)).sum() > 1]


class _Describer:
    def __init__(self, view: View, known: int) -> None:
        self._view, self._figures, self._known = view, view.figures, known
        self._stack = np.array([figure.picture for figure in view.figures])
        self._ink = _coarse(self._stack / np.float32(255))

    def attributes(self) -> Iterator[Attribute]:
        yield self._set("set of marks", [figure.marks for figure in self._figures])
        yield self._relative(_PICTURE, self._ink, 0.08, moves=MAP_MOVES, is_amount=True)
        if self._view.has_figures:
            yield from self._of_the_layout()
            yield from self._of_the_largest_parts()
        if self._view.is_whole:
            yield from self._of_the_detail()

    def _of_the_layout(self) -> Iterator[Attribute]:
        solid = _coarse(np.array([figure.silhouette for figure in self._figures], np.float32))
        yield self._relative("silhouette", solid, 0.06, moves=MAP_MOVES)
        yield self._relative("amount of ink", self._ink.sum(axis=(2, 3)), 0.03, SHADE, is_amount=True)
        yield self._absolute("number of parts", [one.count for one in self._figures], 0.15, NUMBER, is_amount=True)
        reach = np.array([_reach(figure) for figure in self._figures])
        yield self._absolute("position", reach[:, :2] - reach[:, 2:], 3)
        yield self._absolute("extent", reach[:, :2] + reach[:, 2:], 2, SCALING)
        planes, middle = self._ink.mean(axis=1), complex(_COARSE - 1, _COARSE - 1) / 2
        rings = [polar(plane, middle, 0.6 * _COARSE) for plane in planes]
        yield self._relative("arrangement round the centre", rings, 0.1, ROTATION, moves=RING_TURNS)
        squares = [polar(plane, middle, 0.5 * _COARSE, square=True) for plane in planes]
        yield self._relative("arrangement round the edge", squares, 0.12, ROTATION, moves=RING_TURNS)

    def _of_the_largest_parts(self) -> Iterator[Attribute]:
        channels = self._stack.shape[1]
        yield self._absolute("size", self._parts(lambda part: np.log(part.area + 20) / 2), 0.03, SCALING)
        yield self._absolute("span", self._parts(lambda part: np.log(part.radius + 2)), 0.04, SCALING)
        yield self._absolute("shape", self._parts(lambda part: part.shape), 0.06, SCALING)
        yield self._absolute("outline", self._parts(lambda part: part.outline), 1.2, SCALING, moves=RING_TURNS)
        yield self._absolute("orientation", self._parts(lambda part: part.axis), 0.12, ROTATION, moves=AXIS_TURNS)
        yield self._absolute("fill", self._parts(lambda part: part.fill), 8 * channels**0.5, SHADE)
        yield self._absolute("tone", self._parts(lambda part: part.tone), 12 * channels**0.5, SHADE)

    def _of_the_detail(self) -> Iterator[Attribute]:
        figures, stack, ink = self._figures, self._stack, self._ink
        yield self._relative("pattern", self._parts(lambda part: part.pattern), 0.1, SCALING, moves=RING_TURNS)
        yield self._absolute("ratio of numbers", [np.log(one.count or 0.5) for one in figures], 0.04, NUMBER)
        yield self._absolute("number of marks", [one.strokes for one in figures], 0.2, NUMBER, is_amount=True)
        yield self._absolute("number of spaces", [one.holes for one in figures], 0.3, NUMBER, is_amount=True)
        yield self._absolute("line weight", [np.log(one.thickness) for one in figures], 0.06, SHADE)
        steps = (spread(stack) - stack).max(axis=1)
        yield self._set("set of lines", steps > _EDGE)
        yield self._relative("line drawing", _coarse(spread(steps) / np.float32(255)), 0.1, moves=MAP_MOVES)
        yield self._relative("vertical profile", ink.sum(axis=3), 0.05)
        yield self._relative("horizontal profile", ink.sum(axis=2), 0.05)
        slopes = _slopes(stack.mean(axis=1, dtype=np.float32))
        yield self._relative("direction of lines", slopes, 0.05, ROTATION, is_amount=True)
        yield self._relative("texture", np.abs(fft.rfft2(ink.mean(axis=1), (2 * _COARSE,) * 2)), 0.05, SHADE)

    def _parts(self, measure: Callable[[Part], ArrayLike]) -> Floats:
        """The mean over each figure's largest parts. An empty picture measures 0."""
        means = [
            np.mean([np.asarray(measure(part)) for part in figure.leaders] or [np.zeros(())], axis=0)
            for figure in self._figures
        ]
        return np.array(np.broadcast_arrays(*means), np.float32)

    def _absolute(self, name: str, values: ArrayLike, unit: float, *needs: str, **kinds: Any) -> Attribute:
        scaled = np.asarray(values, np.float32) / np.float32(unit)
        return Attribute(name, self._view, scaled, unit, self._needs(needs), **kinds)

    def _relative(self, name: str, values: ArrayLike, share: float, *needs: str, **kinds: Any) -> Attribute:
        """What is noticeable is a share of the cells' usual magnitude, as in Weber's law."""
        usual = float(np.linalg.norm(np.asarray(values)[: self._known])) / self._known**0.5
        return self._absolute(name, values, share * usual + 0.01, *needs, **kinds)

    def _set(self, name: str, masks: ArrayLike) -> Attribute:
        members = np.asarray(masks, np.float32)
        unit = 0.02 * float(members[: self._known].sum()) / self._known + 5
        return Attribute(name, self._view, members, unit, self._needs(()), is_set=True)

    def _needs(self, needs: Sequence[str]) -> frozenset[str]:
        return frozenset(needs if self._view.is_whole else (*needs, PARTS))


def _coarse(maps: Floats) -> Floats:
    """Shrunk and blurred, so that a stroke that is slightly out still meets its twin."""
    centres = (np.arange(_COARSE) + 0.5) * SIDE / _COARSE - 0.5
    weights = np.exp(-0.5 * ((np.arange(SIDE) - centres[:, None]) / _BLUR) ** 2)
    weights = np.where(weights > 1e-4, weights / weights.sum(axis=1, keepdims=True), 0).astype(np.float32)
    return np.asarray(weights @ maps @ weights.T)


def _reach(figure: Figure) -> list[float]:
    """How far the figure reaches from the middle: right, down, left and up."""
    rows, columns = (np.flatnonzero(figure.silhouette.any(axis=axis)) - (SIDE - 1) / 2 for axis in (1, 0))
    return [columns[-1], rows[-1], -columns[0], -rows[0]] if figure.count else [0.0] * 4


def _slopes(planes: Floats) -> Floats:
    """How much edge runs in each of twelve directions."""
    down, across = np.gradient(ndimage.uniform_filter(planes, (1, 3, 3)), axis=(1, 2))
    bins = np.rint(np.arctan2(down, across) * (12 / np.pi)).astype(np.intp) % 12
    bins += 12 * np.arange(len(planes))[:, None, None]
    counts = np.bincount(bins.ravel(), np.hypot(down, across).ravel(), 12 * len(planes)).reshape(-1, 12)
    return np.asarray(2 * counts + np.roll(counts, 1, axis=1) + np.roll(counts, -1, axis=1), np.float32) / 1000
