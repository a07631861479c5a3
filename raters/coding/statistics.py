"""Agreement between raters on unordered categories. No Django here.

Each coefficient is (pa − pe) ÷ (1 − pe), and is computed from sums over units, so that one formula serves the
estimate and every bootstrap draw. Standard errors linearise it as in Gwet, Handbook of Inter-Rater Reliability
(2014), chapter 5. For Cohen's κ that equals the formula of Fleiss, Cohen and Everitt (1969).
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from statistics import NormalDist
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ratings: TypeAlias = Sequence[Sequence[Hashable | None]]
"""A row per unit and a column per rater. None is a missing rating."""

DRAWS = 2000
_Z = NormalDist().inv_cdf(0.975)
NO_OVERLAP = "no unit was coded by two raters"
ONE_CATEGORY = "only one category was used, so agreement by chance is already perfect"


@dataclass(frozen=True)
class Estimate:
    """A coefficient with its 95% interval, over the `n` units that two or more raters coded."""

    n: int
    value: float | None = None
    se: float | None = None
    low: float | None = None
    high: float | None = None
    reason: str = ""
    """Why the value is undefined."""


@dataclass(frozen=True)
class Counts:
    by_rater: Floats
    """Units × raters × categories: 1 where that rater gave that category."""
    categories: Sequence[Any]

    @classmethod
    def of(cls, ratings: Ratings) -> "Counts":
        categories: dict[Hashable, int] = {}
        given = [
            [-1 if code is None else categories.setdefault(code, len(categories)) for code in row] for row in ratings
        ]
        return cls((np.array(given, ndmin=2)[..., None] == np.arange(len(categories))).astype(float), list(categories))

    def merged(self, wider: Callable[[Any], Hashable]) -> "Counts":
        """With each category counted as the wider one that holds it."""
        targets = [wider(category) for category in self.categories]
        kept = list(dict.fromkeys(targets))
        return Counts(self.by_rater @ np.eye(len(kept))[[kept.index(target) for target in targets]], kept)

    @cached_property
    def votes(self) -> Floats:
        return np.asarray(self.by_rater.sum(axis=1))

    @cached_property
    def raters(self) -> Floats:
        return np.asarray(self.by_rater.sum(axis=(1, 2)))

    @cached_property
    def agreement(self) -> Floats:
        """The share of each unit's pairs of raters that agree, and 0 where it has no pair."""
        votes, raters = self.votes, self.raters
        return np.asarray((votes * (votes - 1)).sum(axis=1) / np.maximum(raters * (raters - 1), 1))


@dataclass(frozen=True)
class Coefficient:
    """A statistic as `from_sums(terms.sum(axis=0))`, with each unit's linearised contribution to it."""

    terms: Floats
    from_sums: Callable[[Floats], Floats]
    linearised: Callable[[float], Floats]


def percent_agreement(counts: Counts) -> Coefficient:
    """The mean share of agreeing pairs, from 0 to 1."""
    paired = counts.raters >= 2
    terms = np.column_stack([counts.agreement, paired])
    return Coefficient(terms, lambda sums: sums[..., 0] / sums[..., 1], lambda _: counts.agreement[paired])


def cohen_kappa(counts: Counts) -> Coefficient:
    """For two raters: pe = Σ p₁ₖ p₂ₖ, from each rater's own shares of the units that both coded."""
    paired = counts.raters == 2
    first, second = (counts.by_rater[:, rater] * paired[:, None] for rater in (0, 1))

    def from_sums(sums: Floats) -> Floats:
        means = sums / sums[..., :1]
        shares1, shares2 = np.split(means[..., 2:], 2, axis=-1)
        return _corrected(means[..., 1], (shares1 * shares2).sum(axis=-1))

    def linearised(kappa: float) -> Floats:
        a, b = first[paired], second[paired]
        chance = (a @ b.mean(axis=0) + b @ a.mean(axis=0)) / 2
        return _contributions(counts.agreement[paired] - chance.mean(), chance, chance.mean(), kappa)

    return Coefficient(np.column_stack([paired, counts.agreement, first, second]), from_sums, linearised)


def fleiss_kappa(counts: Counts) -> Coefficient:
    """pe = Σ πₖ², where πₖ is the mean share of category k in a unit's ratings."""
    return _pooled(counts, lambda shares: shares)


def gwet_ac1(counts: Counts) -> Coefficient:
    """pe = Σ πₖ (1 − πₖ) ÷ (q − 1), over the q categories that were used."""
    return _pooled(counts, lambda shares: (1 - shares) / (shares.shape[-1] - 1))


def _pooled(counts: Counts, chance_of: Callable[[Floats], Floats]) -> Coefficient:
    """A unit with one rating has no agreement, but still counts toward π."""
    rated, paired = counts.raters >= 1, counts.raters >= 2
    shares = counts.votes / np.maximum(counts.raters, 1)[:, None]

    def from_sums(sums: Floats) -> Floats:
        pooled = sums[..., 3:] / sums[..., :1]
        return _corrected(sums[..., 2] / sums[..., 1], (pooled * chance_of(pooled)).sum(axis=-1))

    def linearised(value: float) -> Floats:
        chance = shares[rated] @ chance_of(shares[rated].mean(axis=0))
        excess = (counts.agreement - chance.mean() * paired)[rated] * rated.sum() / paired.sum()
        return _contributions(excess, chance, chance.mean(), value)

    return Coefficient(np.column_stack([rated, paired, counts.agreement, shares]), from_sums, linearised)


def krippendorff_alpha(counts: Counts) -> Coefficient:
    """Nominal α: each of the N pairable ratings weighs the same, and pa is raised by (1 − pa) ÷ N."""
    paired = counts.raters >= 2
    raters, votes = counts.raters * paired, counts.votes * paired[:, None]

    def from_sums(sums: Floats) -> Floats:
        means = sums / sums[..., :1]
        return _corrected(means[..., 1] + (1 - means[..., 1]) / sums[..., 0], (means[..., 2:] ** 2).sum(axis=-1))

    def linearised(_: float) -> Floats:
        weight, pooled = raters[paired] / raters[paired].mean(), votes.sum(axis=0) / raters.sum()
        agreement = counts.agreement[paired] * weight
        pa, pe = agreement.mean(), (pooled**2).sum()
        chance = votes[paired] @ pooled / raters[paired].mean() - pe * (weight - 1)
        raised = pa + (1 - pa) / raters.sum()
        return _contributions(agreement - raised * (weight - 1) - pe, chance, pe, (pa - pe) / (1 - pe))

    return Coefficient(np.column_stack([raters, counts.agreement * raters, votes]), from_sums, linearised)


def _corrected(pa: Floats, pe: Floats) -> Floats:
    return np.where(pe < 1 - 1e-12, (pa - pe) / (1 - pe), np.nan)


def _contributions(excess: Floats, chance: Floats, pe: float, value: float) -> Floats:
    return (excess - 2 * (1 - value) * (chance - pe)) / (1 - pe)


Statistic: TypeAlias = Callable[[Counts], Coefficient]
STATISTICS: tuple[Statistic, ...] = (percent_agreement, cohen_kappa, fleiss_kappa, krippendorff_alpha, gwet_ac1)


def statistics_for(raters: int) -> list[Statistic]:
    return [statistic for statistic in STATISTICS if raters == 2 or statistic is not cohen_kappa]


def estimate(statistic: Statistic, counts: Counts, clusters: Sequence[int] | None = None) -> Estimate:
    """With `clusters` (each unit's item), the interval is a percentile bootstrap over those. Without, it is normal."""
    paired = counts.raters >= 2
    n = int(paired.sum())
    if n == 0:
        return Estimate(0, reason=NO_OVERLAP)
    if statistic is not percent_agreement and np.count_nonzero(counts.votes[paired].sum(axis=0)) == 1:
        return Estimate(n, reason=ONE_CATEGORY)
    coefficient = statistic(counts)
    value = float(coefficient.from_sums(coefficient.terms.sum(axis=0)))
    if clusters is not None:
        return Estimate(n, value, *_bootstrap(coefficient, clusters))
    if n == 1:
        return Estimate(n, value)
    contributions = coefficient.linearised(value)
    # The published formulas divide by n for two raters, and by n − 1 for more.
    se = float(contributions.std(ddof=int(counts.by_rater.shape[1] > 2)) / np.sqrt(len(contributions)))
    lowest = 0.0 if statistic is percent_agreement else -1.0
    return Estimate(n, value, se, max(value - _Z * se, min(lowest, value)), min(value + _Z * se, 1.0))


def _bootstrap(
    coefficient: Coefficient, clusters: Sequence[int]
) -> tuple[float, float, float] | tuple[None, None, None]:
    _, cluster_of = np.unique(clusters, return_inverse=True)
    count = int(cluster_of.max()) + 1
    if count < 2:
        return None, None, None
    sums = np.zeros((count, coefficient.terms.shape[1]))
    np.add.at(sums, cluster_of, coefficient.terms)
    with np.errstate(divide="ignore", invalid="ignore"):
        draws = coefficient.from_sums(_resamples(count) @ sums)
    draws = draws[np.isfinite(draws)]
    low, high = np.quantile(draws, [0.025, 0.975]).tolist()
    return float(draws.std(ddof=1)), low, high


@lru_cache(maxsize=8)
def _resamples(count: int) -> Floats:
    """How often each cluster is drawn in each resample. The seed is fixed, so a page never changes by itself."""
    return np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), DRAWS).astype(float)
