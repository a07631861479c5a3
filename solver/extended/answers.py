"""The extended model's answer to an item under each setting."""

from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256

import numpy as np
from numpy.typing import NDArray

from core.booklet import Item
from core.images import digest
from solver.extended.attributes import describe
from solver.extended.evidence import weigh
from solver.extended.figures import SIDE
from solver.extended.mechanisms import ELIMINATION, NOISE, SALIENCE
from solver.extended.relations import Doubles
from solver.extended.views import find_views
from solver.interface import Answer, Setting, choose
from solver.vision.prepare import align

_TEMPERATURE = 1.5
"""Attributes are not independent, so their summed evidence overstates the odds."""


def solve(item: Item, settings: Sequence[Setting]) -> list[Answer]:
    reasoning = Reasoning(item)
    answers = {setting: reasoning.answer(setting) for setting in dict.fromkeys(settings)}
    return [answers[setting] for setting in settings]


class Reasoning:
    """One item's evidence. It is weighed once, and a setting only selects from it."""

    def __init__(self, item: Item) -> None:
        self._options, self._known = item.options, len(item.cells)
        self.seen = align(item.cells, item.options, SIDE)
        views = find_views([*self.seen.cells, *self.seen.options], self._known)
        self.evidence = weigh(describe(views, self._known), self.seen.size, len(item.options))
        self._weights = np.array([attribute.weight for attribute in self.evidence.attributes])
        self._support: dict[frozenset[str], Doubles] = {}

    def answer(self, setting: Setting) -> Answer:
        on = frozenset(entry for entry in setting if "=" not in entry)
        if on not in self._support:
            self._support[on] = self.votes(setting).sum(axis=0) / _TEMPERATURE
        scores = self._support[on] + SALIENCE.strength(setting) * self.salience
        odds = np.exp(scores - scores.max())
        # Rounding keeps the order of a sum from deciding between options that are the same.
        chances = tuple((odds / odds.sum()).round(6).tolist())
        choice = choose((scores + self.noise(setting)).round(6).tolist(), self._options).choice
        return Answer(choice, chances, confidence=chances[choice - 1])

    def noise(self, setting: Setting) -> Doubles:
        """Gumbel noise, which at strength 1 gives Luce's choice rule.

        Each draw is a hash of the setting and the option's pixels, so it is repeatable and blind to position.
        """
        if not (strength := NOISE.strength(setting)):
            return np.zeros(len(self._options))
        hashes = (sha256(f"{sorted(setting)}{pixels}".encode()).digest()[:4] for pixels in self._digests)
        uniform = (np.array([int.from_bytes(one) for one in hashes]) + 0.5) / 2**32
        return np.asarray(-strength * np.log(-np.log(uniform)))

    @cached_property
    def _digests(self) -> list[str]:
        return [digest(option) for option in self._options]

    def votes(self, setting: Setting) -> Doubles:
        """Each attribute's log odds for each option. Attributes that say the same thing share one vote."""
        evidence, on = self.evidence, set(setting)
        noticed = np.array([attribute.needs <= on for attribute in evidence.attributes], bool)
        shares = self._weights * noticed / (evidence.likeness @ noticed).clip(1)
        if ELIMINATION in on:
            return np.asarray(shares[:, None] * np.log1p(self.allowed(setting) @ evidence.completed))
        at, rule = np.arange(len(shares)), self.induced(setting)
        odds = (evidence.odds * self.allowed(setting))[at, rule, None]
        match = (evidence.completed[at, rule] + 1e-30) / (evidence.odds[at, rule, None] + 1e-30)
        return np.asarray(shares[:, None] * odds / (1 + odds) * np.log(match))

    def allowed(self, setting: Setting) -> NDArray[np.float64]:
        on = set(setting)
        return np.array([rule.needs <= on for rule in self.evidence.rules], np.float64)

    def induced(self, setting: Setting) -> NDArray[np.intp]:
        """Each attribute's likeliest rule before any option is seen, to which constructive matching commits."""
        return np.asarray((self.evidence.odds * self.allowed(setting)).argmax(axis=1))

    @cached_property
    def salience(self) -> Doubles:
        """How far each option stands from the others, over the whole figure's attributes, as a standard score."""
        apart = np.zeros(len(self._options))
        for among in self.evidence.compared:
            if among.attribute.view.is_whole and not among.attribute.is_set:
                distances = np.sqrt(among.distances[self._known :, self._known :].clip(0)).mean(axis=1)
                apart += distances / (distances.mean() + 1)
        return np.asarray((apart - apart.mean()) / (apart.std() + 1e-3))
