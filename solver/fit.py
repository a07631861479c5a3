"""How close a population of models comes to a group of people, beside chance and the group itself. No Django."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.respondents import Choices, ItemKey, answered, tally
from analysis.stats.coding import Floats, Mask, Rows, count_errors, defined

SPLITS = 200
SEED = 2013

NO_ERRORS = "The group made no errors here."
NO_MODEL_ERRORS = "The model made no errors here."
NO_TYPED_ERRORS = "No error of the group has a type."
NO_TYPED_MODEL_ERRORS = "No error of the model has a type."
NO_CHOICE = "There is only one distracter."
NO_PREFERENCE = "The errors fall evenly on the distracters."
TOO_FEW = "Too few errors to split."


@dataclass(frozen=True)
class Score:
    value: float | None = None
    reason: str = ""
    """Why the value is undefined."""


@dataclass(frozen=True)
class Closeness:
    """One measure, where 1 is a perfect fit: for the model, for even guessing, and for half the group to the other."""

    model: Score
    chance: Score
    ceiling: Score

    @classmethod
    def undefined(cls, reason: str) -> "Closeness":
        return cls(*[Score(reason=reason)] * 3)


@dataclass(frozen=True)
class ItemFit:
    item: ItemKey
    people: dict[int, int]
    model: dict[int, int]
    """Both count the choices of each distracter."""
    overlap: Closeness

    @property
    def errors(self) -> int:
        return sum(self.people.values())


@dataclass(frozen=True)
class ChoiceFit:
    """Over the items on which the group erred. One on which the model never errs scores as chance."""

    overlap: Closeness
    correlation: Closeness
    items: list[ItemFit]

    @property
    def scored(self) -> int:
        return sum(item.overlap.chance.value is not None for item in self.items)

    @property
    def predicted(self) -> int:
        """The scored items on which the model erred too."""
        return sum(item.overlap.model.value is not None for item in self.items)


def overlap(first: Floats, second: Floats) -> Floats:
    """Σ min(p, q) along the last axis: the share that two distributions have in common (1 − total variation)."""
    return np.asarray(np.minimum(first, second).sum(axis=-1))


def proportion_fit(people: Choices, model: Choices, types: Floats, seed: int = SEED) -> Closeness:
    """The overlap of two groups' mean error proportions. `types` is `Coding.by_type`.

    Only items that both answered count. Chance is the group's own errors, each spread evenly on its item's distracters.
    """
    shared = _answered(people) & _answered(model)
    errors = count_errors(people, types, shared)
    own, modelled = defined(errors.proportions), defined(count_errors(model, types, shared).proportions)
    if not len(own):
        return Closeness.undefined(NO_TYPED_ERRORS)
    mean = own.mean(axis=0)
    return Closeness(
        Score(float(overlap(mean, modelled.mean(axis=0)))) if len(modelled) else Score(reason=NO_TYPED_MODEL_ERRORS),
        Score(float(overlap(mean, defined(errors.chance).mean(axis=0)))),
        _split_proportions(own, np.random.default_rng(seed)),
    )


def choice_fit(people: Choices, model: Choices, items: Sequence[ItemKey], seed: int = SEED) -> ChoiceFit:
    """Compare, item by item, the shares of errors that go to each distracter. It needs no codes.

    The overlap is a mean over items. The correlation is Pearson's r over all their distracters, after taking each
    item's even share from its own, so guessing scores 0 whatever the number of options.
    """
    rng = np.random.default_rng(seed)
    fits, observed, predicted, halves = [], [], [], []
    for item, own, modelled in zip(items, tally(people), tally(model), strict=True):
        wrong = [option for option in range(1, item.options + 1) if option != item.key]
        counts = [dict(zip(wrong, each[wrong].tolist(), strict=True)) for each in (own, modelled)]
        if len(wrong) < 2 or not own[wrong].any():
            fits.append(ItemFit(item, counts[0], counts[1], Closeness.undefined(NO_ERRORS if wrong[1:] else NO_CHOICE)))
            continue
        # How a random half of the people would have answered this item.
        half = rng.multivariate_hypergeometric(own, len(people) // 2, SPLITS)[:, wrong]
        observed.append(_shares(own[wrong]))
        predicted.append(_shares(modelled[wrong]))
        halves.append(_shares(np.array([half, own[wrong] - half])))
        closeness = Closeness(
            Score(float(overlap(observed[-1], predicted[-1])))
            if modelled[wrong].any()
            else Score(reason=NO_MODEL_ERRORS),
            Score(float(overlap(observed[-1], np.full(len(wrong), 1 / len(wrong))))),
            _mean(overlap(*halves[-1])[half.any(axis=1) & (own[wrong] - half).any(axis=1)], TOO_FEW),
        )
        fits.append(ItemFit(item, counts[0], counts[1], closeness))
    if not observed:
        reason = NO_ERRORS if any(item.options > 2 for item in items) else NO_CHOICE
        return ChoiceFit(Closeness.undefined(reason), Closeness.undefined(reason), fits)
    overlaps = Closeness(
        _mean([float(overlap(*pair)) for pair in zip(observed, predicted, strict=True)], NO_ERRORS),
        _mean([fit.overlap.chance.value for fit in fits], NO_ERRORS),
        _ceiling([fit.overlap for fit in fits]),
    )
    correlations = Closeness(
        _mean(_correlations(_centred(observed), _centred(predicted)), NO_PREFERENCE),
        Score(0.0),
        _mean(_correlations(*_centred(halves)), TOO_FEW),
    )
    if not any(fit.overlap.model.value is not None for fit in fits):
        silent = Score(reason=NO_MODEL_ERRORS)
        overlaps, correlations = (Closeness(silent, each.chance, each.ceiling) for each in (overlaps, correlations))
    return ChoiceFit(overlaps, correlations, fits)


def _ceiling(items: Sequence[Closeness]) -> Score:
    """An item with too few errors to split counts as chance, so that all three means are over the same items."""
    if all(item.ceiling.value is None for item in items):
        return Score(reason=TOO_FEW)
    return _mean([(item.chance if item.ceiling.value is None else item.ceiling).value for item in items], TOO_FEW)


def _answered(choices: Choices) -> Mask:
    return np.asarray(answered(choices).any(axis=0))


def _shares(counts: Rows) -> Floats:
    """Along the last axis. With no errors, the shares are even."""
    totals = counts.sum(axis=-1, keepdims=True)
    return np.asarray(np.where(totals > 0, counts / np.maximum(totals, 1), 1 / counts.shape[-1]))


def _centred(shares: Sequence[Floats]) -> Floats:
    return np.concatenate([each - 1 / each.shape[-1] for each in shares], axis=-1)


def _correlations(first: Floats, second: Floats) -> Floats:
    """Of centred values, along the last axis. Those without spread are left out."""
    spread = np.atleast_1d(np.linalg.norm(first, axis=-1) * np.linalg.norm(second, axis=-1))
    return np.asarray(np.atleast_1d((first * second).sum(axis=-1))[spread > 1e-12] / spread[spread > 1e-12])


def _split_proportions(proportions: Floats, rng: np.random.Generator) -> Score:
    if len(proportions) < 2:
        return Score(reason=TOO_FEW)
    # Sorting makes the draws independent of the order of the rows.
    rows = proportions[np.lexsort(proportions.T)]
    half = len(rows) // 2
    sums = np.array([(rng.permutation(len(rows)) < half) @ rows for _ in range(SPLITS)])
    return _mean(overlap(sums / half, (rows.sum(axis=0) - sums) / (len(rows) - half)), TOO_FEW)


def _mean(values: Sequence[float | None] | Floats, reason: str) -> Score:
    known = [value for value in values if value is not None]
    return Score(float(np.mean(known))) if known else Score(reason=reason)
