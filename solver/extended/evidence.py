"""How strongly the given cells bear out each rule for each attribute, and how well each option continues it.

A group of pictures with squared misfit m fits a rule by k = (1 + m ÷ 2σ²)⁻³. Let z be the mean fit of cells that are
grouped at random. Then k ÷ z is a likelihood ratio, of the rule against no rule: a regularity counts for as much as
it is surprising in these cells. A rule's odds are its prior odds times the ratios of its groups, summed over a few
tolerances σ.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations, product

import numpy as np

from core.booklet import CELL_NAMES
from solver.extended.attributes import Attribute
from solver.extended.relations import Comparisons, Doubles, Groups, Relation
from solver.extended.rules import RULES, Rule

_TOLERANCES = np.array([1.2, 2.4, 4.8])
_TOLERANCE_PRIOR = np.array([0.72, 0.22, 0.06])
_SHUFFLES = 200
_LAPSE = 0.01
"""The least likelihood ratio, since one picture may have been measured badly."""
_USUAL_RANGE = 5
"""How far apart unrelated pictures are expected to be, in noticeable differences, before any are seen."""
_TRUST_IN_RANGE = {2: 0.8, 3: 0.15}
"""By size of matrix: three cells say little about what is usual, and eight say much."""


@dataclass(frozen=True)
class Evidence:
    compared: Sequence[Comparisons]
    rules: Sequence[Rule]
    odds: Doubles
    """Of each rule against none, from the cells alone. Shape: (attributes, rules). 0 where a rule cannot apply."""
    completed: Doubles
    """The same odds with each option in the blank. Shape: (attributes, rules, options)."""
    likeness: Doubles
    """From 0 to 1, how far each two attributes say the same thing."""

    @property
    def attributes(self) -> list[Attribute]:
        return [among.attribute for among in self.compared]


def fit(misfits: Doubles, tolerance: Doubles | float = float(_TOLERANCES[1])) -> Doubles:
    closeness = 1 / (1 + misfits.clip(0) / (2 * np.square(tolerance)))
    return np.asarray(closeness * closeness * closeness)


def places(group: str, blank: int = 0) -> list[int]:
    """Where a group's pictures are among the cells and options, with the picture at `blank` in the blank."""
    return [CELL_NAMES.index(name) if name in CELL_NAMES else blank for name in group]


def weigh(attributes: Sequence[Attribute], size: int, options: int) -> Evidence:
    rules, known = RULES[size], size**2 - 1
    compared = [Comparisons(attribute, known) for attribute in attributes]
    odds, completed = np.zeros((len(compared), len(rules))), np.zeros((len(compared), len(rules), options))
    for relation in dict.fromkeys(rule.relation for rule in rules):
        if suited := [at for at, attribute in enumerate(attributes) if relation.suits(attribute)]:
            for rule, shown, offered in _ratios(relation, [compared[at] for at in suited], size, options):
                by_tolerance = _TOLERANCE_PRIOR * np.exp(-rule.cost) * shown.prod(axis=2)
                odds[suited, rules.index(rule)] = by_tolerance.sum(axis=1)
                completed[suited, rules.index(rule)] = np.einsum("at,ato->ao", by_tolerance, offered)
    return Evidence(compared, rules, odds, completed, _likeness(compared, known))


def _ratios(
    relation: Relation, compared: list[Comparisons], size: int, options: int
) -> Iterator[tuple[Rule, Doubles, Doubles]]:
    """For each rule, the ratios of its given groups and of the options. Shapes: (attributes, tolerances, …)."""
    groups, shuffled, spans = _groups(relation, size, options)
    misfits = np.array([relation.misfit(among, groups) for among in compared])
    fits = fit(misfits[:, None], _TOLERANCES[:, None])
    dimensions = np.array([1 if among.attribute.values[0].size <= 3 else 2 for among in compared])
    expected = (1 / (1 + _USUAL_RANGE / _TOLERANCES)) ** dimensions[:, None]
    chance = (1 - _TRUST_IN_RANGE[size]) * fits[..., shuffled].mean(axis=2) + _TRUST_IN_RANGE[size] * expected
    for rule, (shown, asked) in spans.items():
        # Shuffling cannot disturb what is the same throughout, so that is judged more by the usual range.
        usual = (chance if rule.needs else (chance + expected) / 2)[..., None]
        offered = fits[..., asked].reshape(*chance.shape, -1, options).mean(axis=2)
        yield rule, _LAPSE + fits[..., shown] / usual, _LAPSE + offered / usual


@cache
def _groups(relation: Relation, size: int, options: int) -> tuple[Groups, slice, dict[Rule, tuple[slice, slice]]]:
    """Every group to measure for a relation, and where among them are the shuffled ones and each rule's own."""
    known = size**2 - 1
    rows: list[Sequence[int]] = []

    def added(groups: Sequence[Sequence[int]]) -> slice:
        rows.extend(groups)
        return slice(len(rows) - len(groups), len(rows))

    every = list(permutations(range(known), relation.arity)) or [
        group for group in product(range(known), repeat=relation.arity) if group[0] == group[-1] and len(set(group)) > 2
    ]
    # The legacy generator's stream never changes, so answers do not move with NumPy's version.
    shuffled = added([every[at] for at in np.random.RandomState(0).permutation(len(every))[:_SHUFFLES]])
    spans = {
        rule: (
            added([places(group) for group in rule.shown]),
            added([places(group, known + option) for group in rule.asked for option in range(options)]),
        )
        for rule in RULES[size]
        if rule.relation is relation
    }
    return np.array(rows), shuffled, spans


def _likeness(compared: Sequence[Comparisons], known: int) -> Doubles:
    """A high power of the correlation between two attributes' log distances. Sets are only like other sets."""
    if not compared:
        return np.zeros((0, 0))
    distances = np.array([np.log1p(among.distances[:known].clip(0)).ravel() for among in compared])
    distances -= distances.mean(axis=1, keepdims=True)
    distances /= np.linalg.norm(distances, axis=1, keepdims=True) + 1e-9
    are_sets = [among.attribute.is_set for among in compared]
    likeness = (distances @ distances.T).clip(0) ** 8 * np.equal.outer(are_sets, are_sets)
    return np.asarray(np.maximum(likeness, np.eye(len(compared))))
