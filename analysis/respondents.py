"""People and model configurations with their responses, as plain data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from core.booklet import MAX_OPTIONS
from core.tables import column_key

# A response is one byte: an option's number, or one of these.
OMITTED, NOT_REACHED, NOT_ADMINISTERED = 0, MAX_OPTIONS + 1, MAX_OPTIONS + 2
RESPONSE_VALUES = NOT_ADMINISTERED + 1
NO_CHOICE = {OMITTED: "omitted", NOT_REACHED: "not-reached", NOT_ADMINISTERED: "not-administered"}

MAX_RESPONDENTS = 250_000
MAX_RESPONSES = 50_000_000
KIND_COLUMN = "respondent_kind"
"""Carries a respondent's kind in the files that we write."""

Choices = NDArray[np.uint8]


class RespondentKind(StrEnum):
    PERSON = "person"
    SIMULATED = "simulated"
    MODEL = "model"


@dataclass(frozen=True)
class ItemKey:
    """What scoring needs to know of an item."""

    name: str
    options: int
    key: int


@dataclass(frozen=True)
class Respondents:
    ids: list[str]
    kinds: list[RespondentKind]
    choices: Choices
    """A row for each respondent and a column for each item."""
    attributes: dict[str, list[str]]
    """Columns such as group and age, blank where unknown."""

    def __len__(self) -> int:
        return len(self.ids)

    def attribute(self, *names: str) -> list[str] | None:
        """The first of these attributes that there is, however it is spelled."""
        columns = {column_key(title): values for title, values in self.attributes.items()}
        return next((columns[key] for key in map(column_key, names) if key in columns), None)

    def identities(self) -> list[tuple[str, str, str]]:
        """Equal for the same respondent. Two models may give a configuration the same name, so their group counts."""
        groups = self.attribute("group") or [""] * len(self)
        return [
            (name.casefold(), kind.value, group if kind is RespondentKind.MODEL else "")
            for name, kind, group in zip(self.ids, self.kinds, groups, strict=True)
        ]

    def only(self, rows: Sequence[int]) -> "Respondents":
        return Respondents(
            [self.ids[row] for row in rows],
            [self.kinds[row] for row in rows],
            self.choices[np.array(rows, dtype=np.intp)],
            {title: [values[row] for row in rows] for title, values in self.attributes.items()},
        )

    def merged(self) -> "Respondents":
        """One row for each respondent. A later row adds to the earlier ones, and prevails where both have a value."""
        identities = self.identities()
        firsts: dict[tuple[str, str, str], int] = {}
        for row, who in enumerate(identities):
            firsts.setdefault(who, row)
        whole, places = self.only(list(firsts.values())), {who: at for at, who in enumerate(firsts)}
        for row, who in enumerate(identities):
            if row != firsts[who]:
                at = places[who]
                whole.ids[at] = self.ids[row]
                np.copyto(whole.choices[at], self.choices[row], where=self.choices[row] != NOT_ADMINISTERED)
                for title, values in self.attributes.items():
                    whole.attributes[title][at] = values[row] or whole.attributes[title][at]
        return whole

    def joined_by(self, later: "Respondents") -> "Respondents":
        attributes = attribute_columns((len(lot), lot.attributes) for lot in (self, later))
        choices = np.concatenate([self.choices, later.choices])
        return Respondents(self.ids + later.ids, self.kinds + later.kinds, choices, attributes).merged()


def attribute_columns(parts: Iterable[tuple[int, dict[str, list[str]]]]) -> dict[str, list[str]]:
    """Stack the attributes of several lots of respondents, each given with its size. `Age` and `age` are one."""
    titles: dict[str, str] = {}
    columns: dict[str, list[str]] = {}
    total = 0
    for size, attributes in parts:
        for title, values in attributes.items():
            column = columns.setdefault(titles.setdefault(column_key(title), title), [])
            column[total:] = [""] * (total - len(column)) + values
        total += size
    return {title: column + [""] * (total - len(column)) for title, column in columns.items()}


def answered(choices: Choices) -> NDArray[np.bool_]:
    chose: NDArray[np.bool_] = (choices != OMITTED) & (choices <= MAX_OPTIONS)
    return chose


def right(choices: Choices, items: Sequence[ItemKey]) -> NDArray[np.bool_]:
    hits: NDArray[np.bool_] = choices == np.array([item.key for item in items], dtype=np.uint8)
    return hits


def tally(choices: Choices) -> NDArray[np.intp]:
    """How often each response was given: a row for each item, a column for each response value."""
    return np.array([np.bincount(column, minlength=RESPONSE_VALUES) for column in choices.T])
