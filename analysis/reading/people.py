"""From sittings to respondents: repeated IDs, missing rows, kinds and demographics."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from analysis.reading import columns
from analysis.reading.decisions import Decision, Decisions
from analysis.reading.grid import ABSENT, Grid
from analysis.reading.values import MEANINGS
from analysis.respondents import (
    KIND_COLUMN,
    NO_CHOICE,
    Choices,
    ItemKey,
    RespondentKind,
    Respondents,
    attribute_columns,
)
from core.errors import UserError
from core.names import fold, listing
from core.tables import Table, column_key

_DUPLICATES = {
    "first": "One person: keep the first response to each item",
    "last": "One person: keep the last response to each item",
    "separate": "Different people: keep them all",
}


def gather(grid: Grid, choices: Choices, items: Sequence[ItemKey], decisions: Decisions) -> Respondents:
    ids = [name for part in grid.parts for name in part.ids]
    attributes = attribute_columns((len(part.ids), part.attributes) for part in grid.parts)
    if "file" not in map(column_key, attributes) and any(len(part.ids) > 1 for part in grid.parts):
        # Labs often keep each group in a file or sheet of its own.
        attributes["file"] = [label for part in grid.parts for label in [columns.file_label(part)] * len(part.ids)]
    sittings = Respondents(ids, [], choices, attributes)
    sittings = replace(sittings, kinds=_kinds(grid, sittings))
    present = grid.cells != ABSENT
    _fill_gaps(grid, choices, items, decisions)
    merged = _merge(sittings, present, _same_people(grid, sittings, present, decisions))
    return replace(merged, attributes={k: v for k, v in merged.attributes.items() if k != KIND_COLUMN})


def _kinds(grid: Grid, sittings: Respondents) -> list[RespondentKind]:
    """A replication bundle says what each respondent is."""
    kinds = {kind.value: kind for kind in RespondentKind}
    usual = [
        RespondentKind.MODEL if part.from_solve else RespondentKind.PERSON for part in grid.parts for _ in part.ids
    ]
    declared = sittings.attribute(KIND_COLUMN) or [""] * len(sittings)
    return [kinds.get(kind, otherwise) for kind, otherwise in zip(declared, usual, strict=True)]


def _fill_gaps(grid: Grid, choices: Choices, items: Sequence[ItemKey], decisions: Decisions) -> None:
    """Settle what a missing row means. An item that no file has stays not administered."""
    absent = grid.cells == ABSENT
    unseen = absent.all(axis=0)
    if unseen.any():
        names = listing(item.name for item, missing in zip(items, unseen, strict=True) if missing)
        decisions.note(
            f"There are no responses to {names} here. An item that no file gives counts as not administered."
        )
    gaps = absent & ~unseen
    if gaps.any():
        # The odd missing row is a skipped item. Many are the mark of different forms.
        few = gaps.sum(axis=1).max() <= 0.2 * (~unseen).sum()
        meanings = {meaning: MEANINGS[meaning] for meaning in NO_CHOICE.values()}
        label = "An item with no row or column for a person is"
        meaning = decisions.require(Decision("absent", label, meanings, "omitted" if few else "not-administered"))
        choices[gaps] = next(response for response, name in NO_CHOICE.items() if name == meaning)
        decisions.note(f"Where a person has no row or column for an item, it counts as {meaning.replace('-', ' ')}.")


def _same_people(
    grid: Grid, sittings: Respondents, present: NDArray[np.bool_], decisions: Decisions
) -> list[tuple[str, list[int]]]:
    """Each respondent's ID and sittings, the one that prevails first. Sittings on different items just add up."""
    groups = sittings.attribute("group") or [""] * len(sittings)
    by_id: dict[tuple[str, str, str], list[int]] = defaultdict(list)
    for row, identity in enumerate(sittings.identities()):
        by_id[identity].append(row)

    def clash(rows: list[int]) -> bool:
        return present[rows].sum(axis=0).max() > 1 or len({fold(groups[row]) for row in rows} - {""}) > 1

    clashes = {rows[0]: rows for rows in by_id.values() if len(rows) > 1 and clash(rows)}
    rule = _duplicates_rule(grid, sittings, present, list(clashes.values()), decisions) if clashes else ""
    people: list[tuple[str, list[int]]] = []
    for rows in by_id.values():
        name = sittings.ids[rows[0]]
        if rows[0] in clashes and rule == "separate":
            people += [(f"{name} ({number})", [row]) for number, row in enumerate(rows, 1)]
        else:
            people.append((name, rows[::-1] if rule == "last" else rows))
    return people


def _duplicates_rule(
    grid: Grid, sittings: Respondents, present: NDArray[np.bool_], clashes: list[list[int]], decisions: Decisions
) -> str:
    first, second = clashes[0][:2]
    here, there = (int((present[row] * (1 + (present[first] & present[second]))).argmax()) for row in (first, second))
    problem = (
        f"The ID {sittings.ids[first]} is a duplicate: see {grid.place(first, here)} and {grid.place(second, there)}."
    )
    if len(clashes) > 1:
        problem += f" Also repeated: {listing(sittings.ids[rows[0]] for rows in clashes[1:])}."
    return decisions.require(Decision("duplicates", "Rows with the same ID are", _DUPLICATES, None, problem))


def _merge(sittings: Respondents, present: NDArray[np.bool_], people: list[tuple[str, list[int]]]) -> Respondents:
    merged = sittings.only([rows[0] for _, rows in people])
    for at, (_, rows) in enumerate(people):
        if len(rows) > 1:
            prevailing = present[rows].argmax(axis=0)
            merged.choices[at] = sittings.choices[rows][prevailing, np.arange(len(prevailing))]
            for title, values in sittings.attributes.items():
                merged.attributes[title][at] = next((values[row] for row in rows if values[row]), "")
    return replace(merged, ids=[name for name, _ in people])


def join_demographics(respondents: Respondents, table: Table, column: int, decisions: Decisions) -> Respondents:
    """Add a table's other columns by ID. `7` finds `0007` if nobody else could be meant: Excel drops the zeros."""
    rows: dict[str, int] = {}
    for at, row in enumerate(table.rows):
        if row[column] and table.rows[rows.setdefault(row[column].casefold(), at)] != row:
            raise UserError(f"{table.place(at)}: the ID {row[column]} is a duplicate. Give each person one row.")
    theirs, ours = Counter(map(fold, rows)), Counter(map(fold, respondents.ids))
    loose = {fold(name): at for name, at in rows.items() if theirs[fold(name)] == ours[fold(name)] == 1}
    found = [rows.get(name.casefold(), loose.get(fold(name))) for name in respondents.ids]
    if all(at is None for at in found):
        raise UserError(f"{table.name} has no item columns, and none of its IDs belongs to a respondent.")
    people = zip(respondents.ids, respondents.kinds, found, strict=True)
    if unlisted := [name for name, kind, at in people if at is None and kind is not RespondentKind.MODEL]:
        decisions.note(f"{table.name} has no row for {listing(unlisted)}.")
    attributes = dict(respondents.attributes)
    for at, title in columns.attribute_titles(table, {column}).items():
        values = columns.attribute_values(table, at, table.cells(at))
        title = next((known for known in attributes if column_key(known) == column_key(title)), title)
        merged = attributes[title] = list(attributes.get(title, [""] * len(respondents)))
        for person, source in enumerate(found):
            if source is None or not values[source]:
                continue
            if merged[person] and fold(merged[person]) != fold(values[source]):
                raise UserError(
                    f"{table.place(source)}: {title} is “{values[source]}” for {respondents.ids[person]}, "
                    f"but “{merged[person]}” beside their responses."
                )
            merged[person] = values[source]
    decisions.note(f"{table.name} has no responses. Its columns are joined to the respondents by ID.")
    return replace(respondents, attributes=attributes)
