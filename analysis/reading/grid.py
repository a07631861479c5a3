"""Response cells laid out a row for each sitting, whatever shape their files had."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from analysis.respondents import MAX_RESPONDENTS, MAX_RESPONSES
from core.errors import UserError
from core.names import fold, listing

ABSENT = -1
"""The file has no cell for this sitting and item."""

_MODEL_WORDS = {"asti", "model", "extended"}

Cells = NDArray[np.int32]


@dataclass(frozen=True)
class Sittings:
    """What one table holds. A sitting is one pass through the items: a respondent, until IDs are found to repeat."""

    name: str
    ids: list[str]
    attributes: dict[str, list[str]]
    cells: Cells
    """Positions in the list of tokens, or ABSENT."""
    lines: Cells
    """The line of each cell."""
    marks: NDArray[np.int8] | None = None
    """The file's own scoring of each cell: 1, 0 or ABSENT."""

    @cached_property
    def from_solve(self) -> bool:
        """Output of `solve` has no attribute but a group, which names the model."""
        groups = set(self.attributes["group"]) if list(self.attributes) == ["group"] else {""}
        return all(fold(group).partition(" ")[0] in _MODEL_WORDS for group in groups)


@dataclass
class Numbering(dict[str, int]):
    """Numbers texts in order of first appearance. Those that `reduce` makes equal share a number."""

    reduce: Callable[[str], str] = str
    numbers: dict[str, int] = field(default_factory=dict)

    def __missing__(self, text: str) -> int:
        self[text] = self.numbers.setdefault(self.reduce(text), len(self.numbers))
        return self[text]

    def number(self, texts: Sequence[str]) -> Cells:
        return np.fromiter(map(self.__getitem__, texts), dtype=np.int32, count=len(texts))


class Grid:
    """The sittings of all the tables, one under another."""

    def __init__(self, parts: Sequence[Sittings], tokens: Numbering) -> None:
        self.parts = parts
        self.tokens = list(tokens.numbers)
        self.starts = [0, *accumulate(len(part.ids) for part in parts)]
        self.cells = np.concatenate([part.cells for part in parts])
        self.files = listing((part.name for part in parts), most=3)

    def by_file(self) -> Iterator[Cells]:
        return (part.cells for part in self.parts)

    def place(self, row: int, item: int) -> str:
        at = int(np.searchsorted(self.starts, row, side="right")) - 1
        return f"{self.parts[at].name}, line {self.parts[at].lines[row - self.starts[at], item]}"


def check_count(name: str, respondents: int, items: int) -> None:
    if respondents > MAX_RESPONDENTS or respondents * items > MAX_RESPONSES:
        raise UserError(f"{name} brings more than {MAX_RESPONDENTS:,} respondents or {MAX_RESPONSES:,} responses.")


def empty_cells(name: str, respondents: int, items: int) -> Cells:
    check_count(name, respondents, items)
    return np.full((respondents, items), ABSENT, dtype=np.int32)
