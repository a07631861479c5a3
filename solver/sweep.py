"""A model's answers to a whole booklet, and what they say about its mechanisms. No Django."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.booklet import Item
from core.codebook import ErrorType
from solver.interface import Answer, Configuration, Model, Plan, Switch

RESPONSE_COLUMNS = ("respondent", "group", "item", "choice", "correct")

TypeShares = Mapping[tuple[str, int], Mapping[ErrorType, float]]
"""By item and option: the error types that choosing it counts toward."""


@dataclass(frozen=True)
class SolvedItem:
    name: str
    set: str
    size: int
    key: int | None
    choices: Sequence[int]
    tied: Sequence[bool]
    confidences: Sequence[float] = ()
    """Each has an entry for each setting that the plan has for this size. Only some models have confidences."""

    @classmethod
    def of(cls, item: Item, answers: Sequence[Answer]) -> "SolvedItem":
        choices, tied = [answer.choice for answer in answers], [answer.tied for answer in answers]
        confidences = [round(answer.confidence, 3) for answer in answers if answer.confidence is not None]
        return cls(item.name, item.set, item.size, item.key, choices, tied, confidences)


@dataclass(frozen=True)
class Effect:
    """What turning one switch on changes, as a mean over the pairs of settings that differ in nothing else."""

    size: int
    switch: Switch
    pairs: int
    score: float
    errors: dict[ErrorType, float]


@dataclass(frozen=True)
class Sweep:
    model: Model
    plan: Plan
    items: Sequence[SolvedItem]

    @cached_property
    def configurations(self) -> list[Configuration]:
        return self.model.configurations(self.plan)

    @cached_property
    def respondents(self) -> list[str]:
        return [self.model.respondent(configuration) for configuration in self.configurations]

    @cached_property
    def choices(self) -> NDArray[np.uint8]:
        """A row for each configuration and a column for each item."""
        return np.array([np.array(item.choices, np.uint8)[self._places[item.size]] for item in self.items]).T

    @cached_property
    def confidences(self) -> NDArray[np.float64] | None:
        """Laid out like the choices."""
        if not all(item.confidences for item in self.items):
            return None
        return np.array([np.array(item.confidences)[self._places[item.size]] for item in self.items]).T

    @cached_property
    def _places(self) -> dict[int, list[int]]:
        return {size: [on.index(one[size]) for one in self.configurations] for size, on in self.plan.items()}

    @cached_property
    def right(self) -> NDArray[np.bool_]:
        return np.asarray(self.choices == [item.key for item in self.items])

    @cached_property
    def scores(self) -> NDArray[np.intp]:
        return np.asarray(self.right.sum(axis=1))

    def responses(self, group: str) -> Iterator[tuple[object, ...]]:
        """The rows of a long table with the `RESPONSE_COLUMNS`."""
        for respondent, choices in zip(self.respondents, self.choices, strict=True):
            for item, choice in zip(self.items, choices.tolist(), strict=True):
                yield respondent, group, item.name, choice, choice == item.key if item.key else None

    def table(self, group: str, *, with_confidence: bool) -> tuple[Sequence[str], Iterator[tuple[object, ...]]]:
        """The columns and rows of the responses, with a last column of confidences if the model has them."""
        if self.confidences is None or not with_confidence:
            return RESPONSE_COLUMNS, self.responses(group)
        rows = zip(self.responses(group), self.confidences.ravel().tolist(), strict=True)
        return (*RESPONSE_COLUMNS, "confidence"), ((*row, confidence) for row, confidence in rows)

    def effects(self, shares: TypeShares) -> Iterator[Effect]:
        """A switch that is on in every setting has no pairs, and is left out."""
        for size, settings in self.plan.items():
            tallies = {frozenset(on): self._tally(size, at, shares) for at, on in enumerate(settings)}
            for switch in self.model.switches:
                blurring = [other for other in self.model.switches if other.is_random and other is not switch]
                changes = [
                    tally - tallies[without]
                    for on, tally in tallies.items()
                    if (entry := switch.entry(on)) and (without := on - {entry}) in tallies
                    if not any(other.entry(on) for other in blurring)
                ]
                if changes:
                    score, *errors = np.mean(changes, axis=0).tolist()
                    yield Effect(size, switch, len(changes), score, dict(zip(ErrorType, errors, strict=True)))

    def _tally(self, size: int, setting: int, shares: TypeShares) -> NDArray[np.float64]:
        """One setting's score on the items of its size, then its errors of each type."""
        chosen = [(item, item.choices[setting]) for item in self.items if item.size == size]
        typed = [shares.get((item.name, choice), {}) for item, choice in chosen]
        errors = [sum(share.get(error_type, 0) for share in typed) for error_type in ErrorType]
        return np.array([sum(choice == item.key for item, choice in chosen), *errors], dtype=np.float64)
