"""Tests with a known distribution. One that cannot be computed says why, and never gives NaN."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from analysis.stats.coding import Floats, defined

ALPHA = 0.05
NO_VARIANCE = 1e-14
"""Below this, a variance is rounding error."""

_TOO_FEW = "Each group needs at least two respondents with a value."
_CONSTANT = "The values do not vary within the groups."


@dataclass(frozen=True)
class Outcome:
    statistic: float | None = None
    p: float | None = None
    df: float | None = None
    df2: float | None = None
    n: float | None = None
    difference: float | None = None
    effect: float | None = None
    note: str = ""


def mean_and_sd(values: Floats) -> tuple[int, float | None, float | None]:
    """The count, mean and sample SD of the values that are not NaN."""
    values = defined(values)
    count = len(values)
    return count, float(values.mean()) if count else None, float(values.std(ddof=1)) if count > 1 else None


def chi_square(a: Floats, b: Floats) -> Outcome:
    """Pearson's test that two rows of counts share one distribution, uncorrected. The effect is Cramér's V."""
    observed = np.array([a, b])[:, a + b > 0]
    total = float(observed.sum())
    if not (a.sum() and b.sum()):
        return Outcome(n=total, note="One of the groups made no typed error.")
    if observed.shape[1] < 2:
        return Outcome(n=total, note="Every error is of one type.")
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / total
    return _pearson(observed, expected)


def chi_square_fit(counts: Floats, reference: Floats) -> Outcome:
    """Goodness of fit of one row of counts to the proportions of another. The effect is Cohen's w."""
    total = float(counts.sum())
    if not (total and reference.sum()):
        return Outcome(n=total, note="One of the groups made no typed error.")
    if counts[reference == 0].any():
        return Outcome(n=total, note="The first group made a type of error that the second never made.")
    if np.count_nonzero(reference) < 2:
        return Outcome(n=total, note="Every error is of one type.")
    return _pearson(counts[reference > 0], reference[reference > 0] * total / reference.sum())


def _pearson(observed: Floats, expected: Floats) -> Outcome:
    statistic, df = float(((observed - expected) ** 2 / expected).sum()), observed.shape[-1] - 1
    total = float(observed.sum())
    note = "An expected count is below 5, so p is approximate." if expected.min() < 5 else ""
    p = float(special.chdtrc(df, statistic))
    return Outcome(statistic, p, df, n=total, effect=math.sqrt(statistic / total), note=note)


def anova(groups: Sequence[Floats]) -> Outcome:
    """One-way ANOVA: F = mean square between ÷ mean square within. The effect is η²."""
    groups = [values for values in map(defined, groups) if len(values)]
    total = sum(map(len, groups))
    if len(groups) < 2 or total == len(groups):
        return Outcome(n=total, note="It takes two groups with values, and more respondents than groups.")
    grand = np.concatenate(groups).mean()
    between = float(sum(len(values) * (values.mean() - grand) ** 2 for values in groups))
    within = float(sum(((values - values.mean()) ** 2).sum() for values in groups))
    df, df2 = len(groups) - 1, total - len(groups)
    if within / df2 < NO_VARIANCE:
        return Outcome(n=total, note=_CONSTANT)
    statistic = (between / df) / (within / df2)
    return Outcome(
        statistic, float(special.fdtrc(df, df2, statistic)), df, df2, total, effect=between / (between + within)
    )


def welch(a: Floats, b: Floats) -> Outcome:
    """Welch's t for mean(a) − mean(b), two-sided. The effect is Hedges' g, on the pooled SD."""
    parts = _welch_parts(a, b)
    if isinstance(parts, Outcome):
        return parts
    difference, error, df, pooled_sd, n = parts
    correction = math.exp(math.lgamma((n - 2) / 2) - math.lgamma((n - 3) / 2)) / math.sqrt((n - 2) / 2)
    t = difference / error
    return Outcome(t, _two_sided(t, df), df, n=n, difference=difference, effect=correction * difference / pooled_sd)


def equivalence(a: Floats, b: Floats, margin: float) -> Outcome:
    """Two one-sided Welch tests that the means differ by less than the margin (Schuirmann, 1987): the weaker one."""
    parts = _welch_parts(a, b)
    if isinstance(parts, Outcome):
        return parts
    difference, error, df, _, n = parts
    t = (margin - abs(difference)) / error
    return Outcome(t, float(special.stdtr(df, -t)), df, n=n, difference=difference)


def _welch_parts(a: Floats, b: Floats) -> tuple[float, float, float, float, int] | Outcome:
    a, b = defined(a), defined(b)
    n = len(a) + len(b)
    if min(len(a), len(b)) < 2:
        return Outcome(n=n, note=_TOO_FEW)
    difference = float(a.mean() - b.mean())
    variances, sizes = np.array([a.var(ddof=1), b.var(ddof=1)]), np.array([len(a), len(b)])
    if variances.sum() < NO_VARIANCE:
        return Outcome(n=n, difference=difference, note=_CONSTANT)
    errors = variances / sizes
    df = float(errors.sum() ** 2 / (errors**2 / (sizes - 1)).sum())
    return difference, math.sqrt(errors.sum()), df, math.sqrt(variances @ (sizes - 1) / (n - 2)), n


def one_sample(values: Floats) -> Outcome:
    """Student's t for a mean of zero, two-sided. The effect is Cohen's d."""
    n, mean, sd = mean_and_sd(values)
    if mean is None or sd is None:
        return Outcome(n=n, difference=mean, note=_TOO_FEW)
    if sd**2 < NO_VARIANCE:
        return Outcome(n=n, difference=mean, note=_CONSTANT)
    t = mean / sd * math.sqrt(n)
    return Outcome(t, _two_sided(t, n - 1), n - 1, n=n, difference=mean, effect=mean / sd)


def _two_sided(t: float, df: float) -> float:
    return float(2 * special.stdtr(df, -abs(t)))


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's (1979) step-down adjustment, over the tests that could be computed."""
    ranked = sorted((p, at) for at, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, at) in enumerate(ranked):
        adjusted[at] = highest = min(1.0, max(highest, p * (len(ranked) - rank)))
    return adjusted
