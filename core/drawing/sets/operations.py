"""Set E: the third cell of each row is the first two added, subtracted or compared, piece by piece."""

from collections.abc import Callable, Sequence
from operator import and_, or_, sub, xor
from random import Random

from core.drawing.figures import Figure, Part, around, array, figure, repeat
from core.drawing.items import Puzzle
from core.drawing.sets.kit import Kit, Maker

Pieces = list[list[Part]]
"""The pieces that come and go, after a first one that every cell has."""
Chosen = frozenset[int]
Operation = Callable[[Chosen, Chosen], Chosen]

_RIVALS: tuple[Operation, ...] = (or_, and_, xor, sub, lambda a, b: b - a, lambda a, _: a, lambda _, b: b)
"""Every piece-by-piece rule, except those that give nothing or make something from nothing."""


def emblem(kit: Kit) -> Pieces:
    corners = array(Part(kit.marks[1], 0.14, "black"), 2, 2, 1.26)
    arms = around(Part("line", 0.13, at=0.68), 4)
    return [[], [Part(kit.frames[0], 0.44)], [Part(kit.marks[0], 0.18, kit.tones[0])], corners, arms]


def symbols(kit: Kit) -> Pieces:
    spots = array(Part("circle", 0.23), 2, 2, 0.76)
    marks = ([spot._replace(shape=kit.shapes[index], fill=kit.tones[index % 2])] for index, spot in enumerate(spots))
    return [[Part("square", 0.95)], *marks]


def compass(kit: Kit) -> Pieces:
    spots = around(Part("circle", 0.21, at=0.62), 4)
    marks = (
        [spot._replace(shape=kit.shapes[index], fill=kit.tones[index % 3], turn=0)] for index, spot in enumerate(spots)
    )
    return [around(Part("line", 0.6, turn=45), 4)[:2], *marks]


def petals(kit: Kit) -> Pieces:
    ring = around(Part("petal", 0.3, kit.tones[0], 0.52, tall=0.45), 8)
    return [[Part("circle", 0.1, "black")], *([ring[index], ring[index + 4]] for index in range(4))]


def window(kit: Kit) -> Pieces:
    sides, bars = around(Part("line", 0.65, at=0.65j), 4), around(Part("line", 0.92, turn=45), 4)
    return [array(Part("circle", 0.06, "black"), 2, 2, 1.3), *([line] for line in (*sides, *bars[:2]))]


def rosette(kit: Kit) -> Pieces:
    arcs, spots = around(Part("arc", 0.82), 4), around(Part(kit.marks[0], 0.15, "black", 0.53j), 4)
    return [[], [Part(kit.frames[0], 0.22, kit.tones[0])], arcs[::2], arcs[1::2], spots[::2], spots[1::2]]


def pegs(kit: Kit) -> Pieces:
    spots = array(Part(kit.shapes[0], 0.16, "black"), 2, 3, 0.48)
    return [[Part("square", 0.98, tall=0.72)], *([spot] for spot in spots)]


def _operated(vocabulary: Callable[[Kit], Pieces], operation: Operation) -> Maker:
    def make(rng: Random) -> Puzzle:
        constant, *pieces = vocabulary(Kit(rng))

        def some() -> Chosen:
            return frozenset(rng.sample(range(len(pieces)), rng.randint(1, len(pieces) - (operation in (or_, xor)))))

        def drawn(chosen: Chosen) -> Figure:
            return figure(*constant, *(part for index in sorted(chosen) for part in pieces[index]))

        def row() -> list[Chosen]:
            while True:
                first, second = some(), some()
                third = operation(first, second)
                if third and third not in (first, second) and (operation is not sub or second < first):
                    return [first, second, third]

        grid = row() + row() + row()
        while len(set(grid)) < 9 or len(grid[8]) == len(pieces) or not _has_one_answer(grid):
            grid = row() + row() + row()
        lures = [*(rival(grid[6], grid[7]) for rival in _RIVALS), *(grid[8] ^ {piece} for piece in range(len(pieces)))]
        return Puzzle(tuple(map(drawn, grid[:8])), drawn(grid[8]), tuple(drawn(each) for each in lures if each))

    return make


def _has_one_answer(grid: Sequence[Chosen]) -> bool:
    """Whether every rule that fits the two whole rows, or the two whole columns, leads to the key."""
    rows, columns = [grid[start : start + 3] for start in (0, 3, 6)], [grid[start::3] for start in range(3)]
    fits = ([rival(a, b) == c for a, b, c in lines] for lines in (rows, columns) for rival in _RIVALS)
    return all(last for first, second, last in fits if first and second)


def _tallies(signs: tuple[int, int]) -> Maker:
    """Two kinds of counter, each of which is added or taken away along the row."""

    def make(rng: Random) -> Puzzle:
        kit = Kit(rng)
        sums = [rng.sample([(1, 1, 2), (1, 2, 3), (2, 1, 3), (1, 3, 4), (3, 1, 4), (2, 2, 4)], 3) for _ in signs]
        upper, lower = (
            [count for line in lines for count in line[::sign]] for lines, sign in zip(sums, signs, strict=True)
        )

        def drawn(*counts: int) -> Figure:
            counters = [Part(kit.shapes[side], 0.17, kit.tones[side], (side - 0.5) * 0.7j) for side in (0, 1)]
            lines = (repeat(counter, count, 0.45) for counter, count in zip(counters, counts, strict=True))
            return figure(Part("line", 0.88), *(part for line in lines for part in line))

        *cells, key = map(drawn, upper, lower)
        return Puzzle(tuple(cells), key, tuple(drawn(a, b) for a in range(1, 5) for b in range(1, 5)))

    return make


LADDER = [
    _operated(emblem, or_),
    _operated(petals, or_),
    _operated(symbols, sub),
    _operated(window, or_),
    _operated(rosette, sub),
    _tallies((1, 1)),
    _operated(compass, xor),
    _operated(emblem, xor),
    _operated(rosette, and_),
    _operated(pegs, xor),
    _operated(window, xor),
    _tallies((1, -1)),
]
