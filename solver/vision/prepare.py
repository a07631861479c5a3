"""Bringing an item's cells and options to a common ground, scale and range of ink."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from core.frames import bounds
from solver.vision.ground import find_backdrop, lift_figures, remove_backdrop
from solver.vision.ink import Ink, subtract, to_image
from solver.vision.register import Registration, embolden, register

SIDE = 64
GREY_LEVELS, COLOUR_LEVELS = 8, 3
_WORKING_SIDE = 128
_FAINT = 14
"""Of 255. Fainter ink is noise, and is zeroed."""
_TINT = 32
"""Of 255. Channels that differ by more than this make a colour."""
_GAMMA = 0.6
"""Gives the light tones more of the levels, so that pale fills and thin lines survive."""
_BOLDER = 1.0
"""Working pixels added round every stroke, so that thin lines still overlap when they are slightly out."""


@dataclass(frozen=True)
class Prepared:
    """What a model sees of an item. It has no key, name or set."""

    cells: tuple[Ink, ...]
    options: tuple[Ink, ...]
    full: int
    """The value of full ink."""

    @property
    def size(self) -> int:
        return 2 if len(self.cells) == 3 else 3

    def image(self, ink: Ink) -> Image.Image:
        return to_image(ink, self.full)


def prepare(cells: Sequence[Image.Image], options: Sequence[Image.Image], side: int = SIDE) -> Prepared:
    """Bold strokes and a few levels of ink, for matching pixel against pixel."""
    aligned = align(cells, options, side, _BOLDER)
    full = GREY_LEVELS if len(aligned.cells[0]) == 1 else COLOUR_LEVELS
    tones = np.arange(256)
    levels = np.where(tones < _FAINT, 0, np.rint(full * (tones / 255) ** _GAMMA)).astype(np.uint8)
    return Prepared(tuple(levels[ink] for ink in aligned.cells), tuple(levels[ink] for ink in aligned.options), full)


def align(cells: Sequence[Image.Image], options: Sequence[Image.Image], side: int, bolder: float = 0) -> Prepared:
    """Every option is treated alike, and the result does not depend on their order. Full ink is 255."""
    return align_lifted(*lift_figures(cells, options), side, bolder)


def align_lifted(cells: list[Image.Image], options: list[Image.Image], side: int, bolder: float = 0) -> Prepared:
    """As `align`, for a caller that has already used `lift_figures`."""
    stack = _figures_alone(_on_one_canvas(cells, options))
    known, offered = stack[: len(cells)], stack[len(cells) :]
    fit = register(known, offered, same_canvas=len({image.size for image in (*cells, *options)}) == 1)
    known = embolden(known, bolder + max(fit.bolder, 0))
    offered = embolden(offered, (bolder + max(-fit.bolder, 0)) * fit.scale)

    groups = ((known, Registration()), (offered, fit))
    reach = max(_WORKING_SIDE / 4, *(_reach(pictures, place) for pictures, place in groups))
    seen = [tuple(_zoom(picture, place, reach, side) for picture in pictures) for pictures, place in groups]
    return Prepared(seen[0], seen[1], 255)


def _on_one_canvas(cells: list[Image.Image], options: list[Image.Image]) -> Ink:
    """Centre every picture on a square, keeping its proportions. Shape: (pictures, channels, side, side)."""
    # Pictures of nearly one size were cut from one page, and so share its scale. Others fill the square.
    largest = max(max(image.size) for image in (*cells, *options))
    usual = [max(max(image.size) for image in group) for group in (cells, options)]
    stack = []
    for group, longest in zip((cells, options), usual, strict=True):
        span = largest if longest > 0.9 * largest else longest
        for image in group:
            own = max(image.size)
            square = _view(image, image.width / 2, image.height / 2, span if own > 0.9 * longest else own)
            stack.append([np.asarray(band) for band in square.split()])
    return np.array(stack, dtype=np.uint8)


def _view(image: Image.Image, x: float, y: float, span: float, side: int = _WORKING_SIDE) -> Image.Image:
    """The square of width `span` about (x, y), resampled. Beyond the picture there is no ink."""
    left, top = x - span / 2, y - span / 2
    x0, y0 = math.floor(left), math.floor(top)
    padded = image.crop((x0, y0, x0 + math.ceil(span) + 1, y0 + math.ceil(span) + 1))
    box = (left - x0, top - y0, left - x0 + span, top - y0 + span)
    return padded.resize((side, side), Image.Resampling.BILINEAR, box, reducing_gap=1.0)


def _figures_alone(stack: Ink) -> Ink:
    """Remove any backdrop, and keep three channels only if the figures have colour of their own."""
    if (backdrop := find_backdrop(stack)) is not None:
        stack = remove_backdrop(stack, backdrop)
    if stack.shape[1] == 1:
        return stack
    # A coloured grid tints the edges of the figures on it, and a scanner leaves fringes.
    tint = np.ptp(stack, axis=1)
    if backdrop is not None:
        tint = subtract(tint, np.ptp(backdrop, axis=0))
    grey = (stack.sum(axis=1, keepdims=True, dtype=np.uint16) // 3).astype(np.uint8)
    return stack if np.count_nonzero(tint > _TINT) > 0.01 * np.count_nonzero(grey > _TINT) else grey


def _reach(pictures: Ink, place: Registration) -> float:
    """How far the ink of any picture lies from the middle. The margin beyond is wasted resolution."""
    box = bounds(pictures.max(axis=(0, 1)) >= 2 * _FAINT)
    edges = zip(box, place.offset * 2, strict=True) if box else ()
    return max((abs(edge - _WORKING_SIDE / 2 - offset) / place.scale for edge, offset in edges), default=0)


def _zoom(picture: Ink, place: Registration, reach: float, side: int) -> Ink:
    x, y = (_WORKING_SIDE / 2 + offset for offset in place.offset)
    span = 2 * reach * place.scale
    return np.array([np.asarray(_view(Image.fromarray(band), x, y, span, side)) for band in picture])
