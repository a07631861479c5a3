"""One analysis: codes × responses × settings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from analysis.respondents import NOT_ADMINISTERED, RespondentKind, Respondents, answered, right
from analysis.stats import classical, resampling
from analysis.stats.classical import Outcome
from analysis.stats.coding import Coding, Floats, Mask, Rows, count_errors, defined
from analysis.stats.comparison import Comparison, Result, adjusted
from analysis.stats.groups import MEASURES, Group, chosen_groups, form_groups, measure
from analysis.stats.matching import Matcher
from analysis.stats.settings import Settings
from core.codebook import OverlapRule
from core.errors import UserError

DIFFERENT_ITEMS = "Respondents were given different items, so their totals are not compared."


@dataclass(frozen=True)
class Redraws:
    """One pair's permutation test under other draws of the tied matches."""

    label: str
    p_values: list[float]
    significant: int
    draws: int


class Analysis:
    def __init__(self, coding: Coding, respondents: Respondents, settings: Settings) -> None:
        self.coding, self.respondents, self.settings = coding, respondents, settings
        groups, exclusions = form_groups(respondents, coding.items, settings)
        self.groups = chosen_groups(groups, settings.only)
        compared = {"", *(group.name for group in self.groups)}
        self.exclusions = [one for one in exclusions if one.group in compared or not settings.only]
        self.rows = np.concatenate([group.rows for group in self.groups])

        given = respondents.choices[self.rows] != NOT_ADMINISTERED
        self.common: Mask = given.all(axis=0)
        self.scored: Mask = self.common if settings.common_items else given.any(axis=0)
        self.same_items = bool((self.common == self.scored).all())
        self.analysed: Mask = coding.select(settings.items) & self.scored
        if not self.analysed.any():
            raise UserError("None of the chosen items was given to these respondents. Choose other items or groups.")
        self.choices = np.where(self.scored, respondents.choices, np.uint8(NOT_ADMINISTERED))
        self._right = right(self.choices, coding.items)
        self.scores: Rows = self._right.sum(axis=1)

        errors = count_errors(self.choices, coding.by_type(settings.rule), self.analysed)
        self.full = Comparison(self.groups, errors, settings)
        self.main = self._match(settings.seed) if settings.match else self.full
        """What the report leads with: the matched groups, if matching was asked for."""

    def has(self, kind: RespondentKind) -> bool:
        return any(group.kind is kind for group in self.groups)

    @cached_property
    def untyped_errors(self) -> Floats:
        """Each respondent's wrong choices of options that are not coded yet."""
        wrong = (answered(self.choices) & ~self._right)[:, self.analysed].sum(axis=1)
        return np.asarray(wrong - self.full.errors.counts.sum(axis=1))

    @cached_property
    def measures(self) -> dict[str, Floats]:
        """Score, and age and IQ if anyone has them."""
        values = {name: measure(self.respondents, name)[0] for name in MEASURES}
        known = {name: column for name, column in values.items() if len(defined(column[self.rows]))}
        return {"score": self.scores.astype(np.float64), **known}

    def measure_tests(self, groups: Sequence[Group]) -> list[Result]:
        """Do the groups differ in score, age or IQ? An ANOVA for each, and Welch's t for each pair."""
        results = []
        for name, values in self.measures.items():
            known = tuple(group for group in groups if len(defined(values[group.rows])))
            if len(known) < 2:
                continue
            if name == "score" and not self.same_items:
                results.append(Result("score_anova", known, None, Outcome(note=DIFFERENT_ITEMS)))
                continue
            overall = classical.anova([values[group.rows] for group in known])
            results += adjusted([Result(f"{name}_anova", known, None, overall)])
            results += adjusted(
                Result(f"{name}_welch_t", (a, b), None, classical.welch(values[a.rows], values[b.rows]))
                for a, b in combinations(known, 2)
            )
        return results

    @cached_property
    def by_rule(self) -> dict[OverlapRule, Comparison]:
        """The main comparison under each overlap rule, the study's own first."""
        comparisons = {self.settings.rule: self.main}
        for rule in OverlapRule:
            if rule not in comparisons:
                errors = count_errors(self.choices, self.coding.by_type(rule), self.analysed)
                comparisons[rule] = replace(self.main, errors=errors) if self.coding.overlaps() else self.main
        return comparisons

    @cached_property
    def rule_dependent(self) -> list[Result]:
        """The headline tests that are significant under one overlap rule and not under another."""
        headlines = (each.headline for each in self.by_rule.values())
        return [same[0] for same in zip(*headlines, strict=True) if len({test.significant for test in same}) > 1]

    @cached_property
    def redraws(self) -> list[Redraws]:
        # Large samples hardly move between draws, and each draw costs more.
        count = 40 if sum(len(group.rows) for group in self.main.groups) * (len(self.groups) - 1) <= 2000 else 10
        draws = [self._match(self.settings.seed + number).permutation for number in range(1, count + 1)]
        return [
            Redraws(
                tests[0].label,
                [test.outcome.p for test in tests if test.outcome.p is not None],
                sum(test.significant for test in tests),
                count,
            )
            for tests in zip(*draws, strict=True)
        ]

    @cached_property
    def exact_tuples(self) -> int:
        return int((np.ptp([self.scores[group.rows] for group in self.main.groups], axis=0) == 0).sum())

    @cached_property
    def _matcher(self) -> Matcher:
        if len(self.groups) < 2:
            raise UserError("Matching needs at least two groups.")
        if not self.same_items:
            raise UserError(f"{DIFFERENT_ITEMS} To match on score, use only the items that everyone was given.")
        return Matcher([self.scores[group.rows] for group in self._by_name], self.settings.tolerance)

    @property
    def _by_name(self) -> list[Group]:
        return sorted(self.groups, key=lambda group: group.name)

    def _match(self, seed: int) -> Comparison:
        tuples = self._matcher.draw(resampling.generator(seed, "matching"))
        if not len(tuples):
            ranges = "; ".join(
                f"{group.name} {self.scores[group.rows].min()} to {self.scores[group.rows].max()}"
                for group in self.groups
            )
            raise UserError(
                f"No respondents can be matched within a tolerance of {self.settings.tolerance}. "
                f"The scores run: {ranges}. Choose other groups, or a wider tolerance."
            )
        rows = {group.name: group.rows[column] for group, column in zip(self._by_name, tuples.T, strict=True)}
        return replace(self.full, groups=[replace(group, rows=rows[group.name]) for group in self.groups], matched=True)
