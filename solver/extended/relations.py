"""Relations that can hold among a few pictures, each measured by how far an attribute is from obeying it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property, reduce
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from solver.extended.attributes import Attribute
from solver.extended.moves import MAP_MOVES
from solver.vision.ink import COMPOSITIONS, Composition, Ink, spread

Doubles = NDArray[np.float64]
Groups = NDArray[np.intp]
"""A row for each group of pictures to be related, holding their places among the cells and options."""

_NEARBY = 2
"""Pixels within which two marks are the same mark."""
_CROSSING = 0.2
"""Different strokes share pixels where they cross, so a stray pixel that two pictures share counts for less."""


class Comparisons:
    """One attribute's pictures against one another. Every distance is squared, and comes from dot products."""

    def __init__(self, attribute: Attribute, known: int) -> None:
        self.attribute, self._known = attribute, known
        self._vectors = attribute.values.reshape(len(attribute.values), -1).astype(np.float64)
        self.products = self._vectors @ self._vectors.T
        self.distances = self.products.diagonal()[:, None] + self.products.diagonal() - 2 * self.products

    @cached_property
    def moved(self) -> Doubles:
        """From each moved cell to each picture. Shape: (moves, cells, pictures). No move changes a vector's length."""
        cells, lengths = self.attribute.values[: self._known], self.products.diagonal()
        moved = np.array([move(cells) for move in self.attribute.moves.values()], np.float64)
        products = moved.reshape(-1, self._vectors.shape[1]) @ self._vectors.T
        return np.asarray(lengths[: self._known, None] + lengths - 2 * products.reshape(len(moved), self._known, -1))

    @cached_property
    def bits(self) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
        """For a set: where each picture has a mark, and where it has none nearby, 64 pixels to a word."""
        masks = self.attribute.values.astype(np.uint8)
        present, near = (np.packbits(one.reshape(len(one), -1), axis=1) for one in (masks, spread(masks, _NEARBY)))
        return present.view(np.uint64), ~near.view(np.uint64)


class Relation(ABC):
    arity: int

    def suits(self, attribute: Attribute) -> bool:
        return not attribute.is_set

    @abstractmethod
    def misfit(self, among: Comparisons, groups: Groups) -> Doubles:
        """The squared distance of each group's last picture from what the others imply."""

    @abstractmethod
    def draw(self, among: Comparisons, group: Sequence[int]) -> Ink:
        """The last picture of a group as the others imply it, for an attribute that is itself a picture."""

    def detail(self, among: Comparisons, group: Sequence[int]) -> str:
        """What the relation found in this group, where it had a choice."""
        return ""


def _pictures(among: Comparisons, group: Sequence[int]) -> list[Ink]:
    return [among.attribute.view.figures[at].picture for at in group]


class Linear(Relation):
    """The last value is a weighted sum of the others."""

    def __init__(self, *weights: int, of_amounts: bool = False) -> None:
        self.arity, self._weights, self._of_amounts = len(weights) + 1, weights, of_amounts
        signed = np.array([*weights, -1.0])
        # A longer sum gathers more noise, so its misfit is scaled down.
        self._pairs = np.outer(signed, signed).ravel() / (signed @ signed / 2) ** 0.5

    def suits(self, attribute: Attribute) -> bool:
        return attribute.is_amount if self._of_amounts else not attribute.is_set

    def misfit(self, among: Comparisons, groups: Groups) -> Doubles:
        return np.asarray(among.products[groups[:, :, None], groups[:, None]].reshape(len(groups), -1) @ self._pairs)

    def draw(self, among: Comparisons, group: Sequence[int]) -> Ink:
        total = np.tensordot(self._weights, _pictures(among, group[:-1]), axes=1)
        return np.asarray(total.clip(0, 255), np.uint8)


class SameThree(Relation):
    """Two lines hold the same three values, in any order."""

    arity = 6
    _ORDERS = np.array(list(permutations(range(3))))

    def _by_order(self, among: Comparisons, groups: Groups) -> Doubles:
        return np.asarray(among.distances[groups[:, self._ORDERS], groups[:, None, 3:]].sum(axis=2))

    def misfit(self, among: Comparisons, groups: Groups) -> Doubles:
        return np.asarray(self._by_order(among, groups).min(axis=1))

    def draw(self, among: Comparisons, group: Sequence[int]) -> Ink:
        order = self._ORDERS[self._by_order(among, np.array([group])).argmin()]
        return _pictures(among, group)[int(order[-1])]


class Moved(Relation):
    """One move takes a first picture to a second, and a third to a fourth. `places` finds those four in a group."""

    def __init__(self, *places: int) -> None:
        self.arity, self._places = max(places) + 1, list(places)

    def suits(self, attribute: Attribute) -> bool:
        return bool(attribute.moves)

    def _by_move(self, among: Comparisons, groups: Groups) -> Doubles:
        first, second, third, fourth = groups.T[self._places]
        return np.asarray((among.moved[:, first, second] + among.moved[:, third, fourth]) / 2)

    def misfit(self, among: Comparisons, groups: Groups) -> Doubles:
        return np.asarray(self._by_move(among, groups).min(axis=0))

    def detail(self, among: Comparisons, group: Sequence[int]) -> str:
        return list(among.attribute.moves)[self._by_move(among, np.array([group])).round(3).argmin()]

    def draw(self, among: Comparisons, group: Sequence[int]) -> Ink:
        return MAP_MOVES[self.detail(among, group)](_pictures(among, group)[-2])


class Composed(Relation):
    """The third set is one of ASTI's compositions of the first two.

    Its truth table rules out some ways in which a pixel can be marked in three pictures, and the misfit
    grows with the number of such pixels.
    """

    arity = 3

    def __init__(self, composition: Composition) -> None:
        self._composition = composition
        firsts, seconds = np.indices((2, 2), np.uint8)
        wrong = (1 - composition(firsts, seconds)).tolist()
        # Where one picture settles the result, the other is not consulted: its near misses would hide strays.
        self._ruled_out: list[dict[int, int]] = []
        for a, b in product((0, 1), repeat=2):
            alone = [{0: a}] * (wrong[a][0] == wrong[a][1]) + [{1: b}] * (wrong[0][b] == wrong[1][b])
            cases = [marks | {2: wrong[a][b]} for marks in alone or [{0: a, 1: b}]]
            self._ruled_out += [case for case in cases if case not in self._ruled_out]

    def suits(self, attribute: Attribute) -> bool:
        return attribute.is_set

    def misfit(self, among: Comparisons, groups: Groups) -> Doubles:
        present, absent = among.bits
        stray = np.zeros(len(groups))
        for marks in self._ruled_out:
            terms = [(present if mark else absent)[groups[:, at]] for at, mark in marks.items()]
            pixels = np.bitwise_count(reduce(np.bitwise_and, terms)).sum(axis=1)
            stray += pixels * (_CROSSING if sum(marks.values()) > 1 else 1)
        return np.asarray((stray / among.attribute.unit) ** 1.5)

    def draw(self, among: Comparisons, group: Sequence[int]) -> Ink:
        return self._composition(*_pictures(among, group[:2]))


SAME = Linear(1)
STEADY = Linear(-1, 2)
SAME_CHANGE = Linear(-1, 1, 1)
SAME_TOTAL = Linear(1, 1, 1, -1, -1)
SAME_THREE = SameThree()
MOVED_ALIKE, MOVED_STEADILY = Moved(0, 1, 2, 3), Moved(0, 1, 1, 2)
COMBINED: dict[str, Relation] = {
    "first plus second": Linear(1, 1, of_amounts=True),
    "first less second": Linear(1, -1, of_amounts=True),
    "second less first": Linear(-1, 1, of_amounts=True),
} | {composition.name: Composed(composition) for composition in COMPOSITIONS}
