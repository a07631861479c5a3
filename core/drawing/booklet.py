"""A whole booklet in the shape of the Standard Progressive Matrices."""

from collections.abc import Iterator
from random import Random

from core.drawing.distracters import Chooser
from core.drawing.items import DrawnItem, Option, Puzzle, draw_item
from core.drawing.sets import LADDERS
from core.drawing.sets.kit import Maker

_OPTIONS = {"A": 6, "B": 6, "C": 8, "D": 8, "E": 8}
_JOSTLE = 3
"""Designs fewer than this many rungs apart may change places, so that an item's name does not tell its rule."""


def draw_booklet(seed: int, per_set: int = 12) -> list[DrawnItem]:
    """Sets A to E, each rising in difficulty. A short booklet spans the same range in fewer steps."""
    return [draw_item(*plan) for plan in plan_booklet(seed, per_set)]


def plan_booklet(seed: int, per_set: int) -> Iterator[tuple[str, str, Puzzle, list[Option], float]]:
    """The arguments of `draw_item` for each item: all but the pixels."""
    rng = Random(f"booklet {seed}")
    chooser = Chooser(rng)
    keys = {count: _key_places(rng, count, per_set * list(_OPTIONS.values()).count(count)) for count in (6, 8)}
    for rank, (set_name, ladder) in enumerate(LADDERS.items()):
        count = _OPTIONS[set_name]
        rungs = sorted(range(len(ladder)), key=lambda rung: rung + rng.uniform(0, _JOSTLE))
        for index in range(per_set):
            height = index / max(per_set - 1, 1)
            puzzle, key = _make(ladder[rungs[round(height * (len(ladder) - 1))]], rng)
            options = chooser.choose(puzzle, count - 1)
            rng.shuffle(options)
            options.insert(keys[count].pop(), key)
            yield f"{set_name}{index + 1}", set_name, puzzle, options, round(0.05 + 0.1 * rank + 0.5 * height, 3)


def _key_places(rng: Random, options: int, items: int) -> list[int]:
    """Every position as often as any other, give or take one, in no order."""
    positions = rng.sample(range(options), options)
    return rng.sample([positions[index % options] for index in range(items)], items)


def _make(maker: Maker, rng: Random) -> tuple[Puzzle, Option]:
    """Now and then a key's own Kind I code would be in dispute, and the puzzle is made afresh."""
    while True:
        puzzle = maker(rng)
        if key := puzzle.option(puzzle.key):
            return puzzle, key
