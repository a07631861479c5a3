"""Finding the frames, tabs and tiles that a bank draws round its pictures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

Mask = NDArray[np.bool_]
Colour = tuple[int, ...]
Box = tuple[int, int, int, int]
"""Left, top, right and bottom, as Pillow has them."""

CONTRAST = 24
"""Grey values that differ by no more than this are the same paper, give or take noise."""
_MIN_SPAN = 0.7
_MIN_FULLNESS = 0.8
"""Of its bounding box. A tab fills more, and a circle less."""
_MAX_STROKE = 0.08


@dataclass(frozen=True)
class Frame:
    outer: tuple[float, ...]
    """Its bounding box, as shares of the picture's width and height."""
    inner: Box
    inside: Mask
    """Which pixels of the inner box the frame encloses. For a rectangle, all of them."""

    def is_like(self, other: "Frame | None") -> bool:
        return other is not None and max(abs(a - b) for a, b in zip(self.outer, other.outer, strict=True)) < 0.04


def grey(image: Image) -> NDArray[np.uint8]:
    return np.asarray(image.convert("L"))


def marks(values: NDArray[np.uint8], paper: int) -> Mask:
    """The pixels that stand out from the paper."""
    return (values < max(paper - CONTRAST, 0)) | (values > min(paper + CONTRAST, 255))


def bounds(mask: Mask) -> Box | None:
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return (int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1) if rows.size else None


def region(box: Box) -> tuple[slice, slice]:
    """Index an array by a box, which may overhang it."""
    left, top, right, bottom = (max(edge, 0) for edge in box)
    return slice(top, bottom), slice(left, right)


def find_frame(picture: Image) -> Frame | None:
    return next(iter(shared_frames([picture])), None)


def shared_frames(pictures: Sequence[Image]) -> list[Frame]:
    """Each picture's frame, if all have much the same one. An outline that only some have is a figure."""
    outlines = []
    for picture in pictures:
        if (outline := _Outline.of(picture)) is None:
            return []
        outlines.append(outline)
    if np.ptp([outline.shares for outline in outlines], axis=0).max() > 0.06:
        return []
    # A dark fill runs into its frame, so the thinnest stroke is the true one. A tile has none.
    stroke = min((outline.stroke for outline in outlines if outline.stroke), default=0)
    return [outline.frame(stroke + 1) for outline in outlines]


@dataclass(frozen=True)
class _Outline:
    box: Box
    shares: tuple[float, ...]
    silhouette: Mask
    stroke: int

    @classmethod
    def of(cls, picture: Image) -> "_Outline | None":
        """The closed, nearly rectangular edge that holds all of a picture's ink, if there is one."""
        values = grey(picture)
        ink = marks(values, 255)
        if min(picture.size) < 24 or (box := bounds(ink)) is None:
            return None
        left, top, right, bottom = box
        if right - left < _MIN_SPAN * picture.width or bottom - top < _MIN_SPAN * picture.height * 0.7:
            return None
        ink, values = ink[top:bottom, left:right], values[top:bottom, left:right]
        across, down = between(ink), between(ink.T).T
        silhouette = across & down
        area = np.count_nonzero(silhouette)
        if area < _MIN_FULLNESS * ink.size or area < 0.96 * np.count_nonzero(across | down):
            return None
        strokes = [_stroke(side) for side in (values, values[:, ::-1], values.T, values.T[:, ::-1])]
        stroke = max(strokes) if max(strokes) <= max(3, _MAX_STROKE * min(ink.shape)) else 0
        shares = tuple(edge / length for edge, length in zip(box, picture.size * 2, strict=True))
        return cls(box, shares, silhouette, stroke)

    def frame(self, inset: int) -> Frame:
        padded = np.pad(self.silhouette, inset)
        tall = padded[: -2 * inset] & padded[2 * inset :]
        inside = tall[:, : -2 * inset] & tall[:, 2 * inset :] & self.silhouette
        left, top, right, bottom = bounds(inside) or (0, 0, *inside.shape[::-1])
        x, y = self.box[:2]
        return Frame(self.shares, (x + left, y + top, x + right, y + bottom), inside[top:bottom, left:right])


def between(ink: Mask) -> Mask:
    """Each row, from its first ink to its last."""
    places = np.arange(ink.shape[1], dtype=np.int16)
    first = np.where(ink.any(axis=1), ink.argmax(axis=1), len(places)).astype(np.int16)
    last = (len(places) - ink[:, ::-1].argmax(axis=1)).astype(np.int16)
    spanned: Mask = (places >= first[:, None]) & (places < last[:, None])
    return spanned


def _stroke(values: NDArray[np.uint8]) -> int:
    """How far the line along the left edge runs before something lighter begins. The whole width if it never ends."""
    height, width = values.shape
    rows = values[height // 4 : 3 * height // 4 : max(1, height // 32)].astype(np.int16)
    darkest = np.minimum.accumulate(rows, axis=1)
    ended = rows > darkest + np.maximum(CONTRAST // 2, (255 - darkest) // 3)
    started = (rows < 255 - CONTRAST).argmax(axis=1)
    runs = np.where(ended.any(axis=1), ended.argmax(axis=1) - started, width)
    return int(np.sort(runs)[len(runs) // 3])
