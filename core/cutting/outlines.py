"""Telling which pieces are frames, tabs or ruled tables, and what they leave room for."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy import ndimage

from core.cutting.layout import Point, Rect, alike, area, around, extent, grown, middle
from core.cutting.pieces import Piece, exact_bounds
from core.frames import Box, Mask

Span = tuple[float, float]
_THICKEST = 0.08
"""Of a frame's shorter side."""
_BLUR = 1.0
"""Pixels beside a line that may still hold some of its ink."""


@dataclass(frozen=True, eq=False)
class Outline:
    """A piece whose edge is closed and boxy."""

    piece: Piece
    box: Box
    """Without any label or speck that touches it."""
    silhouette: Mask
    stroke: float
    """Infinite for a solid shape, and 0 for a pale tile."""

    @classmethod
    def of(cls, piece: Piece) -> "Outline | None":
        if min(piece.width, piece.height) < 24:
            return None
        across, down = piece.spans
        filled = across & down
        rows, columns = (_main_stretch(filled.sum(axis=axis)) for axis in (1, 0))
        silhouette, mask = filled[rows, columns], piece.mask[rows, columns]
        straightest = max(silhouette[:3].any(axis=0).mean(), silhouette[:, :3].any(axis=1).mean())
        if min(silhouette.shape) < 24 or silhouette.mean() < (0.8 if straightest > 0.6 else 0.88):
            return None
        depths = (_depth(side) for side in (mask, mask[::-1], mask.T, mask.T[::-1]))
        # A dark figure can lie against a side or two.
        thin = sorted(depth for depth in depths if depth <= max(3, _THICKEST * min(mask.shape)))
        if len(thin) > 1:
            stroke = thin[-1]
        else:
            stroke = 0 if np.median(piece.darkness[piece.mask]) < 70 and mask.mean() > 0.4 else np.inf
        x, y = piece.box[:2]
        return cls(piece, (x + columns.start, y + rows.start, x + columns.stop, y + rows.stop), silhouette, stroke)

    @property
    def exact(self) -> Rect:
        return exact_bounds(self.piece.page, self.box, partial(np.percentile, q=70))

    @property
    def is_rectangle(self) -> bool:
        return bool(self.silhouette[2:-2, 2:-2].mean() > 0.998)

    @property
    def body(self) -> Span:
        """Where its top and bottom run straight, from its left edge. A tab's shaped end lies beyond."""
        heights = self.silhouette.sum(axis=0)
        tallest = np.median(heights[heights >= heights.max() - 1])
        near, far = (np.flatnonzero(heights > tallest * (1 - loss) - 0.5) for loss in (0.03, 0.12))
        # An arc falls away with the square of the distance, so it starts as far before `near` as `far` lies after.
        start, end = 2 * near[0] - far[0], 2 * near[-1] - far[-1] + 1
        is_lopsided = abs(start - (len(heights) - end)) > 0.06 * len(heights)
        return (float(start), float(end)) if is_lopsided and end - start > 0.5 * len(heights) else (0, len(heights))

    def window(self, stroke: float) -> list[Point]:
        """The polygon just inside its line."""
        depth = ndimage.distance_transform_edt(np.pad(self.silhouette, 1))[1:-1, 1:-1]
        inside = depth > stroke + _BLUR + 0.5
        rows = np.flatnonzero(inside.any(axis=1))
        # Samples crowd towards the top and bottom, where corners bend.
        rows = np.unique(rows[np.rint((1 - np.cos(np.linspace(0, np.pi, 25))) / 2 * (len(rows) - 1)).astype(int)])
        lefts, rights = inside[rows].argmax(axis=1), inside.shape[1] - inside[rows, ::-1].argmax(axis=1)
        heights = np.interp(rows, (rows[0], rows[-1]), (rows[0], rows[-1] + 1)).round(1)
        points = np.concatenate([np.column_stack([lefts, heights]), np.column_stack([rights, heights])[::-1]])
        return [(x, y) for x, y in (points + self.box[:2]).tolist()]


@dataclass(frozen=True)
class Frames:
    """Outlines of one size."""

    outlines: list[Outline]
    stroke: float

    @classmethod
    def among(cls, outlines: list[Outline]) -> "Frames | None":
        """The group that covers most of the page. A dark fill runs into its frame, so one thin line is enough."""
        groups = [[other for other in outlines if alike(one.box, other.box)] for one in outlines]
        group = max(groups, key=lambda group: sum(area(one.box) for one in group), default=[])
        strokes = [one.stroke for one in group if one.stroke < np.inf]
        return cls(group, float(np.percentile(strokes, 40, method="lower"))) if strokes else None

    @property
    def inset(self) -> float:
        return self.stroke + _BLUR

    @cached_property
    def insides(self) -> list[Rect]:
        width, height = np.median([extent(one.box) for one in self.outlines], axis=0).tolist()
        return [grown(around(middle(one.exact), width, height), -self.inset) for one in self.outlines]

    @property
    def body(self) -> Span:
        start, end = np.median([one.body for one in self.outlines], axis=0).tolist()
        return start, end

    @property
    def windows(self) -> list[list[Point]]:
        return [one.window(self.stroke) for one in self.outlines]


def table_cells(piece: Piece) -> list[list[Rect]]:
    """The rows of a ruled table, without any narrow rows and columns of labels. Empty if it is not one."""
    if min(piece.width, piece.height) < 24:
        return []
    x, y = piece.box[:2]
    for rows in _divisions(piece.mask.T):
        for columns in _divisions(piece.mask):
            shape = (columns[0][1] - columns[0][0]) / (rows[0][1] - rows[0][0])
            if len(rows) * len(columns) > 1 and 0.55 < shape < 1.9:
                return [[(x + left, y + top, x + right, y + bottom) for left, right in columns] for top, bottom in rows]
    return []


def _divisions(mask: Mask) -> list[list[Span]]:
    """The ways in which upright lines part it into equal columns, likeliest first."""
    length = mask.shape[1]
    cover = mask.mean(axis=0)
    # What skew remains moves a line by a pixel along its length.
    is_line = (ndimage.binary_dilation(mask, np.ones((1, 3))).mean(axis=0) > 0.93) & (cover > 0.3)
    edge = max(3, length // 50)
    for ends in (slice(edge), slice(-edge, None)):
        is_line[ends] |= cover[ends] > 0.6
    changes = np.flatnonzero(np.diff(~is_line, prepend=False, append=False)).reshape(-1, 2)
    found, uneven = [], 0
    if len(changes):
        widths = np.diff(changes).ravel()
        wide = changes[widths > 0.45 * widths.max()]
        narrowest = float(np.diff(wide).min())
        if narrowest > max(0.86 * widths.max(), 18) and narrowest * len(wide) > 0.6 * length and len(wide) <= 12:
            half = narrowest / 2 - _BLUR
            found.append([(centre - half, centre + half) for centre in wide.mean(axis=1).tolist()])
            if narrowest > 0.95 * widths.max():
                return found
            uneven = len(wide)
    # Dark cells hide where their lines end, and figures add lines of their own. Even steps see past both.
    lines = np.flatnonzero(np.diff(is_line, prepend=False, append=False)).reshape(-1, 2)
    pen = min(float(np.diff(lines).min(initial=length)), 0.02 * length)
    for count in range(min(12, length // 24), 0, -1):
        pitch = (length - pen) / count
        places = pen / 2 + pitch * np.arange(count + 1)
        leeway = 1 + int(0.02 * pitch)
        if all(is_line[int(place) - leeway : int(place) + leeway + 1].any() for place in places[1:-1]):
            inset = pen / 2 + _BLUR + 1
            even = [(place + inset, place + pitch - inset) for place in places[:-1].tolist()]
            found.insert(0 if count == uneven else len(found), even)
    return found if not is_line.all() else []


def _main_stretch(lengths: np.ndarray) -> slice:
    """From the first row of some length to the last. A shaped end is kept, since it tapers and a label does not."""
    long = np.flatnonzero(lengths > 0.3 * lengths.max())
    start, end = int(long[0]), int(long[-1]) + 1
    tapers = lengths[[min(start + 1, end - 1), max(end - 2, start)]] < 0.6 * lengths.max()
    return slice(0 if tapers[0] and start > 2 else start, len(lengths) if tapers[1] and len(lengths) - end > 2 else end)


def _depth(mask: Mask) -> float:
    """How thick the line along the top is, where nothing else touches it."""
    middle_part = mask[:, mask.shape[1] // 4 : 3 * mask.shape[1] // 4 : 2]
    ended = np.logical_or.accumulate(middle_part, axis=0) & ~middle_part
    runs = np.where(ended.any(axis=0), ended.argmax(axis=0), len(mask)) - middle_part.argmax(axis=0)
    return float(np.percentile(runs, 35, method="lower"))
