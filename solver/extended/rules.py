"""Every rule that an attribute can follow: a relation, and the groups of cells in which it must hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations

from solver.asti.rules import COLUMNS, COMPOSITION, DIAGONALS, LINES, ROTATION, ROWS
from solver.extended.mechanisms import DISTRIBUTION, WHOLE
from solver.extended.relations import (
    COMBINED,
    MOVED_ALIKE,
    MOVED_STEADILY,
    SAME,
    SAME_CHANGE,
    SAME_THREE,
    SAME_TOTAL,
    STEADY,
    Relation,
)

BLANK = "?"
_LINES = [(direction, (first, second, partial + BLANK)) for direction, first, second, partial in LINES]
_BESIDE_THE_BLANK = {*"EFH", BLANK}


@dataclass(frozen=True, eq=False)
class Rule:
    text: str
    relation: Relation
    shown: tuple[str, ...]
    """The groups of given cells that bear it out, such as `AB`."""
    asked: tuple[str, ...]
    """The groups that end in the blank."""
    cost: float
    """−log of its odds before any cell is seen. A more elaborate rule needs more evidence."""
    needs: frozenset[str]


def _rule(text: str, relation: Relation, groups: Sequence[str], cost: float, *needs: str) -> Rule:
    shown, asked = (tuple(group for group in groups if (BLANK in group) is wanted) for wanted in (False, True))
    is_two_by_two = set("".join(groups)) <= {*"ABC", BLANK}
    is_local = is_two_by_two or any(set(group) <= _BESIDE_THE_BLANK for group in asked)
    return Rule(text, relation, shown, asked, cost, frozenset(needs if is_local else (*needs, WHOLE)))


def _two_by_two() -> Iterator[Rule]:
    yield _rule("is the same throughout", SAME, ["AB", "AC", "B?", "C?"], 3)
    for direction, first, last in ((ROWS, "AB", "C?"), (COLUMNS, "AC", "B?")):
        along = f"along {direction}"
        yield _rule(f"stays the same {along}", SAME, [first, last], 2, direction)
        # These two have only one group in which to earn their odds, so they start with more.
        yield _rule(f"changes in the same way {along}", SAME_CHANGE, [first + last], 1, direction)
        yield _rule(f"turns or moves in the same way {along}", MOVED_ALIKE, [first + last], 0, direction, ROTATION)


def _three_by_three() -> Iterator[Rule]:
    yield _rule("is the same throughout", SAME, ["AB", "BC", "CF", "DE", "EF", "DG", "GH", "F?", "H?"], 2)
    for direction, lines in _LINES:
        yield from _along_diagonals(lines) if direction == DIAGONALS else _along_sides(direction, lines)
    for (direction, lines), (across, crossing) in permutations(_LINES, 2):
        # Each line's cells, in the order in which the other direction's lines cross it.
        a, b, last = ("".join(cell for cross in crossing for cell in line if cell in cross) for line in lines)
        steps = [a[:2] + b[:2], a[1:] + b[1:], b[:2] + last[:2], b[1:] + last[1:], a[::2] + last[::2]]
        slanted = (DIAGONALS, DISTRIBUTION) if DIAGONALS in (direction, across) else ()
        cost, way = 5 if slanted else 4, f"in the same way along {direction}"
        if direction != DIAGONALS or (across == DIAGONALS and lines < crossing):
            yield _rule(f"changes {way}", SAME_CHANGE, steps, cost, direction, *slanted)
        yield _rule(f"turns or moves {way}", MOVED_ALIKE, steps, cost, direction, ROTATION, *slanted)


def _along_diagonals(lines: Sequence[str]) -> Iterator[Rule]:
    """Three values that each come once in every row and column are constant along one set of diagonals."""
    yield _rule(
        "has each of three values once in every row and column", SAME, _steps(lines), 3, DIAGONALS, DISTRIBUTION
    )
    yield _rule("has the same total along diagonals", SAME_TOTAL, _paired(lines), 6, DIAGONALS, DISTRIBUTION)


def _along_sides(direction: str, lines: Sequence[str]) -> Iterator[Rule]:
    def rule(text: str, relation: Relation, groups: Sequence[str], cost: float, *needs: str) -> Rule:
        return _rule(f"{text} along {direction}", relation, groups, cost, direction, *needs)

    chain = [first + second for first, second in pairwise(_steps(lines))]
    yield rule("stays the same", SAME, _steps(lines), 3)
    yield rule("changes steadily", STEADY, lines, 4)
    yield rule("changes by equal steps", SAME_CHANGE, chain, 4)
    yield rule("has the same three values", SAME_THREE, _paired(lines), 4, DISTRIBUTION)
    yield rule("has the same total", SAME_TOTAL, _paired(lines), 4, DISTRIBUTION)
    yield rule("turns or moves steadily", MOVED_STEADILY, lines, 4, ROTATION)
    yield rule("turns or moves by equal steps", MOVED_ALIKE, chain, 4, ROTATION)
    yield rule("turns or moves from first to last", MOVED_ALIKE, _paired([line[::2] for line in lines]), 4, ROTATION)
    for name, relation in COMBINED.items():
        yield rule(f"combines as “{name}”", relation, lines, 5, COMPOSITION)


def _steps(lines: Sequence[str]) -> list[str]:
    return [first + second for line in lines for first, second in pairwise(line)]


def _paired(lines: Sequence[str]) -> list[str]:
    first, second, last = lines
    return [first + second, first + last, second + last]


RULES = {2: tuple(_two_by_two()), 3: tuple(_three_by_three())}
