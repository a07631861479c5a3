"""Set A: a continuous pattern with a piece cut out. A design gives one patch, and its patches join up."""

from random import Random

from core.drawing.figures import Figure, Part, array, figure, repeat
from core.drawing.items import Puzzle
from core.drawing.render import PATTERN_TILES
from core.drawing.sets.kit import Design, Kit, Maker


def _across(shape: str, count: int, gap: float, size: float = 0.08, fill: str = "white") -> list[Part]:
    return repeat(Part(shape, size, fill), count, gap * 1j)


def _down(shape: str, count: int, gap: float, size: float = 0.08, fill: str = "white") -> list[Part]:
    return [part.turned(90) for part in _across(shape, count, gap, size, fill)]


def wallpaper(kit: Kit, row: int, column: int) -> Figure:
    return figure(*array(Part(kit.pointed[0], 0.19, kit.tones[0], turn=kit.turn), 3, 3, 2 / 3))


def beaded_lines(kit: Kit, row: int, column: int) -> Figure:
    lines = (_across if kit.transposed else _down)(kit.strokes[0], 2, 1.6, 0.06)
    return figure(
        *lines, *array(Part(kit.shapes[0], 0.2, kit.tones[0]), *((1, 3) if kit.transposed else (3, 1)), 2 / 3)
    )


def chequers(kit: Kit, row: int, column: int) -> Figure:
    first, second = Part(kit.shapes[0], 0.3, "black"), Part(kit.shapes[1], 0.3)
    return figure(*repeat(first, 2, 1 + 1j), *repeat(second, 2, 1 - 1j))


def plaid(kit: Kit, row: int, column: int) -> Figure:
    bands = _across("band", 2, 1, 0.17, kit.textures[0])
    return figure(*bands, *_down(kit.strokes[column % 2], 2, 1)).turned(0)


def crossroads(kit: Kit, row: int, column: int) -> Figure:
    ground = array(Part(kit.shapes[0], 0.13, "black"), 2, 2, 4 / 3)
    across = _across(kit.strokes[0], 3 * (row == 1), 0.24, 0.06)
    return figure(*ground, *across, *_down(kit.strokes[1], 2 * (column == 1), 0.4, 0.06))


def zones(kit: Kit, row: int, column: int) -> Figure:
    return figure(*array(Part(kit.shapes[row > 0], 0.2, kit.tones[column > 0]), 3, 3, 2 / 3))


def ribbons(kit: Kit, row: int, column: int) -> Figure:
    ribbon = Part("band", 0.3, kit.textures[row % 2])
    return figure(ribbon, *_down(kit.strokes[0], 3 if column % 2 else 1, 0.34))


def ripples(kit: Kit, row: int, column: int) -> Figure:
    """Rings about the point where the four middle patches meet."""
    shape, centre = "circle" if kit.way > 0 else "square", complex(1 - 2 * column, 1 - 2 * row)
    rings = [Part(shape, size, at=centre) for size in (1.1, 1.5, 1.9)]
    return figure(Part(shape, 0.65, kit.shades[0].replace("striped", "black"), centre), *rings)


def swelling(kit: Kit, row: int, column: int) -> Figure:
    return figure(*array(Part(kit.shapes[row % 2], 0.2 * 1.45**column, kit.tones[row % 2]), 2, 2, 1))


def thickening(kit: Kit, row: int, column: int) -> Figure:
    band = Part("band", 0.2 * 1.9**row, kit.textures[0])
    return figure(band, *_down(kit.strokes[column % 2], 2, 0.5))


def multiplying(kit: Kit, row: int, column: int) -> Figure:
    return figure(*_across(kit.strokes[0], row + 2, 0.36, 0.06), *_down(kit.strokes[1], column + 2, 0.36, 0.06))


def weave(kit: Kit, row: int, column: int) -> Figure:
    bands = _down("band", column + 2, 0.46, 0.1, "grey")
    waves = [stroke for stroke in kit.strokes if stroke != "rule"]
    return figure(*bands, *_across(waves[0], 2, 0.9, 0.11 * 2**row))


def _pattern(design: Design) -> Maker:
    def make(rng: Random) -> Puzzle:
        kit = Kit(rng)
        tiles = {(row, column): design(kit, row, column) for row in PATTERN_TILES for column in PATTERN_TILES}
        return Puzzle((tiles[0, 0], tiles[0, 1], tiles[1, 0]), tiles[1, 1], pattern=tuple(tiles.values()))

    return make


_EASIER = (wallpaper, beaded_lines, chequers, plaid, zones, crossroads)
LADDER = [_pattern(design) for design in (*_EASIER, ribbons, ripples, swelling, thickening, multiplying, weave)]
