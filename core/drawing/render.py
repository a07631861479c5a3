"""Figures as pixels."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw

from core.drawing.figures import Figure, Part
from core.drawing.shapes import STROKES, Points

SIDE = 180
_FINE = 3
"""Pillow's shapes have hard edges, so they are drawn this many times too large and then reduced."""
_CANVAS = SIDE * _FINE
_PEN = 9
_PITCH = 12 * _FINE
"""Divides the side, so that textures run on from one patch of a pattern to the next."""
_TONES = {"white": 255, "grey": 165, "black": 0}

PATTERN_TILES = range(-1, 3)
"""The rows and columns of patches that a whole pattern is cut from. The blank is at row 1, column 1."""


def render(figure: Figure, pen: int = _PEN) -> Image.Image:
    canvas = Image.new("L", (_CANVAS, _CANVAS), 255)
    for part in sorted(figure.parts, key=lambda part: -part.bulk):
        if part.shape not in STROKES:
            _fill(canvas, part)
    draw = ImageDraw.Draw(canvas)
    for part in figure.parts:
        points = part.points
        _stroke(draw, points if part.shape in STROKES else np.append(points, points[:2]), pen)
    image = canvas.reduce(_FINE)
    return ImageChops.invert(image) if figure.negative else image


def render_pattern(tiles: Sequence[Figure]) -> Image.Image:
    """Patches joined row by row, trimmed and framed, with a tab-shaped hole in place of the blank."""
    across = len(PATTERN_TILES)
    whole = Image.new("L", (across * SIDE, across * SIDE))
    for index, tile in enumerate(tiles):
        whole.paste(render(tile), (index % across * SIDE, index // across * SIDE))
    tab = Image.new("LA", (2 * _CANVAS, _CANVAS))
    box, rounded = (0, 0, _CANVAS * 5 // 4, _CANVAS - 1), (False, True, True, False)
    ImageDraw.Draw(tab).rounded_rectangle(box, _CANVAS // 4, (255, 255), (0, 255), _PEN, corners=rounded)
    tab = tab.reduce(_FINE)
    whole.paste(tab.getchannel("L"), (2 * SIDE, 2 * SIDE), tab.getchannel("A"))
    whole = whole.crop((SIDE // 3, SIDE * 5 // 6, SIDE * 11 // 3, SIDE * 13 // 4))
    ImageDraw.Draw(whole).rectangle((0, 0, whole.width - 1, whole.height - 1), outline=0, width=_PEN // _FINE)
    return whole


def pixels(points: Points, side: int = _CANVAS) -> list[tuple[int, int]]:
    """Where points fall in a square picture of a cell."""
    return [(round(z.real), round(z.imag)) for z in ((points + 1 + 1j) * side / 2 - 0.5 - 0.5j).tolist()]


def _fill(canvas: Image.Image, part: Part) -> None:
    if part.fill in _TONES:
        ImageDraw.Draw(canvas).polygon(pixels(part.points), _TONES[part.fill])
    else:
        mask = Image.new("1", canvas.size)
        ImageDraw.Draw(mask).polygon(pixels(part.points), 1)
        canvas.paste(_texture(part.fill, part.slant), mask=mask)


def _stroke(draw: ImageDraw.ImageDraw, points: Points, pen: int) -> None:
    path = pixels(points)
    draw.line(path, 0, pen)
    for point in path:
        draw.circle(point, pen // 2, 0)


@cache
def _texture(fill: str, slant: int) -> Image.Image:
    """Centred on the cell, so that turning a figure turns its texture exactly."""
    y, x = np.indices((_CANVAS, _CANVAS)) - (_CANVAS - 1) / 2

    def off(position: NDArray[np.float64]) -> NDArray[np.float64]:
        """The distance to the nearest of evenly spaced lines."""
        return abs((position + _PITCH / 2) % _PITCH - _PITCH / 2)

    if fill == "dotted":
        ink = np.hypot(off(x), off(y)) < 6.5
    elif fill == "meshed":
        ink = np.minimum(off(x), off(y)) < 3
    else:
        ink = off({0: y, 45: x - y, 90: x, 135: x + y}[slant]) < 4.5
    return Image.fromarray(np.where(ink, 0, 255).astype(np.uint8))
