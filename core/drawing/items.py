"""From a symbolic puzzle and its options to pictures with codes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from core.booklet import Item
from core.codebook import NONE, Kind
from core.codes import OptionCodes
from core.drawing.figures import Figure
from core.drawing.judge import Verdict, against_key, against_matrix
from core.drawing.render import render, render_pattern


@dataclass(frozen=True)
class DrawnItem:
    item: Item
    codes: tuple[OptionCodes, ...]
    reasons: tuple[dict[Kind, str], ...]
    """For each option, why its codes are right. Each reason speaks only of what its own pass shows."""
    difficulty: float
    """From 0 to 1, by design and not by measurement."""


class Option(NamedTuple):
    figure: Figure
    kind1: Verdict
    kind2: Verdict


@dataclass(frozen=True)
class Puzzle:
    cells: tuple[Figure, ...]
    key: Figure
    lures: tuple[Figure, ...] = ()
    """What someone who has grasped only part of the rule might choose."""
    pattern: tuple[Figure, ...] = ()
    """Every patch of a continuous pattern."""

    def option(self, figure: Figure) -> Option | None:
        """The figure with its codes, if they are beyond dispute."""
        first = against_matrix(figure, self.cells)
        second = Verdict(NONE, "It is the key.") if figure is self.key else against_key(figure, self.key)
        return Option(figure, first, second) if first and second else None


def draw_item(name: str, set_name: str, puzzle: Puzzle, options: Sequence[Option], difficulty: float) -> DrawnItem:
    key = [option.figure for option in options].index(puzzle.key) + 1
    item = Item(
        name,
        set_name,
        key,
        cells=tuple(map(render, puzzle.cells)),
        options=tuple(render(option.figure) for option in options),
        matrix=render_pattern(puzzle.pattern) if puzzle.pattern else None,
    )
    codes = tuple(
        OptionCodes(name, number, number == key, option.kind1.code, option.kind2.code)
        for number, option in enumerate(options, 1)
    )
    reasons = tuple({Kind.ONE: option.kind1.reason, Kind.TWO: option.kind2.reason} for option in options)
    return DrawnItem(item, codes, reasons, difficulty)
