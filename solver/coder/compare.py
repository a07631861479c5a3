"""Whether one figure is another: as it stands, in outline, turned or resized."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from solver.coder.figure import FULL, INSIDE, SIDE, Figure, Points
from solver.vision.ink import Ink, shift, similarity, subtract

NEAR = 1.5
"""Pixels. Outlines this close are the same line."""
STRAY = 0.03
"""The share of an outline that may lie elsewhere in figures that count as the same."""
ROUGHEST = 0.22
"""The largest flaw that resampling or rough printing leaves between pictures of one figure."""
_SLIP = 0.06 * SIDE
"""How far a copy may lie from its original's place."""
_ANGLES = np.radians(np.arange(0, 360, 3))
_SCALES = np.exp(np.concatenate([sign * np.arange(0.24, 1.5, 0.03) for sign in (1, -1)]))
_PROBES = 32


@dataclass(frozen=True)
class Likeness:
    flaw: float
    """The worst patch of difference, from 0 to 1, forgiving a pixel. A small part counts as much as a large one."""
    similarity: float
    """Σmin ÷ Σmax, forgiving nothing."""


def likeness(first: Figure, second: Figure) -> Likeness:
    """In place, or after a slight shift if that is better."""
    less, more = sorted((first.amount.sum(), second.amount.sum()))
    if less < 0.6 * more - 10 * FULL:
        return Likeness(1, 0)
    slip = first.centre - second.centre
    offset = round(slip.imag), round(slip.real)
    placings = [second, Figure(shift(second.ink, offset))] if any(offset) and abs(slip) < _SLIP else [second]
    found = (Likeness(_flaw(first, each), similarity(first.ink, each.ink)) for each in placings)
    return min(found, key=lambda each: each.flaw)


def _flaw(first: Figure, second: Figure) -> float:
    beyond = [
        np.maximum(subtract(one.ink, other.most), subtract(other.least, one.ink))
        for one, other in ((first, second), (second, first))
    ]
    return float(ndimage.uniform_filter(np.maximum(*beyond).max(axis=0), 5)[INSIDE].max()) / FULL


def strays(figure: Figure, other: Figure) -> Points:
    """The points of a figure's outline that the other lacks."""
    return figure.outline[other.distance(figure.outline) > NEAR]


def stray_share(figure: Figure, other: Figure) -> float:
    return len(strays(figure, other)) / max(len(figure.outline), 1)


@dataclass(frozen=True)
class Move:
    """z ↦ factor · (z − origin) + target, after mirroring left to right about the origin if `mirrored`."""

    factor: complex
    mirrored: bool
    origin: complex
    target: complex
    fit: float
    """The share of the outlines that it explains."""

    def __call__(self, ink: Ink) -> Ink:
        down, across = np.indices(ink.shape[1:])
        places = np.asarray(across + 1j * down, dtype=np.complex64)
        source = _mirror((places - self.target) / self.factor, self.mirrored) + self.origin
        return np.array([ndimage.map_coordinates(band, [source.imag, source.real], order=1) for band in ink])

    def __str__(self) -> str:
        degrees = round(float(np.angle(self.factor, deg=True)))
        if self.mirrored:
            return {0: "mirrored left to right", 180: "mirrored top to bottom"}.get(abs(degrees), "mirrored and turned")
        if degrees:
            return f"turned {abs(degrees)}°" + (
                "" if abs(degrees) == 180 else " clockwise" if degrees > 0 else " anticlockwise"
            )
        return f"at {abs(self.factor):.0%} of its size"


def _mirror(points: Points, mirrored: bool) -> Points:
    return -points.conj() if mirrored else points


def _search(
    source: Figure,
    result: Figure,
    points: tuple[Points, Points],
    pivots: tuple[complex, complex],
    factors: Points,
    mirrored: bool,
) -> Move:
    """The factor that best lays the first points on the result's edges and, undone, the second on the source's."""
    origin, target = pivots

    def misses(tried: Points, step: int) -> NDArray[np.float32]:
        forth, back = (each[:: max(len(each) // _PROBES, 1) if step else 1] for each in points)
        there = result.distance(tried[:, None] * _mirror(forth - origin, mirrored) + target)
        home = source.distance(_mirror((back - target) / tried[:, None], mirrored) + origin)
        # Enlarging a figure enlarges its errors too.
        scale = np.abs(tried)[:, None]
        return np.concatenate([there / np.maximum(scale, 1), home * np.minimum(scale, 1)], axis=1)

    factors = factors.astype(np.complex64)
    best = factors[[np.argmin(np.minimum(misses(factors, 1), 4).mean(axis=1).round(2))]]
    return Move(complex(best[0]), mirrored, origin, target, float((misses(best, 0) <= NEAR).mean()))


def _best_turn(source: Figure, result: Figure, points: tuple[Points, Points], pivots: tuple[complex, complex]) -> Move:
    # Right angles come first, so that they win ties.
    angles = _ANGLES[np.argsort(np.arange(len(_ANGLES)) % 30 != 0, kind="stable")]
    moves = [_search(source, result, points, pivots, np.exp(1j * angles), mirrored) for mirrored in (False, True)]
    return max(moves, key=lambda move: move.fit)


def same_amount(first: Figure, second: Figure) -> bool:
    return bool((np.abs(first.amount - second.amount) <= 0.15 * max(first.amount.max(), second.amount.max())).all())


def whole_turn(source: Figure, result: Figure) -> Move | None:
    """The rotation or reflection that makes one figure from another, fills and all."""
    if source.is_blank or result.is_blank or not same_amount(source, result):
        return None
    if not len(source.outline) or not len(result.outline) or abs(source.outline.std() - result.outline.std()) > 4:
        return None
    move = _best_turn(source, result, (source.outline, result.outline), (source.centre, result.centre))
    if move.fit < 1 - STRAY / 2 or (not move.mirrored and abs(np.angle(move.factor, deg=True)) < 7):
        return None
    return move if likeness(Figure(move(source.ink)), result).flaw <= ROUGHEST else None


def partial_move(source: Figure, result: Figure, *, resizing: bool) -> Move | None:
    """One turn, or one change of scale, that explains all that differs. It finds parts that touch other parts."""
    gone, new = strays(source, result), strays(result, source)
    if min(len(gone), len(new)) < 6:
        return None
    middle = complex(SIDE - 1, SIDE - 1) / 2
    pivots = [(middle, middle), (complex(gone.mean()), complex(new.mean())), (source.centre, result.centre)]
    moves = [
        _search(source, result, (gone, new), pivot, _SCALES, False)
        if resizing
        else _best_turn(source, result, (gone, new), pivot)
        for pivot in pivots
    ]
    best = max(moves, key=lambda move: move.fit)
    return best if best.fit >= 1 - STRAY else None
