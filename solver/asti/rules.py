"""Every rule that ASTI can induce: a transform, and a set of parallel analogies to test it on."""

from collections.abc import Iterator
from dataclasses import dataclass

from solver.vision.ink import COMPOSITIONS, IDENTITY, TURNS, Composition, Turn

ROWS, COLUMNS, DIAGONALS = "rows", "columns", "diagonals"
ROTATION, ADDITION, COMPOSITION = "rotation", "addition", "composition"

LINES = (
    (ROWS, "ABC", "DEF", "GH"),
    (COLUMNS, "ADG", "BEH", "CF"),
    (DIAGONALS, "FGB", "HCD", "AE"),
    (DIAGONALS, "FHA", "GCE", "BD"),
)
"""The two whole lines and the partial one of a 3×3 matrix, whose cells are A B C / D E F / G H."""


@dataclass(frozen=True)
class AnalogySet:
    direction: str
    analogies: tuple[str, ...]
    """Cell names, the last of which is the target: `AB` is A → B, and `ABC` is A with B → C."""
    applied_to: str


@dataclass(frozen=True, eq=False)
class Rule:
    transform: Turn | Composition
    over: AnalogySet
    rank: int
    """Settles tied fits: the simpler rule has the lower rank."""

    @property
    def mechanism(self) -> str | None:
        """The switch that the rule needs besides its direction. Identity needs none."""
        if isinstance(self.transform, Composition):
            return COMPOSITION
        return None if self.transform is IDENTITY else ROTATION


def _pair_sets() -> Iterator[AnalogySet]:
    for direction, first, second, partial in LINES:
        yield AnalogySet(direction, (first[:2], second[:2], partial), partial[1])
        yield AnalogySet(direction, (first[1:], second[1:]), partial[1])
        yield AnalogySet(direction, (first[::2], second[::2]), partial[0])


def _rules(pairs: list[AnalogySet], triples: list[AnalogySet]) -> tuple[Rule, ...]:
    turned = [(turn, over) for turn in TURNS for over in pairs]
    composed = [(composition, over) for composition in COMPOSITIONS for over in triples]
    listed: list[tuple[Turn | Composition, AnalogySet]] = [*turned, *composed]
    return tuple(Rule(transform, over, rank) for rank, (transform, over) in enumerate(listed))


RULES = {
    2: _rules([AnalogySet(ROWS, ("AB",), "C"), AnalogySet(COLUMNS, ("AC",), "B")], []),
    3: _rules(list(_pair_sets()), [AnalogySet(direction, (a, b), partial) for direction, a, b, partial in LINES]),
}
