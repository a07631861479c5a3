"""Fitting even rows and columns to figures that have no frames."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from core.cutting.layout import Point, Rect, area, hull, middle
from core.cutting.pieces import Piece

_CLOSE = 0.02
"""Of the pitch: how near a cell's middle a figure must stand to count as centred."""


@dataclass(frozen=True)
class Axis:
    count: int
    first: float
    """The middle of the first cell."""
    pitch: float
    """For a single cell, the room that its figures take."""

    def at(self, index: int) -> float:
        return self.first + index * self.pitch

    def index(self, place: float) -> int:
        return min(max(round((place - self.first) / self.pitch), 0), self.count - 1)


@dataclass(frozen=True)
class Lattice:
    across: Axis
    down: Axis
    figures: list[Rect | None]
    """The bounds of what each cell holds, row by row."""
    centred: float
    """The share of figures that stand in the middle of their cells."""

    @property
    def middles(self) -> list[Point]:
        columns, rows = range(self.across.count), range(self.down.count)
        return [(self.across.at(column), self.down.at(row)) for row in rows for column in columns]

    @property
    def side(self) -> float:
        """Of the largest square that every cell has room for."""
        return min(axis.pitch for axis in (self.across, self.down) if axis.count > 1)

    @property
    def distortion(self) -> float:
        """How far its cells are from square, as a logarithm. A single row may be as flat as it likes."""
        ratio = float(np.log(self.across.pitch / self.down.pitch))
        return max(0, ratio if self.down.count > 1 else 0, -ratio if self.across.count > 1 else 0)


def divisions(pieces: list[Piece], axis: int, counts: Sequence[int]) -> list[Axis]:
    """For each count that allows it, the even cuts that keep farthest from all ink."""
    starts, ends = np.array([(piece.box[axis], piece.box[axis + 2]) for piece in pieces]).T
    low, length = int(starts.min()), int(ends.max() - starts.min())
    places = np.arange(low, low + length + 1)[:, None]
    clearance = np.maximum(starts - places, places - ends).min(axis=1)
    found = []
    for count in counts:
        if count == 1:
            found.append(Axis(1, low + length / 2, length))
            continue
        # The first and last figures may each be wide or narrow, which moves the middles of the end cells.
        first, last = np.meshgrid(*[np.linspace(0.04, 0.56, 14) * length / count] * 2)
        pitch = (length - first - last) / (count - 1)
        cuts = first[..., None] + pitch[..., None] * (np.arange(count - 1) + 0.5)
        room = clearance[cuts.astype(int)].min(axis=-1)
        fit = np.where(room > 0, room - 0.05 * np.abs(first - last), -np.inf)
        if fit.max() > -np.inf and pitch.flat[best := int(fit.argmax())] > 20:
            found.append(Axis(count, low + float(first.flat[best]), float(pitch.flat[best])))
    return found


def fit(pieces: list[Piece], across: Axis, down: Axis, hints: Sequence[Sequence[Axis]] = ((), ())) -> Lattice | None:
    """Settle rough axes on their figures. `hints` are what frames suggest for each axis, and win unless far worse."""
    held = defaultdict(list)
    for piece in pieces:
        held[across.index(piece.middle[0]), down.index(piece.middle[1])].append(piece.exact)
    if len({column for column, _ in held}) < across.count or len({row for _, row in held}) < down.count:
        return None
    bounds = {cell: hull(list(boxes)) for cell, boxes in held.items()}
    # A figure with a satellite is centred by its largest part, and a group by its bounds.
    middles = np.array([(middle(bounds[cell]), middle(max(boxes, key=area))) for cell, boxes in held.items()])
    cells, edges = np.array(list(held)), np.array(list(bounds.values()))
    (across, level), (down, upright) = (
        _settle(rough, cells[:, axis], middles[:, :, axis], edges[:, axis::2], hints[axis])
        for axis, rough in enumerate((across, down))
    )
    figures = [bounds.get((column, row)) for row in range(down.count) for column in range(across.count)]
    return Lattice(across, down, figures, (level + upright) / 2)


def _settle(
    rough: Axis, index: np.ndarray, middles: np.ndarray, edges: np.ndarray, hints: Sequence[Axis]
) -> tuple[Axis, float]:
    """The axis that centres most figures and cuts none, with the share that it centres."""
    tolerance = 1 + _CLOSE * rough.pitch
    if rough.count == 1:
        near = np.abs(middles[:, 0, None, None] - middles).min(axis=2) < tolerance
        best = near[near.sum(axis=1).argmax()]
        first = float(np.median(middles[best, 0])) if best.mean() > 0.4 else rough.first
        return Axis(1, first, rough.pitch), float(best.mean())
    pairs = np.array([pair for pair in combinations(range(len(index)), 2) if index[pair[0]] != index[pair[1]]]).T
    pitches = ((middles[pairs[1]] - middles[pairs[0]]) / (index[pairs[1]] - index[pairs[0]])[:, None]).ravel()
    firsts = middles[pairs[0]].ravel() - np.repeat(index[pairs[0]], 2) * pitches
    firsts = np.concatenate([[axis.first for axis in (*hints, rough)], firsts])[:, None]
    pitches = np.concatenate([[axis.pitch for axis in (*hints, rough)], pitches])[:, None]
    expected = firsts + pitches * index
    misses = np.abs(expected[:, :, None] - middles)
    shares = (misses.min(axis=2) < tolerance).mean(axis=1)
    fits = (np.abs(expected[:, :, None] - edges).max(axis=2) < pitches / 2 + 2).all(axis=1)
    merit = shares - 0.01 * np.minimum(misses[:, :, 0], tolerance).mean(axis=1) / tolerance
    if hints:
        merit[: len(hints)] += (0.6, 0.2)[: len(hints)]
        lasts = (firsts + pitches * (rough.count - 1)).ravel()
        merit[np.abs(lasts[:, None] - lasts[: len(hints)]).min(axis=1) > (rough.count - 0.8) * tolerance] -= 0.9
    best = int(np.where(fits, merit, -1).argmax()) if fits.any() else len(hints)
    pitch, first = pitches[best, 0], firsts[best, 0]
    # Any one measurement is a little out, and the figures that agree with it are many.
    agreeing = misses[best].min(axis=1) < 0.75 * tolerance
    if agreeing.mean() > 0.6 and len(set(index[agreeing])) == rough.count:
        nearest = middles[np.arange(len(index)), misses[best].argmin(axis=1)]
        pitch, first = np.polyfit(index[agreeing], nearest[agreeing], 1)
    axis = Axis(rough.count, float(first), float(pitch))
    return axis, max(float(shares[best]), 0.8 if best < len(hints) else 0)
