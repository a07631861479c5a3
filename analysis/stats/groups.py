"""Who is analysed, and in which group."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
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
_AGE_PART = re.compile(r"(under [\d.]+|[\d.]+ and over)$")

Members = dict[tuple[str, RespondentKind], list[int]]


@dataclass(frozen=True)
class Group:
    name: str
    kind: RespondentKind
    rows: Rows


@dataclass(frozen=True)
class Exclusion:
    row: int
    group: str
    """Where they would have been. Blank if they have no group."""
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
    eligible = (totals >= 20) & np.array([kind is not RespondentKind.MODEL for kind in respondents.kinds], bool)
    found = {}
    for position in range(1, max(item.options for item in items) + 1):
        times = (respondents.choices == position).sum(axis=1)
        biased = eligible & (2 * times > totals) & (3 * chose[:, keys == position].sum(axis=1) <= totals)
        for row in np.flatnonzero(biased).tolist():
            found[row] = f"Chose option {position} on {times[row]} of {totals[row]} items answered"
    return found


def _grouping_columns(respondents: Respondents, settings: Settings) -> dict[str, list[str]]:
    columns = {}
    for title in ["group"] if settings.group_by is None else settings.group_by:
        if (values := respondents.attribute(title)) is not None:
            columns[title] = _one_spelling(values)
        elif settings.group_by is not None:
            others = f" There are {listing(respondents.attributes, most=12)}." if respondents.attributes else ""
            raise UserError(f"No column “{title}” holds one value for each respondent.{others}")
    return columns


def form_groups(
    respondents: Respondents, items: Sequence[ItemKey], settings: Settings
) -> tuple[list[Group], list[Exclusion]]:
    """Every group there is, people first, and everyone whom a rule leaves out."""
    labels, unplaced = _labels(respondents, settings)
    members: Members = defaultdict(list)
    for row, (label, kind) in enumerate(zip(labels, respondents.kinds, strict=True)):
        if row not in unplaced:
            members[_plain(label), kind].append(row)
    whole: dict[str, Group] = {}
    for (_, kind), rows in _in_order(members):
        spellings = Counter(labels[row] for row in rows)
        name = max(sorted(spellings), key=spellings.__getitem__)
        if _plain(name) in whole or (kind is RespondentKind.SIMULATED and "simulated" not in name.casefold()):
            name += f" ({kind})"
        # Seeded draws then give the same result whatever the order of the file's rows.
        rows.sort(key=lambda row: (respondents.choices[row].tobytes(), respondents.ids[row]))
        whole[_plain(name)] = Group(name, kind, np.array(rows))
    exclusions = _exclusions(respondents, items, settings, unplaced, whole.values())
    included = np.ones(len(respondents), dtype=bool)
    included[[exclusion.row for exclusion in exclusions if not exclusion.overruled]] = False
    groups = (replace(group, rows=group.rows[included[group.rows]]) for group in whole.values())
    return [group for group in groups if len(group.rows)], exclusions


def _in_order(members: Members) -> list[tuple[tuple[str, RespondentKind], list[int]]]:
    """People before models, and otherwise as the file has them, with each group's two ages together, younger first."""
    stems = {label: _AGE_PART.sub("", label) for label, _ in members}
    ranks = {stem: rank for rank, stem in enumerate(dict.fromkeys(stems.values()))}
    places = {
        (label, kind): (kind is RespondentKind.MODEL, ranks[stems[label]], label.endswith("over"))
        for label, kind in members
    }
    return sorted(members.items(), key=lambda entry: places[entry[0]])


def unknown_groups(groups: list[Group], only: Sequence[str]) -> list[str]:
    names = {_plain(group.name) for group in groups}
    return [name for name in only if _plain(name) not in names]


def no_such_groups(groups: list[Group], unknown: Sequence[str]) -> str:
    names = listing((f"“{group.name}”" for group in groups), most=12)
    return f"There is no group {listing(f'“{name}”' for name in unknown)}. The groups are {names or 'empty'}."


def chosen_groups(groups: list[Group], only: Sequence[str]) -> list[Group]:
    if unknown := unknown_groups(groups, only):
        raise UserError(no_such_groups(groups, unknown))
    by_name = {_plain(group.name): group for group in groups}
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
    columns = _grouping_columns(respondents, settings)
    if (cutoff := settings.age_cutoff) is not None:
        ages, _ = measure(respondents, "age")
        if np.isnan(ages).all():
            raise UserError("An age cutoff needs a column called age, with ages in years.")
        sides = np.where(ages < cutoff, f"under {cutoff:g}", f"{cutoff:g} and over")
        columns["age"] = np.where(np.isnan(ages), "", sides).tolist()
    own = respondents.attribute("group") or [""] * len(respondents)
    # People whose files have no such column are one group, though a model or simulated people beside them have it.
    known = {title: set(compress(respondents.kinds, values)) for title, values in columns.items()}
    labels, unplaced = [], {}
    for row, kind in enumerate(respondents.kinds):
        parts = {title: values[row] for title, values in columns.items() if kind in known[title]}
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
    respondents: Respondents,
    items: Sequence[ItemKey],
    settings: Settings,
    unplaced: dict[int, str],
    groups: Iterable[Group],
) -> list[Exclusion]:
    if unknown := sorted({*settings.keep, *settings.exclude} - set(respondents.ids)):
        raise UserError(f"There is no respondent with the ID {listing(unknown)}.")
    silent = np.flatnonzero(~answered(respondents.choices).any(axis=1)).tolist()
    by_rule = position_bias(respondents, items) | dict.fromkeys(silent, "Answered no item")
    by_hand = {row: settings.exclude[name] for row, name in enumerate(respondents.ids) if name in settings.exclude}
    final, kept = unplaced | by_hand, set(settings.keep)
    names = {row: group.name for group in groups for row in group.rows.tolist()}
    return [
        Exclusion(row, names.get(row, ""), reason, row not in final, row not in final and respondents.ids[row] in kept)
        for row, reason in sorted((by_rule | final).items())
    ]
