"""What one item is drawn with."""

from collections.abc import Callable, Sequence
from random import Random

from core.drawing.figures import SHADES, TONES, Figure
from core.drawing.items import Puzzle
from core.drawing.shapes import HANDED, PLAIN, POINTED, ROOMY, WAVY

Maker = Callable[[Random], Puzzle]


class Kit:
    """Shapes, fills and directions in a random order, so that one design gives many items."""

    def __init__(self, rng: Random) -> None:
        def shuffled(names: Sequence[str]) -> list[str]:
            return rng.sample(names, len(names))

        self.frames, self.pointed, self.handed = shuffled(ROOMY), shuffled(POINTED), shuffled(HANDED)
        self.shapes = shuffled(PLAIN)
        self.marks = [shape for shape in self.shapes if shape not in self.frames[:3]]
        """Shapes that differ from the first three frames."""
        self.wave = rng.choice(WAVY)
        self.strokes = shuffled(("rule", self.wave))
        self.shades = shuffled(SHADES)
        self.textures = [shade for shade in self.shades if shade != "black"]
        self.fills = shuffled(("white", *self.shades[:2]))
        self.tones = shuffled(TONES)
        self.turn = rng.randrange(0, 360, 90)
        self.way = rng.choice((-1, 1))
        self.step = rng.choice((1, 1j))
        self.extra = rng.randrange(2)
        """Added to a count."""
        self.transposed = rng.choice((False, True))


Design = Callable[[Kit, int, int], Figure]
"""The figure for a row and a column, counted from 0."""


def laid_out(design: Design, size: int) -> Maker:
    """Puzzles whose rule runs along the rows or, as often, down the columns."""

    def make(rng: Random) -> Puzzle:
        kit = Kit(rng)
        places = [(row, column) for row in range(size) for column in range(size)]
        *cells, key = (design(kit, *(place[::-1] if kit.transposed else place)) for place in places)
        return Puzzle(tuple(cells), key, lures=(design(kit, 2, 1),) if size == 3 else ())

    return make
