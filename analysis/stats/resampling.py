"""Seeded permutation tests and bootstrap intervals."""

import hashlib

import numpy as np

from analysis.stats.classical import NO_VARIANCE, Outcome
from analysis.stats.coding import Floats, Rows, defined

_SIDE = 100
PERMUTATIONS = _SIDE * _SIDE - 1
BOOTSTRAPS = 1999
_BLOCK = 256
_BATCH = 1_000_000


def generator(seed: int, *purpose: str) -> np.random.Generator:
    """A stream of its own for each purpose, so that adding a group leaves the other groups' draws as they were."""
    return np.random.default_rng([seed, *hashlib.sha256("\0".join(purpose).encode()).digest()[:8]])


def permutation_test(a: Floats, b: Floats, rng: np.random.Generator, *, paired: bool = False) -> Outcome:
    """Do two groups' rows differ in mean? The statistic is Σ t² over the columns, with Welch's t.

    Studentising keeps the level when groups differ in size and spread (Janssen, 1997). The draws cross 100 shuffles of
    the labels with 100 shuffles of the rows, the first of each being the real order. Any two draws are independent, so
    p is as precise as from 9,999 separate shuffles, and the work is one matrix product.
    When `paired`, a shuffle only swaps rows within their pairs.
    """
    if paired:
        complete = ~np.isnan(a[:, 0] + b[:, 0])
        a, b = a[complete], b[complete]
    else:
        a, b = defined(a), defined(b)
    size, total = len(a), len(a) + len(b)
    if min(len(a), len(b)) < 2:
        return Outcome(n=total, note="Each group needs at least two respondents who made a typed error.")

    def shuffle(number: int) -> Rows:
        if number == 0:
            return np.arange(total)
        if paired:
            return (np.arange(total) + size * np.tile(rng.integers(2, size=size), 2)) % total
        return rng.permutation(total)

    values = np.concatenate([a, b])
    values -= values.mean(axis=0)
    moments = np.hstack([values, values**2])
    labels = np.array([shuffle(number) < size for number in range(_SIDE)])
    orders = np.array([shuffle(number).astype(np.int32) for number in range(_SIDE)])
    crossed = np.zeros((_SIDE, _SIDE * moments.shape[1]))
    # A block of rows at a time stays in the processor's cache, so the time grows in step with the sample.
    for block in (slice(start, start + _BLOCK) for start in range(0, total, _BLOCK)):
        shuffled = moments.take(orders[:, block].T, axis=0)
        crossed += labels[:, block] @ shuffled.reshape(len(shuffled), -1)
    sums = crossed.reshape(_SIDE * _SIDE, -1).T
    statistics = _squared_t(sums, moments.sum(axis=0)[:, None] - sums, size, total - size)
    p = float(np.mean(statistics >= statistics[0] * (1 - 1e-9) - 1e-12))
    if np.isinf(statistics[0]):
        return Outcome(p=p, n=total, note="The groups differ with no variation inside them, so Σt² is infinite.")
    return Outcome(float(statistics[0]), p, n=total)


def _squared_t(first: Floats, second: Floats, n_first: int, n_second: int) -> Floats:
    """Σ t² for each draw, from each group's sums and sums of squares (a column for each draw)."""
    means, errors = [], []
    for sums, n in ((first, n_first), (second, n_second)):
        mean, mean_square = np.vsplit(np.ascontiguousarray(sums) / n, 2)
        means.append(mean)
        errors.append((mean_square - mean**2) / (n - 1))
    gap, error = (means[0] - means[1]) ** 2, errors[0] + errors[1]
    flat = np.where(gap > NO_VARIANCE, np.inf, 0.0)
    return np.asarray(np.divide(gap, error, out=flat, where=error > NO_VARIANCE).sum(axis=0), dtype=np.float64)


def bootstrap_means(values: Floats, rng: np.random.Generator) -> Floats:
    """The column means of 1,999 resamples of the rows. Rows of NaN are drawn too, so that tuples stay aligned."""
    count = len(values)
    usable = ~np.isnan(values[:, :1])
    filled = np.hstack([np.where(usable, values, 0), usable])
    batch = max(1, _BATCH // max(count, 1))
    sums = []
    for start in range(0, BOOTSTRAPS, batch):
        draws = min(batch, BOOTSTRAPS - start)
        picks = rng.integers(max(count, 1), size=(draws, count)) + count * np.arange(draws)[:, None]
        sums.append(np.bincount(picks.ravel(), minlength=draws * count).reshape(draws, count) @ filled)
    totals = np.concatenate(sums)
    means: Floats = totals[:, :-1] / np.where(totals[:, -1:] > 0, totals[:, -1:], np.nan)
    return means


def interval(resampled: Floats) -> tuple[float, float]:
    """The 95% percentile interval."""
    low, high = np.quantile(defined(resampled), [0.025, 0.975])
    return float(low), float(high)
