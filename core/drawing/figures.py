"""Figures as symbols, so that what two of them share can be worked out exactly."""

import cmath
import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from core.drawing.shapes import ENDLESS, ROUNDISH, WAVY, Points, outline

SHADES = ("black", "striped", "dotted", "meshed", "grey")
"""The fills other than white."""
TONES = ("white", "grey", "black")
"""The fills that can be told apart in a small shape."""


class Part(NamedTuple):
    """One shape in a cell, which reaches from −1 to 1 each way."""

    shape: str
    size: float
    fill: str = "white"
    at: complex = 0
    turn: int = 0
    """Degrees clockwise, applied after any mirroring."""
    mirrored: bool = False
    tall: float = 1
    """Height as a multiple of width."""
    lobes: int = 5

    @property
    def points(self) -> Points:
        return _posed(self.shape, self.size, self.tall, self.turn, self.mirrored, self.lobes) + self.at

    @property
    def form(self) -> Hashable:
        """Equal for parts with one outline, wherever they are and whatever their grain."""
        if self.shape in WAVY:
            return self.shape, self.size, self.turn % 180
        if self.shape in ROUNDISH and self.tall == 1:
            return self.shape, self.size, self.lobes
        return self._corners

    @property
    def _corners(self) -> Hashable:
        return _snapped(self.shape, self.size, self.tall, self.turn, self.mirrored, self.lobes)

    @property
    def place(self) -> tuple[int, int]:
        return _snap(self.at.real), _snap(self.at.imag)

    @property
    def look(self) -> Hashable:
        return self.form, self.place, self.fill

    @property
    def kind(self) -> tuple[str, str]:
        """Parts of one kind count as repeats of one element."""
        return self.shape, self.fill

    @property
    def bulk(self) -> float:
        return self.size if self.shape in ENDLESS else self.size * math.sqrt(self.tall)

    @property
    def grain(self) -> Hashable:
        """How stripes slant, a wave first bends or a star's points lie: too slight a thing to judge by."""
        return self._corners, self.slant

    @property
    def slant(self) -> int:
        """The direction of any stripes, which turn with their part."""
        return (self.turn + (45 if self.mirrored else 135)) % 180 if self.fill == "striped" else 0

    def upright(self) -> "Part":
        return self._replace(turn=0)

    def moved(self, by: complex) -> "Part":
        return self._replace(at=self.at + by)

    def turned(self, degrees: int, mirror: bool = False) -> "Part":
        """Mirrored left to right if asked, and then turned about the middle of the cell."""
        at, turn = (-self.at.conjugate(), -self.turn) if mirror else (self.at, self.turn)
        return self._replace(at=at * heading(degrees), turn=(turn + degrees) % 360, mirrored=self.mirrored != mirror)


@dataclass(frozen=True)
class Figure:
    parts: tuple[Part, ...] = ()
    negative: bool = False

    @cached_property
    def look(self) -> Hashable:
        """Equal for figures that look the same, leaving aside their grain."""
        return frozenset(part.look for part in self.parts), self.negative

    @cached_property
    def exact_look(self) -> Hashable:
        return frozenset((part.look, part.grain) for part in self.parts), self.negative

    @cached_property
    def traits(self) -> frozenset[Hashable]:
        """What a glance takes in."""
        of_parts = (trait for part in self.parts for trait in (part.shape, part.fill, part.size, ("turn", part.turn)))
        return frozenset((*of_parts, ("count", len(self.parts)), ("negative", self.negative)))

    @cached_property
    def turnings(self) -> tuple["Figure", ...]:
        return tuple(self.turned(degrees, mirror) for mirror in (False, True) for degrees in range(0, 360, 45))

    def turned(self, degrees: int, mirror: bool = False) -> "Figure":
        return Figure(tuple(part.turned(degrees, mirror) for part in self.parts), self.negative)

    def inverted(self) -> "Figure":
        return Figure(self.parts, not self.negative)


WHITE, BLACK = Figure(), Figure(negative=True)


def figure(*parts: Part) -> Figure:
    """Parts that coincide are seen as one, so only one is kept."""
    return Figure(tuple({part.look: part for part in parts}.values()))


def heading(degrees: float) -> complex:
    """A unit step, clockwise from rightward."""
    return cmath.rect(1, math.radians(degrees))


def repeat(part: Part, count: int, step: complex) -> list[Part]:
    """A line of copies, centred where the part is."""
    return [part.moved(step * (index - (count - 1) / 2)) for index in range(count)]


def array(part: Part, rows: int, columns: int, gap: float) -> list[Part]:
    return [copy for first in repeat(part, rows, gap * 1j) for copy in repeat(first, columns, gap)]


def around(part: Part, count: int) -> list[Part]:
    """Copies turned evenly about the middle of the cell."""
    return [part.turned(360 * index // count) for index in range(count)]


def parts_of(figures: Iterable[Figure]) -> list[Part]:
    return [part for each in figures for part in each.parts]


def _snap(value: float) -> int:
    # The odd offset keeps round figures, which are common, away from the point where rounding could go either way.
    return math.floor(value * 200 + 0.4321)


@lru_cache(maxsize=8192)
def _posed(shape: str, size: float, tall: float, turn: int, mirrored: bool, lobes: int) -> Points:
    points = outline(shape, lobes)
    width = 1 if shape in ENDLESS else size
    return (points.real * (-width if mirrored else width) + 1j * points.imag * size * tall) * heading(turn)


@lru_cache(maxsize=8192)
def _snapped(shape: str, size: float, tall: float, turn: int, mirrored: bool, lobes: int) -> Hashable:
    points = _posed(shape, size, tall, turn, mirrored, lobes)
    return frozenset((_snap(point.real), _snap(point.imag)) for point in points.tolist())
