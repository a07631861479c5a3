"""Set D: features take three values, and each value comes once in every row."""

from collections.abc import Callable
from itertools import product
from operator import ne
from random import Random

from core.drawing.figures import Figure, Part, around, figure, heading, repeat
from core.drawing.items import Puzzle
from core.drawing.sets.kit import Kit, Maker

_SCHEMES = {"fixed": (0, 0), "row": (1, 0), "column": (0, 1), "rising": (1, 1), "falling": (1, 2)}
"""How far a feature's value moves on with each row and with each column."""


def filled(kit: Kit, shape: int, fill: int, size: int) -> Figure:
    return figure(Part(kit.shapes[shape], (0.5, 0.32, 0.74)[size], kit.fills[fill]))


def framed(kit: Kit, frame: int, mark: int, tone: int) -> Figure:
    return figure(Part(kit.frames[frame], 0.66), Part(kit.marks[mark], 0.25, kit.tones[tone]))


def counted(kit: Kit, count: int, shape: int, tone: int) -> Figure:
    return figure(*repeat(Part(kit.shapes[shape], 0.23, kit.tones[tone]), count + 1, 0.6 * kit.step))


def stacked(kit: Kit, top: int, base: int, tone: int) -> Figure:
    plinth = Part(("square", "triangle", "circle")[base], 0.62, kit.textures[0], 0.42j, tall=0.5)
    return figure(Part(kit.pointed[top], 0.33, kit.tones[tone], -0.38j), plinth)


def aimed(kit: Kit, way: int, shape: int, fill: int) -> Figure:
    return figure(Part(kit.pointed[shape], 0.58, kit.fills[fill], turn=kit.turn + 90 * way))


def crossed(kit: Kit, frame: int, slope: int, count: int) -> Figure:
    turn = (0, 45 * kit.way, 90)[slope]
    return figure(
        Part(kit.frames[frame], 0.55), *repeat(Part("line", 0.82, turn=turn), count + 1, 0.2j * heading(turn))
    )


def crowned(kit: Kit, centre: int, count: int, mark: int) -> Figure:
    spots = around(Part(kit.marks[mark], 0.16, "black", -0.66j), 2**count)
    return figure(Part(kit.frames[centre], 0.32, kit.textures[0]), *(spot.upright() for spot in spots))


def tagged(kit: Kit, frame: int, corner: int, fill: int) -> Figure:
    tag = Part(kit.marks[0], 0.16, "black", 0.95 * heading(kit.turn + 45 + 90 * corner))
    return figure(Part(kit.frames[frame], 0.48, kit.fills[fill]), tag)


def _permuted(design: Callable[[Kit, int, int, int], Figure], *schemes: str) -> Maker:
    def make(rng: Random) -> Puzzle:
        kit = Kit(rng)
        steps = [_SCHEMES[scheme] for scheme in schemes]
        orders = [[0] if scheme == "fixed" else rng.sample(range(3), 3) for scheme in schemes]

        def values(row: int, column: int) -> list[int]:
            row = 2 - row if kit.transposed else row
            places = ((row * down + column * across) % 3 for down, across in steps)
            return [order[place] for order, place in zip(orders, places, strict=True)]

        *cells, key = (design(kit, *values(row, column)) for row in range(3) for column in range(3))
        right = values(2, 2)
        near = (each for each in product(*orders) if sum(map(ne, each, right)) == 1)
        lures = [design(kit, *each) for each in near]
        return Puzzle(tuple(cells), key, tuple(rng.sample(lures, 1 + (len(lures) > 4))))

    return make


LADDER = [
    _permuted(filled, "rising", "fixed", "fixed"),
    _permuted(framed, "row", "rising", "fixed"),
    _permuted(counted, "column", "rising", "row"),
    _permuted(stacked, "rising", "column", "row"),
    _permuted(filled, "rising", "falling", "fixed"),
    _permuted(crossed, "rising", "falling", "fixed"),
    _permuted(aimed, "rising", "falling", "row"),
    _permuted(framed, "rising", "falling", "column"),
    _permuted(tagged, "falling", "rising", "row"),
    _permuted(crowned, "rising", "falling", "column"),
    _permuted(counted, "falling", "rising", "column"),
    _permuted(crossed, "row", "rising", "falling"),
]
