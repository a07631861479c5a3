"""Pictures as amounts of ink, and the operations of Kunda, McGreggor and Goel (2013) on them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Ink = NDArray[np.uint8]
"""Shape (channels, side, side). 0 is bare paper. There is one channel for grey, and three (C, M, Y) for colour."""

Offset = tuple[int, int]
"""Pixels down, and pixels to the right."""


@dataclass(frozen=True)
class Turn:
    """One of the square's eight symmetries: swap the axes, then reverse rows, then reverse columns."""

    name: str
    swap: bool = False
    flip_rows: bool = False
    flip_columns: bool = False

    def __call__(self, ink: Ink) -> Ink:
        swapped = ink.swapaxes(-1, -2) if self.swap else ink
        return swapped[..., :: -1 if self.flip_rows else 1, :: -1 if self.flip_columns else 1]


IDENTITY = Turn("identity")
TURNS = (
    IDENTITY,
    Turn("mirror left to right", flip_columns=True),
    Turn("mirror top to bottom", flip_rows=True),
    Turn("rotate 90° clockwise", swap=True, flip_columns=True),
    Turn("rotate 180°", flip_rows=True, flip_columns=True),
    Turn("rotate 90° anticlockwise", swap=True, flip_rows=True),
    Turn("mirror in the falling diagonal", swap=True),
    Turn("mirror in the rising diagonal", swap=True, flip_rows=True, flip_columns=True),
)
"""Simplest first."""


@dataclass(frozen=True)
class Composition:
    name: str
    combine: Callable[[Ink, Ink], Ink]

    def __call__(self, first: Ink, second: Ink) -> Ink:
        return self.combine(first, second)


def subtract(first: Ink, second: Ink) -> Ink:
    """max(a − b, 0)."""
    return first - np.minimum(first, second)


def add(first: Ink, second: Ink, full: int) -> Ink:
    """min(a + b, full ink)."""
    return (first + second).clip(max=full)


COMPOSITIONS = (
    Composition("union", np.maximum),
    Composition("intersection", np.minimum),
    Composition("first minus second", subtract),
    Composition("second minus first", lambda first, second: subtract(second, first)),
    Composition("exclusive or", lambda first, second: np.maximum(first, second) - np.minimum(first, second)),
)


def mass(ink: Ink) -> int:
    return int(ink.sum(dtype=np.uint32))


def overlap_ratio(overlap: int, total: int) -> float:
    """Similarity from Σmin(a, b) and Σa + Σb, as Σmax = Σa + Σb − Σmin. Two blank pictures score 1."""
    return overlap / (total - overlap) if total else 1.0


def similarity(first: Ink, second: Ink) -> float:
    """Σmin(a, b) ÷ Σmax(a, b), in place."""
    return overlap_ratio(mass(np.minimum(first, second)), mass(first) + mass(second))


def shift(ink: Ink, offset: Offset) -> Ink:
    """Move a picture within its frame. Ink that leaves the frame is lost."""

    def inside(by: int) -> slice:
        return slice(max(by, 0), max(ink.shape[-1] + min(by, 0), 0))

    down, right = offset
    moved = np.zeros_like(ink)
    moved[..., inside(down), inside(right)] = ink[..., inside(-down), inside(-right)]
    return moved


def spread(ink: Ink, pixels: int = 1) -> Ink:
    """Grey dilation: each pixel takes the most ink within `pixels` of it, across and down."""
    for _ in range(pixels):
        tall = ink.copy()
        np.maximum(tall[..., 1:, :], ink[..., :-1, :], out=tall[..., 1:, :])
        np.maximum(tall[..., :-1, :], ink[..., 1:, :], out=tall[..., :-1, :])
        ink = tall.copy()
        np.maximum(ink[..., 1:], tall[..., :-1], out=ink[..., 1:])
        np.maximum(ink[..., :-1], tall[..., 1:], out=ink[..., :-1])
    return ink


def shrink(ink: Ink, pixels: int = 1) -> Ink:
    """Grey erosion, the opposite of `spread`."""
    return ~spread(~ink, pixels)


def to_image(ink: Ink, full: int) -> Image.Image:
    """Ink on white paper, for people to look at."""
    bands = [Image.fromarray((255 - band.astype(np.uint16) * 255 // full).astype(np.uint8)) for band in ink]
    return Image.merge("RGB" if len(bands) == 3 else "L", bands)
