"""Who is analysed, and in which group."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np

from analysis.respondents import ItemKey, RespondentKind, Respondents, answered
from analysis.stats.coding import Floats, Rows
from analysis.stats.settings import Settings
from core.errors import UserError
from core.names import listing
from core.tables import decimal_number, whole_number

MAX_GROUPS = 16
MEASURES = {
    "age": (("age", "age years", "age in years"), 0, 120),
    "iq": (("iq", "fsiq", "full scale iq"), 10, 250),
}
"""Each measure's column names, and the range outside which a value is a slip or a code for missing."""


@dataclass(frozen=True)
class Group:
    name: str
    kind: RespondentKind
    rows: Rows


@dataclass(frozen=True)
class Exclusion:
    row: int
    reason: str
    by_rule: bool
    """A rule can be overruled. The want of a group, or the analyst's own decision, cannot."""
    overruled: bool


def measure(respondents: Respondents, name: str) -> tuple[Floats, int]:
    """Age or IQ, NaN where it is missing, and how many values were set aside as impossible or unreadable."""
    titles, low, high = MEASURES[name]
    cells = respondents.attribute(*titles) or [""] * len(respondents)
    numbers = {cell: decimal_number(cell) for cell in set(cells)}
    values = np.array([numbers[cell] for cell in cells], dtype=np.float64)
    values[(values <= low) | (values > high)] = np.nan
    return values, int(np.isnan(values).sum()) - cells.count("")


def position_bias(respondents: Respondents, items: Sequence[ItemKey]) -> dict[int, str]:
    """People who chose one position on more than half of the items they answered, with the reason in words.

    It takes 20 answered items, and a position that is the key on over a third of them does not count.
    """
    chose = answered(respondents.choices)
    totals, keys = chose.sum(axis=1), np.array([item.key for item in items])
    eligible = (totals >= 20) & np.array([kind is not RespondentKind.MODEL for kind in respondents.kinds])
    found = {}
    for position in range(1, max(item.options for item in items) + 1):
        times = (respondents.choices == position).sum(axis=1)
        biased = eligible & (2 * times > totals) & (3 * chose[:, keys == position].sum(axis=1) <= totals)
        for row in np.flatnonzero(biased).tolist():
            found[row] = f"Chose option {position} on {times[row]} of {totals[row]} items answered"
    return found


def grouping_columns(respondents: Respondents, settings: Settings) -> dict[str, list[str]]:
    people = [kind is not RespondentKind.MODEL for kind in respondents.kinds]
    columns = {}
    for title in ["group"] if settings.group_by is None else settings.group_by:
        values = respondents.attribute(title)
        if values is None and settings.group_by is not None:
            others = f" There are {listing(respondents.attributes, most=12)}." if respondents.attributes else ""
            raise UserError(f"No column “{title}” holds one value for each respondent.{others}")
        # Beside a model's file, which has a group, people with no such column are one group.
        if values and any(value and person for value, person in zip(values, people, strict=True)):
            columns[title] = values
    return columns


def form_groups(
    respondents: Respondents, items: Sequence[ItemKey], settings: Settings
) -> tuple[list[Group], list[Exclusion]]:
    """Every group there is, people first, and everyone whom a rule leaves out."""
    labels, unplaced = _labels(respondents, settings)
    exclusions = _exclusions(respondents, items, settings, unplaced)
    excluded = {exclusion.row for exclusion in exclusions if not exclusion.overruled}
    members: dict[tuple[str, RespondentKind], list[int]] = defaultdict(list)
    for row, (label, kind) in enumerate(zip(labels, respondents.kinds, strict=True)):
        if row not in excluded:
            members[_plain(label), kind].append(row)
    groups: list[Group] = []
    for (_, kind), rows in sorted(members.items(), key=lambda entry: entry[0][1] is RespondentKind.MODEL):
        spellings = Counter(labels[row] for row in rows)
        name = max(sorted(spellings), key=spellings.__getitem__)
        marked = kind is RespondentKind.SIMULATED and "simulated" not in name.casefold()
        if marked or any(_plain(group.name) == _plain(name) for group in groups):
            name += f" ({kind})"
        # Seeded draws then give the same result whatever the order of the file's rows.
        rows.sort(key=lambda row: (respondents.choices[row].tobytes(), respondents.ids[row]))
        groups.append(Group(name, kind, np.array(rows)))
    return groups, exclusions


def chosen_groups(groups: list[Group], only: Sequence[str]) -> list[Group]:
    by_name = {_plain(group.name): group for group in groups}
    if unknown := [f"“{name}”" for name in only if _plain(name) not in by_name]:
        names = listing((f"“{group.name}”" for group in groups), most=12)
        raise UserError(f"There is no group {listing(unknown)}. The groups are {names or 'empty'}.")
    groups = [by_name[name] for name in dict.fromkeys(map(_plain, only))] or groups
    if not groups:
        raise UserError("Every respondent is excluded, so there is nothing to report.")
    if len(groups) > MAX_GROUPS:
        raise UserError(f"That makes {len(groups):,} groups. Choose at most {MAX_GROUPS}, or another column.")
    return groups


def _plain(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split()).rstrip(".")


def _labels(respondents: Respondents, settings: Settings) -> tuple[list[str], dict[int, str]]:
    """Each respondent's group, and why some have none."""
    columns = {title: _one_spelling(values) for title, values in grouping_columns(respondents, settings).items()}
    if (cutoff := settings.age_cutoff) is not None:
        ages, _ = measure(respondents, "age")
        if np.isnan(ages).all():
            raise UserError("An age cutoff needs a column called age, with ages in years.")
        sides = np.where(ages < cutoff, f"under {cutoff:g}", f"{cutoff:g} and over")
        columns["age"] = np.where(np.isnan(ages), "", sides).tolist()
    own = respondents.attribute("group") or [""] * len(respondents)
    labels, unplaced = [], {}
    for row, kind in enumerate(respondents.kinds):
        parts = {title: values[row] for title, values in columns.items()}
        if kind is RespondentKind.MODEL:
            labels.append(own[row] or "Model")
            continue
        labels.append(", ".join(parts.values()) or "People")
        if not all(parts.values()):
            unplaced[row] = f"No usable value for {listing(title for title, part in parts.items() if not part)}"
    return labels, unplaced


def _one_spelling(values: list[str]) -> list[str]:
    """`1` and `1.0` are one group."""
    numbers = {value: whole_number(value) for value in set(values)}
    names = {value: value if number is None else str(number) for value, number in numbers.items()}
    return [names[value] for value in values]


def _exclusions(
    respondents: Respondents, items: Sequence[ItemKey], settings: Settings, unplaced: dict[int, str]
) -> list[Exclusion]:
    if unknown := sorted({*settings.keep, *settings.exclude} - set(respondents.ids)):
        raise UserError(f"There is no respondent with the ID {listing(unknown)}.")
    silent = np.flatnonzero(~answered(respondents.choices).any(axis=1)).tolist()
    by_rule = position_bias(respondents, items) | dict.fromkeys(silent, "Answered no item")
    by_hand = {row: settings.exclude[name] for row, name in enumerate(respondents.ids) if name in settings.exclude}
    final, kept = unplaced | by_hand, set(settings.keep)
    return [
        Exclusion(row, reason, by_rule=row not in final, overruled=row not in final and respondents.ids[row] in kept)
        for row, reason in sorted((by_rule | final).items())
    ]
