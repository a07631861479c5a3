"""Set A: a continuous pattern with a piece cut out. A design gives one patch, and its patches join up."""

from random import Random

from core.drawing.figures import Figure, Part, array, figure, repeat
from core.drawing.items import Puzzle
from core.drawing.render import PATTERN_TILES
from core.drawing.sets.kit import Design, Kit, Maker


def _across(shape: str, count: int, gap: float, size: float = 0.09, fill: str = "white") -> list[Part]:
    return repeat(Part(shape, size, fill), count, gap * 1j)


def _down(shape: str, count: int, gap: float, size: float = 0.09, fill: str = "white") -> list[Part]:
    return [part.turned(90) for part in _across(shape, count, gap, size, fill)]


def wallpaper(kit: Kit, row: int, column: int) -> Figure:
    return figure(*array(Part(kit.pointed[0], 0.19, kit.tones[0], turn=kit.turn), 3, 3, 2 / 3))


def beaded_lines(kit: Kit, row: int, column: int) -> Figure:
    beads = repeat(Part(kit.shapes[0], 0.22, kit.tones[0]), 3, 2 / 3)
    return figure(*_across(kit.strokes[0], 2, 1.3), *beads)


def chequers(kit: Kit, row: int, column: int) -> Figure:
    first, second = Part(kit.shapes[0], 0.3, "black"), Part(kit.shapes[1], 0.3)
    return figure(*repeat(first, 2, 1 + 1j), *repeat(second, 2, 1 - 1j))


def plaid(kit: Kit, row: int, column: int) -> Figure:
    bands = _across("band", 2, 1, 0.17, kit.textures[0])
    return figure(*bands, *_down(kit.strokes[column % 2], 2 + kit.extra, 2 / (2 + kit.extra)))


def crossroads(kit: Kit, row: int, column: int) -> Figure:
    ground = array(Part(kit.shapes[0], 0.16, "black"), 2, 2, 4 / 3)
    across = _across(kit.strokes[0], 3 * (row == 1), 0.28)
    return figure(*ground, *across, *_down(kit.strokes[1], 2 * (column == 1), 0.4))


def zones(kit: Kit, row: int, column: int) -> Figure:
    return figure(*array(Part(kit.shapes[row > 0], 0.2, kit.tones[column > 0]), 3, 3, 2 / 3))


def ribbons(kit: Kit, row: int, column: int) -> Figure:
    ribbon = Part("band", 0.3, kit.textures[row % 2])
    return figure(ribbon, *_down(kit.strokes[0], kit.extra + (3 if column % 2 else 1), 0.34))


def ripples(kit: Kit, row: int, column: int) -> Figure:
    """Rings about the point where the four middle patches meet, with a mark in each far corner."""
    shape, centre = "circle" if kit.way > 0 else "square", complex(1 - 2 * column, 1 - 2 * row)
    rings = [Part(shape, size, at=centre) for size in (0.95, 1.3, 1.65)]
    mark = Part(kit.pointed[0], 0.2, kit.tones[1], -0.68 * centre, 180 * row)
    return figure(Part(shape, 0.6, kit.tones[0], centre), *rings, *[mark] * ({row, column} <= {0, 1}))


def swelling(kit: Kit, row: int, column: int) -> Figure:
    return figure(*array(Part(kit.shapes[row % 2], 0.2 * 1.45**column, kit.tones[row % 2]), 2, 2, 1))


def thickening(kit: Kit, row: int, column: int) -> Figure:
    band = Part("band", 0.28 * 1.9 ** (kit.way * (row - 0.5)), kit.textures[0])
    return figure(band, *_down(kit.strokes[column % 2], 2 + kit.extra, 0.45))


def multiplying(kit: Kit, row: int, column: int) -> Figure:
    bands = _down("band", column + 1 + kit.extra, 0.46, 0.12, kit.textures[0])
    return figure(*bands, *_across(kit.wave, 2 + (row if kit.way > 0 else 1 - row), 0.36))


def weave(kit: Kit, row: int, column: int) -> Figure:
    bands = _down("band", 1 + kit.extra, 1, 0.19 * 1.8 ** (kit.way * (column - 0.5)), kit.textures[0])
    return figure(*bands, *_across(kit.wave, 2, 0.9, 0.11 * 2**row))


def _pattern(design: Design) -> Maker:
    def make(rng: Random) -> Puzzle:
        kit = Kit(rng)

        def tile(row: int, column: int) -> Figure:
            return design(kit, column, row).turned(270, mirror=True) if kit.transposed else design(kit, row, column)

        tiles = {(row, column): tile(row, column) for row in PATTERN_TILES for column in PATTERN_TILES}
        return Puzzle((tiles[0, 0], tiles[0, 1], tiles[1, 0]), tiles[1, 1], pattern=tuple(tiles.values()))

    return make


_EASIER = (wallpaper, beaded_lines, chequers, plaid, zones, crossroads)
LADDER = [_pattern(design) for design in (*_EASIER, ribbons, ripples, swelling, thickening, multiplying, weave)]
