"""The outlines that figures are made of. Points are complex numbers, x + iy with y downward, about a unit in reach."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complexfloating]

ROOMY = ("circle", "square", "hexagon", "diamond", "arch")
"""Shapes that can hold another."""
PLAIN = ("circle", "square", "triangle", "diamond", "cross", "star", "heart", "hourglass")
"""Shapes that are easy to tell apart when small."""
POINTED = ("arrow", "drop", "chevron", "tee", "crescent")
HANDED = ("flag", "boot", "sail", "hook")
"""Shapes that differ from their mirror images."""
WAVY = ("wave", "zigzag")
ENDLESS = ("rule", *WAVY, "band")
"""Shapes that run right across a patch of pattern."""
STROKES = ("line", "arc", "rule", *WAVY)
"""Shapes with no inside."""
LOBED = ("star", "flower")
ROUNDISH = (*LOBED, "hexagon")
"""Shapes that look much the same however they are turned."""

_OVERRUN = 1.5
_CORNERS = {
    "square": (-0.85 - 0.85j, 0.85 - 0.85j, 0.85 + 0.85j, -0.85 + 0.85j),
    "triangle": (-1j, 1 + 0.75j, -1 + 0.75j),
    "diamond": (-1.18j, 0.9, 1.18j, -0.9),
    "hourglass": (-0.8 - 0.9j, 0.8 - 0.9j, 0.2, 0.8 + 0.9j, -0.8 + 0.9j, -0.2),
    "arrow": (-1j, 0.75 - 0.05j, 0.3 - 0.05j, 0.3 + 1j, -0.3 + 1j, -0.3 - 0.05j, -0.75 - 0.05j),
    "chevron": (-1j, 0.8 + 0.85j, 0.3j, -0.8 + 0.85j),
    "tee": (-0.85 - 0.8j, 0.85 - 0.8j, 0.85 - 0.2j, 0.3 - 0.2j, 0.3 + 0.95j, -0.3 + 0.95j, -0.3 - 0.2j, -0.85 - 0.2j),
    "flag": (-0.7 - 1j, 0.9 - 0.35j, -0.3 + 0.25j, -0.3 + 1j, -0.7 + 1j),
    "boot": (-0.7 - 1j, -1j, 0.4j, 0.7 + 0.4j, 0.7 + 1j, -0.7 + 1j),
    "sail": (-0.6 - 1j, 0.7 + 0.9j, -0.6 + 0.9j),
    "hook": (-0.8 - 1j, 0.8 - 1j, 0.8 + 0.1j, 0.3 + 0.1j, 0.3 - 0.5j, -0.25 - 0.5j, -0.25 + 1j, -0.8 + 1j),
    "line": (-1, 1),
    "rule": (-_OVERRUN, _OVERRUN),
    "band": (-_OVERRUN - 1j, _OVERRUN - 1j, _OVERRUN + 1j, -_OVERRUN + 1j),
}


def _arc(start: float, end: float, steps: int = 36) -> Points:
    return np.exp(1j * np.radians(np.linspace(start, end, steps + 1)))


def _round(steps: int) -> Points:
    """Evenly spaced points of the unit circle, from the top."""
    return _arc(-90, 270, steps)[:-1]


@cache
def outline(shape: str, lobes: int) -> Points:
    """The points of a shape, in order. `lobes` counts a star's points or a flower's petals."""
    if shape in _CORNERS:
        return np.array(_CORNERS[shape], dtype=complex)
    angle, along = np.linspace(0, 2 * np.pi, 48, endpoint=False), np.linspace(-_OVERRUN, _OVERRUN, 73)
    dip = 13 * np.cos(angle) - 5 * np.cos(2 * angle) - 2 * np.cos(3 * angle) - np.cos(4 * angle)
    curves = {
        "circle": _round(72) * 0.95,
        "hexagon": _round(6) * 1.05,
        "star": _round(2 * lobes) * np.tile([1.1, 0.5], lobes),
        "flower": _round(16 * lobes) * (0.55 + 0.45 * abs(np.cos(np.arange(16 * lobes) * np.pi / 16))),
        "cross": np.outer(_round(4), [1 - 0.33j, 1 + 0.33j, 0.33 + 0.33j]).ravel(),
        "heart": np.sin(angle) ** 3 - 1j * (dip + 2.5) / 16,
        "arch": np.append(_arc(180, 360) * 0.85 - 0.05j, [0.85 + 0.9j, -0.85 + 0.9j]),
        "drop": np.append(_arc(-30, 210) * 0.68 + 0.32j, -1.04j),
        "crescent": np.append(_arc(140, 400), (_arc(14, -194) * 0.79 + 0.45j)[1:-1]) + 0.15j,
        "petal": np.cos(angle) + 1j * np.sin(angle) * abs(np.sin(angle)),
        "arc": _arc(237, 303, 18),
        "wave": along + 1j * np.cos(along * 2 * np.pi),
        "zigzag": along[::6] + 1j * np.cos(along[::6] * 4 * np.pi),
    }
    return np.asarray(curves[shape], dtype=complex)
