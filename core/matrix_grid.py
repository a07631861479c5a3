"""Finding rows and columns of cells in a matrix picture, from its ruled lines or the gaps between its figures."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.frames import Box, Mask, bounds, region

Span = tuple[int, int]
_RULE_WIDTH = 0.035
_SPECK = 0.001
_LEEWAY = 0.07
"""Of the picture: how far from its even place a rule or a gap may lie."""


@dataclass(frozen=True)
class Drawing:
    figures: Mask
    rules: tuple[list[Span], list[Span]]
    """The upright lines inside the outer frame, then the level ones."""
    area: Box
    """Inside the outer frame, or the whole picture."""


@dataclass(frozen=True)
class Grid:
    columns: list[Span]
    rows: list[Span]
    is_ruled: bool = False

    @classmethod
    def even(cls, area: Box, size: int) -> "Grid":
        return cls(_even(area[0], area[2], size), _even(area[1], area[3], size))

    @property
    def cells(self) -> list[Box]:
        return [(left, top, right, bottom) for top, bottom in self.rows for left, right in self.columns][:-1]

    @property
    def blank(self) -> Box:
        return self.columns[-1][0], self.rows[-1][0], self.columns[-1][1], self.rows[-1][1]

    def inked_cells(self, figures: Mask) -> int:
        return sum(bool(figures[region(cell)].any()) for cell in self.cells)

    def has_plain_blank(self, figures: Mask) -> bool:
        """Whether the last cell holds no more than an outline and a question mark."""
        blank = figures[region(self.blank)]
        if not blank.any():
            return True
        from scipy import ndimage  # Slow to import, and most matrices never need it.

        areas = np.bincount(ndimage.label(blank, np.ones((3, 3)))[0].ravel())[1:]
        specks = areas <= _SPECK * blank.size
        return bool(np.count_nonzero(~specks) <= 3 and areas[specks].sum() < 10 * _SPECK * blank.size)


def without_rules(ink: Mask) -> Drawing:
    """Set apart the thin lines that run the whole way across what is drawn."""
    height, width = ink.shape
    left, top, right, bottom = bounds(ink) or (0, 0, width, height)
    upright, level = _rules(ink[top:bottom]), _rules(ink[:, left:right].T)
    if any(sum(end - start for start, end in lines) > width / 4 for lines in (upright, level)):
        return Drawing(ink, ([], []), (0, 0, width, height))  # Lines this dense are a pattern.
    figures = ink.copy()
    # The pixel on each side of a line holds its blur.
    for start, end in upright:
        figures[:, max(start - 1, 0) : end + 1] = False
    for start, end in level:
        figures[max(start - 1, 0) : end + 1] = False
    (x0, x1), inner_upright = _inside_frame(upright, (left, right), width)
    (y0, y1), inner_level = _inside_frame(level, (top, bottom), height)
    if (x0, x1) != (0, width) and (y0, y1) != (0, height):
        # Rounded or heavy corners belong to the frame.
        corner = max(2, (x1 - x0) // 40)
        for rows in (slice(y0 + corner), slice(y1 - corner, None)):
            figures[rows, : x0 + corner] = figures[rows, x1 - corner :] = False
    return Drawing(figures, (inner_upright, inner_level), (x0, y0, x1, y1))


def find_grid(drawing: Drawing, size: int, *, centred: tuple[bool, bool]) -> Grid | None:
    """A grid of this size that cuts no figure. `centred`: whether the options sit mid-cell, across and down."""
    left, top, right, bottom = drawing.area
    axes = ((drawing.figures, (left, right), drawing.rules[0]), (drawing.figures.T, (top, bottom), drawing.rules[1]))
    ruled = [_between_rules(rules, extent, size) for _, extent, rules in axes]
    if ruled[0] and ruled[1]:
        grid = Grid(ruled[0], ruled[1], is_ruled=True)
    else:
        columns, rows = (_between_gaps(*axis[:2], size, middle) for axis, middle in zip(axes, centred, strict=True))
        if not (columns and rows):
            return None
        grid = Grid(columns, rows)
    return grid if 2 * grid.inked_cells(drawing.figures) > len(grid.cells) else None


def _runs(flags: Mask) -> list[Span]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _rules(ink: Mask) -> list[Span]:
    height, width = ink.shape
    lengths = np.count_nonzero(ink, axis=0)
    whole = lengths >= max(0.92 * height, 0.96 * lengths.max())
    return [(start, end) for start, end in _runs(whole) if end - start <= max(3, _RULE_WIDTH * width)]


def _inside_frame(rules: list[Span], drawn: Span, length: int) -> tuple[Span, list[Span]]:
    near = max(2, length // 30)
    if len(rules) > 1 and rules[0][0] - drawn[0] <= near and drawn[1] - rules[-1][1] <= near:
        return (rules[0][1] + 1, rules[-1][0] - 1), rules[1:-1]
    return (0, length), rules


def _spans(centre: float, pitch: float, size: int, width: float) -> list[Span]:
    whole = max(1, round(width))
    starts = (round(centre + (at - (size - 1) / 2) * pitch - whole / 2) for at in range(size))
    return [(start, start + whole) for start in starts]


def _even(start: int, end: int, size: int) -> list[Span]:
    return _spans((start + end) / 2, (end - start) / size, size, (end - start) // size)


def _between_rules(rules: list[Span], extent: Span, size: int) -> list[Span] | None:
    if len(rules) > 2 * (size - 1):
        return None  # So many lines are squared paper or a pattern.
    start, end = extent
    lines = []
    for at in range(1, size):
        place = start + (end - start) * at / size
        near = [rule for rule in rules if abs(sum(rule) / 2 - place) < _LEEWAY * (end - start)]
        if not near:
            return None
        # Framed cells that almost touch draw each line twice.
        lines.append((near[0][0], near[-1][1]))
    thickness = max(last - first for first, last in lines)
    middles = [sum(line) / 2 for line in lines]
    pitch = middles[1] - middles[0] if size == 3 else min(middles[0] - start, end - middles[0]) + thickness / 2 + 1
    return _spans(sum(middles) / len(middles), pitch, size, pitch - thickness - 2)


def _between_gaps(figures: Mask, extent: Span, size: int, centred: bool) -> list[Span] | None:
    start, end = extent
    # A speck or two does not close a gap.
    used = np.count_nonzero(figures, axis=0) > len(figures) // 250
    inked = np.flatnonzero(used)
    if not inked.size:
        return None
    even = _even(start, end, size)
    fits_evenly = not any(used[max(edge - 1, 0) : edge + 2].all() for edge, _ in even[1:])
    bands = _bands(used, (int(inked[0]), int(inked[-1]) + 1), size)
    if not bands:
        return even if fits_evenly else None

    middle, even_pitch = (start + end) / 2, (end - start) / size
    layouts = [(middle, even_pitch)]
    # The last row is left out of the measuring, as its blank may hold an outline.
    seen = _narrowed(bands, np.count_nonzero(figures[: len(figures) * (size - 1) // size], axis=0) > 0)
    centres, widths = np.mean(seen, axis=1), np.diff(seen).ravel()
    centre, pitch = (centres[0] + centres[-1]) / 2, (centres[-1] - centres[0]) / (size - 1)
    alike = np.ptp(widths) < 0.04 * pitch
    balanced = abs(centre - middle) < 0.02 * pitch
    regular = np.ptp(np.diff(centres)) < 0.04 * pitch
    # Margins and gutters show in where the figures stand, unless standing off centre is the puzzle.
    if regular and ((centred and (alike or balanced)) or (alike and widths[0] > 0.8 * pitch)):
        layouts.insert(0, (centre, pitch))
    elif (centred or not (regular and alike)) and (period := _period(figures, even_pitch)):
        layouts.insert(0, (middle, period))
    if abs(centre - middle) < 0.12 * pitch:
        layouts.append((centre, pitch))
    for place, step in layouts:
        spans = [
            (max(low, start), min(high, end)) if start else (low, high) for low, high in _spans(place, step, size, step)
        ]
        if all(low - 2 <= band[0] and band[1] <= high + 2 for (low, high), band in zip(spans, bands, strict=True)):
            return spans
    return even if fits_evenly else None


def _narrowed(bands: list[Span], used: Mask) -> list[Span]:
    inked = [start + np.flatnonzero(used[start:end]) for start, end in bands]
    return [(int(at[0]), int(at[-1]) + 1) if at.size else band for at, band in zip(inked, bands, strict=True)]


def _period(figures: Mask, even_pitch: float) -> int | None:
    """The step at which the figures repeat, if they do so far better than at the even step."""
    rows = figures[:: max(1, len(figures) // 64)]
    spectra = np.fft.rfft(rows, 2 * rows.shape[1])
    overlaps = np.rint(np.fft.irfft((spectra * spectra.conj()).sum(axis=0)))
    shortest = round(0.75 * even_pitch)
    likely = overlaps[shortest : round(1.15 * even_pitch) + 1]
    if likely.max() < max(1.15 * overlaps[round(even_pitch)], 0.25 * overlaps[0]):
        return None
    peak = np.flatnonzero(likely == likely.max())
    return shortest + int(peak[len(peak) // 2])


def _bands(used: Mask, drawn: Span, size: int) -> list[Span] | None:
    """Where each column's ink lies, parted at the widest gap near each even cut."""
    first, last = drawn
    gaps = _runs(~used)
    edges = [first]
    for at in range(1, size):
        place, leeway = first + (last - first) * at / size, _LEEWAY * (last - first)
        near = [gap for gap in gaps if edges[-1] < gap[0] < place + leeway and place - leeway < gap[1] < last]
        if not near:
            return None
        edges.extend(max(near, key=lambda gap: gap[1] - gap[0]))
    return list(pairwise([*edges, last]))[::2]
