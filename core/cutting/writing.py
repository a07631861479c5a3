"""Telling words and labels from figures, and reading which way the labels run."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from core.booklet import MAX_OPTIONS
from core.cutting.layout import Order, Rect, encloses, extent, grown, hull, middle, numbering
from core.cutting.pieces import Ink, Piece
from core.frames import Mask

_SERIES = ("123456789", "ABCDEFGHI", "abcdefghi", "012345678")
_LEGIBLE = 0.4
"""The correlation with a series of letters or digits above which marks are taken for labels."""


@dataclass(frozen=True)
class Labels:
    boxes: list[Rect]
    """Each box's mark, in the boxes' order, with its brackets, stop or second digit."""
    order: Order | None
    """None if both readings are about as good."""


def likely_writing(ink: Ink, pieces: list[Piece]) -> set[Piece]:
    """Small curly pieces, with the small pieces that share a line or a column of labels with them."""
    small = [piece for piece in pieces if ink.is_small(piece)]
    if not small:
        return set()
    could_be = np.array([not piece.is_emblem for piece in small])
    is_writing = could_be & [piece.is_curly for piece in small]
    left, top, right, bottom = np.array([piece.box for piece in small], dtype=np.float32).T[:, :, None]
    height, width = bottom - top, right - left
    # Arcs and waves are curly too, but far from a letter's proportions.
    is_writing &= ((width > 0.4 * height) & (width < 1.6 * height) | (height < 16) & (height > 5)).ravel()
    same_height = (np.abs(height - height.T) < 1.5 + 0.12 * height.T) & (width < 1.05 * height)
    same_line = np.abs(bottom - bottom.T) < 1 + 0.12 * height.T
    same_column = np.abs(left + right - left.T - right.T) < 0.7 * height.T
    is_writing |= np.isin(np.arange(len(small)), _series(small, same_height & could_be, same_line | same_column))
    is_writing |= could_be & (same_height & (same_line | same_column))[:, is_writing].any(axis=1)
    gap, not_too_tall = np.maximum(left - right.T, left.T - right), height < 1.7 * height.T
    in_word = not_too_tall & (gap < 0.7 * height.T)
    in_word &= could_be[:, None] | (height < 1.05 * height.T)
    in_word &= (top < bottom.T + 1) & (bottom > top.T - 0.4 * height.T)
    for _ in range(3):
        is_writing |= in_word[:, is_writing].any(axis=1)
    # Letters that have run together look like figures, but have words on both sides.
    near = same_line & not_too_tall & (gap < 6 * height.T)
    before, after = ((near & side)[:, is_writing].sum(axis=1) for side in (left > left.T, left < left.T))
    is_writing |= (before >= 3) & (after >= 3)
    return {piece for piece, flag in zip(small, is_writing, strict=True) if flag}


def _series(small: list[Piece], same_height: Mask, in_line: Mask) -> list[int]:
    """Lone marks of one height that line up, and that read as 1, 2, 3 or A, B, C."""
    x, y = np.array([piece.middle for piece in small], dtype=np.float32).T[:, :, None]
    is_lone = (np.hypot(x - x.T, y - y.T) < [1.5 * piece.height for piece in small]) & same_height
    related = same_height & in_line & (is_lone.sum(axis=1) == 1)
    found: list[int] = []
    for at in np.flatnonzero(related.sum(axis=1) > 1):
        family = np.flatnonzero(related[related[at]].any(axis=0)).tolist()
        if at not in found and 4 <= len(family) <= MAX_OPTIONS:
            boxes = [grown(small[one].box, small[one].height) for one in family]
            readings = ([small[family[one]] for one in numbering(boxes, order)] for order in Order)
            found += family if max(map(_legibility, readings)) > _LEGIBLE + 0.1 else []
    return found


def find_labels(ink: Ink, boxes: list[Rect], slack: float = 0) -> Labels | None:
    """Marks that stand in the same place by every box, give or take `slack`, and that read as 1, 2, 3 or A, B, C."""
    side = min(extent(boxes[0]))
    marks = [
        piece
        for piece in ink.within(grown(hull(boxes), 0.8 * side))
        if 5 <= piece.height < 0.36 * side and piece.width < 2.2 * piece.height
    ]
    if len(marks) < len(boxes) or len(boxes) < 3:
        return None
    heights = np.array([mark.height for mark in marks])
    offsets = np.array([mark.middle for mark in marks]) - np.array([middle(box) for box in boxes])[:, None]
    reach = np.abs(offsets[0] / extent(boxes[0])).max(axis=1)
    readings = []
    for at in np.flatnonzero((reach > 0.25) & (reach < 1.2))[:40]:
        misses = (np.abs(offsets - offsets[0, at]) / (slack + heights[at] * np.array([0.7, 0.4]))).max(axis=2)
        misses += np.where(np.abs(np.log(heights / heights[at])) < 0.45, np.abs(heights / heights[at] - 1), np.inf)
        if misses.min(axis=1).max() < 1.5 and len(set(chosen := misses.argmin(axis=1))) == len(boxes):
            family = [marks[one] for one in chosen]
            if 2 * sum(mark.is_emblem for mark in family) > len(family):
                continue
            scores = {order: _legibility([family[one] for one in numbering(boxes, order)]) for order in Order}
            readings.append((max(scores.values()), scores, family))
    best, scores, family = max(readings, key=lambda reading: reading[0], default=(0, {}, []))
    if best < _LEGIBLE + 0.2 * (len(boxes) == 3):
        return None
    is_clear = best - min(scores.values()) > 0.1
    return Labels([_word(ink, mark) for mark in family], max(scores, key=scores.__getitem__) if is_clear else None)


def _word(ink: Ink, mark: Piece) -> Rect:
    left, top, right, bottom = mark.box
    line = (left - 1.1 * mark.height, top - 0.3 * mark.height, right + 1.1 * mark.height, bottom + 0.4 * mark.height)
    return hull([piece.box for piece in ink.pieces if encloses(line, piece.box)])


def _legibility(marks: list[Piece]) -> float:
    """How well the differences between the marks match the differences within a series of characters."""
    seen = _contrasts([_thumbnail(Image.fromarray(mark.darkness * mark.mask)) for mark in marks[:9]])
    return max(float(seen @ _contrasts([_character(one) for one in series[: len(marks)]])) for series in _SERIES)


def _contrasts(thumbnails: list[np.ndarray]) -> np.ndarray:
    differences = (thumbnails - np.mean(thumbnails, axis=0)).ravel()
    return np.asarray(differences / (np.linalg.norm(differences) + 0.05))


@cache
def _character(letter: str) -> np.ndarray:
    image = Image.new("L", (60, 70))
    ImageDraw.Draw(image).text((10, 5), letter, 255, ImageFont.load_default(44), stroke_width=1)
    return _thumbnail(image.crop(image.getbbox()))


def _thumbnail(glyph: Image.Image) -> np.ndarray:
    """Stretched to one size, unless it is a bare stroke, and blurred so that the typeface matters little."""
    width = min(12, max(1, round(20 * glyph.width / glyph.height)))
    tile = Image.new("L", (16, 20))
    tile.paste(glyph.resize((width, 16), Image.Resampling.BILINEAR), (8 - width // 2, 2))
    values = np.asarray(tile.filter(ImageFilter.GaussianBlur(1.1)), dtype=float).ravel()
    return np.asarray(values / (np.linalg.norm(values) + 1e-9))
