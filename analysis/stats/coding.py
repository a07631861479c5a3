"""The codes as lookup tables, and each respondent's errors counted through them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.respondents import RESPONSE_VALUES, Choices, ItemKey
from core.booklet import set_of
from core.codebook import CRITERIA, ErrorType, OverlapRule
from core.codes import OptionCodes
from core.errors import UserError
from core.names import fold, listing

TYPES = tuple(ErrorType)

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Coding:
    def __init__(self, codes: Sequence[OptionCodes]) -> None:
        """`codes` lists every option, item by item, as `core.codes.read_codes` gives them."""
        self.codes = codes
        self.options = [list(options) for _, options in groupby(codes, key=lambda option: option.item)]
        self.items = [
            ItemKey(options[0].item, len(options), next(option.option for option in options if option.correct))
            for options in self.options
        ]
        self.sets = [options[0].set or set_of(options[0].item) for options in self.options]
        self.distracters = [option for option in codes if not option.correct]

    def by_type(self, rule: OverlapRule) -> Floats:
        """What each response to each item adds to each error type: items × response values × 4."""
        return self._lookup(TYPES, lambda option: option.shares(rule))

    def by_criterion(self, rule: OverlapRule) -> Floats:
        """As `by_type`, with each share going to the criterion that gave the option its type."""

        def shares(option: OptionCodes) -> dict[int | None, float]:
            typed = {} if option.error_type else option.shares(rule)
            return {option.kind2 if kind is ErrorType.IC else option.kind1: share for kind, share in typed.items()}

        return self._lookup(tuple(CRITERIA), shares)

    def _lookup(self, columns: Sequence[object], shares: Callable[[OptionCodes], Mapping[Any, float]]) -> Floats:
        table = np.zeros((len(self.items), RESPONSE_VALUES, len(columns)))
        for at, options in enumerate(self.options):
            for option in options:
                for column, share in shares(option).items():
                    table[at, option.option, columns.index(column)] = share
        return table

    def select(self, names: Iterable[str]) -> Mask:
        """The items that these names, of items or of sets, stand for. With no names, all."""
        wanted = {fold(name): name for name in names}
        labels = [{fold(item.name), fold(item_set)} for item, item_set in zip(self.items, self.sets, strict=True)]
        known = set().union(*labels)
        if unknown := [name for key, name in wanted.items() if key not in known]:
            raise UserError(f"There is no item or set called {listing(unknown)}.")
        return np.array([not wanted or not label.isdisjoint(wanted) for label in labels])

    def overlaps(self) -> int:
        """The distracters that hold both kinds of code."""
        return sum(bool(option.kind1 and option.kind2) for option in self.distracters)

    def untyped(self, rule: OverlapRule) -> int:
        return sum(not option.shares(rule) for option in self.distracters)

    def makeup(self, rule: OverlapRule) -> dict[str, float]:
        """How many of the booklet's options are keys, and of each type (the paper's Figure 2)."""
        typed = zip(TYPES, self.by_type(rule).sum(axis=(0, 1)).tolist(), strict=True)
        counts = {"Correct": float(len(self.items))} | {kind.label: count for kind, count in typed}
        return counts | ({"Not coded yet": float(untyped)} if (untyped := self.untyped(rule)) else {})


@dataclass(frozen=True)
class Errors:
    """A row for each respondent, and a column for each type. With no typed error, the proportions are NaN."""

    counts: Floats
    proportions: Floats
    chance: Floats


def count_errors(choices: Choices, lookup: Floats, items: Mask) -> Errors:
    """Proportion = errors of a type ÷ all typed errors.

    The chance proportions are those expected if each of these errors had fallen evenly on its item's typed distracters.
    """
    typed = lookup.sum(axis=2, keepdims=True)
    evenly = typed * lookup.sum(axis=1, keepdims=True) / np.maximum(typed.sum(axis=1, keepdims=True), 1)
    both = np.concatenate([lookup, evenly], axis=2)
    sums = np.zeros((len(choices), both.shape[2]))
    for item in np.flatnonzero(items):
        sums += both[item].take(choices[:, item], axis=0)
    counts, expected = np.hsplit(sums, 2)
    totals = counts.sum(axis=1, keepdims=True)
    totals[totals == 0] = np.nan
    return Errors(counts, counts / totals, expected / totals)


def defined(values: Floats) -> Floats:
    """The rows that hold no NaN."""
    return values[~np.isnan(values if values.ndim == 1 else values[:, 0])]
