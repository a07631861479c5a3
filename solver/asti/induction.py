"""Inducing the rule that fits an item best, and drawing what it predicts for the blank."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heapreplace
from statistics import fmean

from core.booklet import CELL_NAMES
from solver.asti.rules import RULES, Rule
from solver.interface import Setting
from solver.vision.ink import IDENTITY, Composition, Ink, Offset, add, mass, shift, subtract
from solver.vision.prepare import Prepared
from solver.vision.search import Match, Searchable, best_match, ceiling, close_ceiling


@dataclass(frozen=True, eq=False)
class Fit:
    rule: Rule
    matches: tuple[Match, ...]
    """One for each of the rule's analogies."""

    @cached_property
    def mean(self) -> float:
        return _mean([match.similarity for match in self.matches])

    @property
    def standing(self) -> tuple[float, int]:
        """Greater for the better rule."""
        return self.mean, -self.rule.rank

    @cached_property
    def best(self) -> tuple[str, Offset]:
        """The best-fitting analogy and its offset. Ties go to the smallest shift, then to the first analogy."""
        analogy, match = min(
            zip(self.rule.over.analogies, self.matches, strict=True),
            key=lambda pair: (-pair[1].similarity, pair[1].offset[0] ** 2 + pair[1].offset[1] ** 2),
        )
        return analogy, match.offset


@dataclass(frozen=True)
class Remainder:
    """What a transform leaves unexplained in the best analogy."""

    ink: Ink
    is_added: bool


class _Trial:
    """A rule that is yet to be fitted, with the most that each of its analogies could score."""

    def __init__(self, rule: Rule, pairs: list[tuple[Searchable, Searchable]]) -> None:
        self._rule, self._pairs = rule, pairs
        self._turn = IDENTITY if isinstance(rule.transform, Composition) else rule.transform
        self._ceilings = [ceiling(source, target, self._turn) for source, target in pairs]
        self._tightened = 0
        self._matches: list[Match] = []
        self.hope = _mean(self._ceilings), -rule.rank
        """The best standing that the rule could still reach."""

    def __lt__(self, other: "_Trial") -> bool:
        """The most hopeful comes first in a heap."""
        return self.hope > other.hope

    @property
    def fit(self) -> Fit | None:
        return Fit(self._rule, tuple(self._matches)) if len(self._matches) == len(self._pairs) else None

    def advance(self) -> None:
        """Lower one analogy's ceiling. Each gets a quick search before any gets the exact one."""
        if (at := self._tightened) < len(self._pairs):
            self._ceilings[at] = min(self._ceilings[at], close_ceiling(*self._pairs[at], self._turn))
            self._tightened += 1
        else:
            at = len(self._matches)
            self._matches.append(best_match(*self._pairs[at], self._turn))
            self._ceilings[at] = self._matches[at].similarity
        self.hope = _mean(self._ceilings), -self._rule.rank


class Induction:
    """One item's fits. A family's leader is searched for once, however many configurations ask for it."""

    def __init__(self, item: Prepared) -> None:
        self.item = item
        self._cells = dict(zip(CELL_NAMES, Searchable.together(item.cells, item.full), strict=False))
        self._leaders: dict[tuple[str, str | None], Fit | None] = {}
        self._families: dict[tuple[str, str | None], list[Rule]] = {}
        for rule in RULES[item.size]:
            self._families.setdefault((rule.over.direction, rule.mechanism), []).append(rule)

    def winner(self, setting: Setting) -> Fit:
        leaders = (self._leader(*family) for family in self._families_of(setting))
        return max(filter(None, leaders), key=lambda fit: fit.standing)

    def ranking(self, setting: Setting) -> Iterator[Fit]:
        """Every rule that the setting allows, best first."""
        return self._best_first(rule for family in self._families_of(setting) for rule in self._families[family])

    def cell(self, name: str) -> Ink:
        return self._cells[name].ink

    def transformed(self, rule: Rule, names: str, offset: Offset = (0, 0)) -> Ink:
        return shift(rule.transform(*map(self.cell, names)), offset)

    def remainder(self, fit: Fit) -> Remainder:
        """b − a′ to add, unless a′ has more ink outside b than b has outside a′; then a′ − b to subtract."""
        analogy, offset = fit.best
        source, target = self.transformed(fit.rule, analogy[:-1]), self.cell(analogy[-1])
        # Each has its own mass less the overlap outside the other, so comparing masses is the same test.
        if mass(source) <= mass(target):
            return Remainder(subtract(target, shift(source, offset)), is_added=True)
        return Remainder(subtract(shift(source, offset), target), is_added=False)

    def prediction(self, fit: Fit, *, with_remainder: bool) -> Ink:
        drawn = self.transformed(fit.rule, fit.rule.over.applied_to, fit.best[1])
        if not with_remainder:
            return drawn
        remainder = self.remainder(fit)
        return add(drawn, remainder.ink, self.item.full) if remainder.is_added else subtract(drawn, remainder.ink)

    def _families_of(self, setting: Setting) -> list[tuple[str, str | None]]:
        return [family for family in self._families if family[0] in setting and family[1] in (None, *setting)]

    def _leader(self, direction: str, mechanism: str | None) -> Fit | None:
        """The best rule of one family, or None if identity, which is always on, does as well in that direction."""
        family = direction, mechanism
        if family not in self._leaders:
            identity = self._leader(direction, None) if mechanism else None
            self._leaders[family] = next(self._best_first(self._families[family], rival=identity), None)
        return self._leaders[family]

    def _best_first(self, rules: Iterable[Rule], rival: Fit | None = None) -> Iterator[Fit]:
        """The rules that beat the rival. Only the most hopeful is ever worked on, so most are never fitted."""
        trials = sorted(map(self._trial, rules))
        while trials and (rival is None or trials[0].hope > rival.standing):
            if fit := trials[0].fit:
                heappop(trials)
                yield fit
            else:
                trials[0].advance()
                heapreplace(trials, trials[0])

    def _trial(self, rule: Rule) -> _Trial:
        return _Trial(rule, [(self._source(rule, names[:-1]), self._cells[names[-1]]) for names in rule.over.analogies])

    def _source(self, rule: Rule, names: str) -> Searchable:
        if isinstance(rule.transform, Composition):
            return Searchable(rule.transform(*map(self.cell, names)), self.item.full)
        return self._cells[names]


def _mean(similarities: list[float]) -> float:
    # Without rounding, the mean of three equal fits can differ from the mean of two in the last bit.
    return round(fmean(similarities), 12)
