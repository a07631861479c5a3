"""Groups' error proportions, and the tests between them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, permutations

import numpy as np

from analysis.respondents import RespondentKind
from analysis.stats import classical, resampling
from analysis.stats.classical import ALPHA, Outcome
from analysis.stats.coding import TYPES, Errors, Floats, defined
from analysis.stats.groups import Group
from analysis.stats.settings import Settings
from core.codebook import ErrorType

Interval = tuple[float, float]


@dataclass(frozen=True)
class Proportion:
    group: Group
    error_type: ErrorType
    n: int
    mean: float | None
    sd: float | None
    chance: float | None
    errors: float


@dataclass(frozen=True)
class Result:
    test: str
    groups: tuple[Group, ...]
    error_type: ErrorType | None
    outcome: Outcome
    p_holm: float | None = None
    interval: Interval | None = None
    """Of the difference, from the bootstrap."""

    @property
    def label(self) -> str:
        return " vs ".join(group.name for group in self.groups)

    @property
    def significant(self) -> bool:
        return self.p_holm is not None and self.p_holm < ALPHA

    @property
    def involves_model(self) -> bool:
        return any(group.kind is RespondentKind.MODEL for group in self.groups)


def adjusted(results: Iterable[Result]) -> list[Result]:
    """Treat these tests as one family for Holm's adjustment."""
    results = list(results)
    p_values = classical.holm([result.outcome.p for result in results])
    return [replace(result, p_holm=p) for result, p in zip(results, p_values, strict=True)]


@dataclass(frozen=True)
class Comparison:
    """Each result is computed when it is first asked for, so a page pays only for what it shows."""

    groups: Sequence[Group]
    errors: Errors
    settings: Settings
    matched: bool = False
    """Whether the groups' rows line up as tuples."""

    @cached_property
    def proportions(self) -> list[Proportion]:
        return [
            Proportion(
                group,
                error_type,
                *classical.mean_and_sd(self._of(group, at)),
                chance=classical.mean_and_sd(self.errors.chance[group.rows, at])[1],
                errors=float(self.errors.counts[group.rows, at].sum()),
            )
            for group in self.groups
            for at, error_type in enumerate(TYPES)
        ]

    def interval(self, error_type: ErrorType, group: Group, minus: Group | None = None) -> Interval | None:
        """The bootstrap interval of a group's mean, or of its difference from another's."""
        at = TYPES.index(error_type)
        if any(len(defined(self._of(side, at))) < 2 for side in (group, minus or group)):
            return None
        means = self._resampled[group.name][:, at]
        return resampling.interval(means - self._resampled[minus.name][:, at] if minus else means)

    @cached_property
    def permutation(self) -> list[Result]:
        return self._permute("permutation", self.errors.proportions)

    @cached_property
    def permutation_chance(self) -> list[Result]:
        return self._permute("permutation_chance", self.errors.proportions - self.errors.chance)

    @cached_property
    def chi_square(self) -> list[Result]:
        return adjusted(
            Result("chi_square", pair, None, classical.chi_square(*map(self._pooled, pair)))
            for pair in combinations(self.groups, 2)
        )

    @cached_property
    def chi_square_fit(self) -> list[Result]:
        return adjusted(
            Result("chi_square_fit", pair, None, classical.chi_square_fit(*map(self._pooled, pair)))
            for pair in permutations(self.groups, 2)
        )

    @cached_property
    def anova(self) -> list[Result]:
        return adjusted(
            Result("anova", tuple(self.groups), error_type, classical.anova([self._of(g, at) for g in self.groups]))
            for at, error_type in enumerate(TYPES)
            if len(self.groups) > 1
        )

    @cached_property
    def welch(self) -> list[Result]:
        return adjusted(
            Result("welch_t", pair, error_type, classical.welch(a, b), interval=self.interval(error_type, *pair))
            for pair, error_type, a, b in self._pairs_by_type()
        )

    @cached_property
    def equivalence(self) -> list[Result]:
        return adjusted(
            Result("equivalence", pair, error_type, classical.equivalence(a, b, self.settings.margin))
            for pair, error_type, a, b in self._pairs_by_type()
        )

    @cached_property
    def against_chance(self) -> list[Result]:
        excess = self.errors.proportions - self.errors.chance
        return adjusted(
            Result("chance", (group,), error_type, classical.one_sample(excess[group.rows, at]))
            for group in self.groups
            for at, error_type in enumerate(TYPES)
        )

    @property
    def headline(self) -> list[Result]:
        return [*self.permutation, *self.chi_square, *self.anova]

    @property
    def results(self) -> list[Result]:
        return [
            *(*self.permutation, *self.permutation_chance, *self.chi_square, *self.chi_square_fit),
            *(*self.anova, *self.welch, *self.equivalence, *self.against_chance),
        ]

    def _of(self, group: Group, at: int) -> Floats:
        return self.errors.proportions[:, at].take(group.rows)

    def _pooled(self, group: Group) -> Floats:
        return np.asarray(self.errors.counts[group.rows].sum(axis=0), dtype=np.float64)

    def _pairs_by_type(self) -> Iterator[tuple[tuple[Group, Group], ErrorType, Floats, Floats]]:
        for pair in combinations(self.groups, 2):
            for at, error_type in enumerate(TYPES):
                yield pair, error_type, self._of(pair[0], at), self._of(pair[1], at)

    def _permute(self, test: str, values: Floats) -> list[Result]:
        def outcome(pair: tuple[Group, Group]) -> Outcome:
            a, b = sorted(pair, key=lambda group: group.name)
            rng = resampling.generator(self.settings.seed, "permutation", a.name, b.name)
            return resampling.permutation_test(values[a.rows], values[b.rows], rng, paired=self.matched)

        return adjusted(Result(test, pair, None, outcome(pair)) for pair in combinations(self.groups, 2))

    @cached_property
    def _resampled(self) -> dict[str, Floats]:
        """Matched groups share one stream, so that whole tuples are resampled."""
        return {
            group.name: resampling.bootstrap_means(
                self.errors.proportions[group.rows],
                resampling.generator(self.settings.seed, "bootstrap", "" if self.matched else group.name),
            )
            for group in self.groups
        }
