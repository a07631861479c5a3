"""Rotations, reflections and shifts, as they act on each kind of attribute."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solver.extended.figures import ANGLES
from solver.vision.ink import TURNS

Move = Callable[[NDArray[Any]], NDArray[Any]]


def _shifted(down: float, right: float) -> Move:
    return lambda maps: np.roll(maps, (round(down * maps.shape[-2]), round(right * maps.shape[-1])), axis=(-2, -1))


def _rolled(degrees: int) -> Move:
    return lambda rings: np.roll(rings, degrees * ANGLES // 360, axis=-1)


def _mirrored(degrees: int) -> Move:
    """In the line at this angle."""
    return lambda rings: np.roll(rings[..., ::-1], 1 + degrees * ANGLES // 180, axis=-1)


def _axis_turned(degrees: int) -> Move:
    cos, sin = np.cos(np.radians(2 * degrees)), np.sin(np.radians(2 * degrees))
    return lambda axes: axes @ np.array([[cos, sin], [-sin, cos]])


def _rotation(degrees: int) -> str:
    return f"rotate {degrees}° clockwise" if degrees else "identity"


_DEGREES = sorted({*range(0, 360, 45), *range(0, 360, 30)})

MAP_MOVES: dict[str, Move] = {turn.name: turn for turn in TURNS} | {
    f"shift {name} {way}, wrapping round": _shifted(down * share, right * share)
    # The shared margin has been trimmed, so three places in a row lie a little over a third apart.
    for name, share in (("a third", 3 / 8), ("half", 1 / 2))
    for way, down, right in (("right", 0, 1), ("left", 0, -1), ("down", 1, 0), ("up", -1, 0))
}
RING_TURNS = {_rotation(degrees): _rolled(degrees) for degrees in _DEGREES} | {
    "mirror top to bottom": _mirrored(0),
    "mirror left to right": _mirrored(90),
}
AXIS_TURNS = {_rotation(degrees): _axis_turned(degrees) for degrees in _DEGREES if degrees < 180}
