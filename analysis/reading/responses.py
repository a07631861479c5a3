"""Reading response files, with every assumption recorded and every doubt asked."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis.reading import checks, columns, long
from analysis.reading.decisions import Decision, Decisions, Unanswered
from analysis.reading.grid import Grid, Numbering, Sittings, check_count
from analysis.reading.item_names import ItemNames
from analysis.reading.people import gather, join_demographics
from analysis.reading.values import read_choices, token
from analysis.reading.wide import read_wide
from analysis.respondents import NOT_ADMINISTERED, ItemKey, RespondentKind, Respondents, answered
from core.errors import UserError
from core.names import fold, listing
from core.tables import Table, read_tables


@dataclass(frozen=True)
class Reading:
    decisions: Decisions
    respondents: Respondents | None
    """None while a decision is needed before the files can be scored at all."""
    error: str = ""
    """Why the files cannot be read as decided. Another answer to a decision may cure it."""

    @property
    def ready(self) -> bool:
        return self.respondents is not None and not self.decisions.open


def read_responses(
    files: Iterable[tuple[str, bytes]],
    items: Sequence[ItemKey],
    answers: Mapping[str, str],
    stored: Respondents | None = None,
) -> Reading:
    """Read named files as one lot of respondents. `answers` holds the user's answers, by each decision's key.

    Files with no items are read as demographics of the people among `stored`.
    """
    decisions = Decisions(answers)
    try:
        return Reading(decisions, _read(files, items, decisions, stored))
    except Unanswered:
        return Reading(decisions, None)
    except UserError as error:
        return Reading(decisions, None, str(error))


def _read(
    files: Iterable[tuple[str, bytes]], items: Sequence[ItemKey], decisions: Decisions, stored: Respondents | None
) -> Respondents:
    names, tokens = ItemNames(items), Numbering(token)
    familiar = [
        *(item.name for item in items),
        *(*columns.ID_NAMES, *columns.USUAL_ATTRIBUTES, *long.ITEM_NAMES, *long.CHOICE_NAMES),
    ]
    parts: list[Sittings] = []
    others: list[tuple[Table, bool]] = []
    for name, data in files:
        tables = read_tables(data, name, familiar)
        for table in _chosen_sheets(tables, decisions):
            if part := _read_table(table, items, names, tokens, decisions):
                parts.append(part)
                check_count(name, sum(len(part.ids) for part in parts), len(items))
            else:
                others.append((table, len(tables) > 1))
    if not parts and others and stored:
        return _demographics_alone([table for table, _ in others], items, stored, decisions)
    if not parts:
        raise _no_items(others[0][0], items) if others else UserError("There is no file or sheet to read.")
    parts.sort(key=lambda part: part.from_solve)
    grid = Grid(parts, tokens)
    choices = read_choices(parts, tokens, items, decisions)
    if not answered(choices).any():
        raise UserError(f"{grid.files} holds no choices.")
    checks.check_marks(grid, choices, items, decisions)
    respondents = gather(grid, choices, items, decisions)
    for table, in_workbook in others:
        if (column := _demographics_id(table, decisions)) is not None:
            respondents = join_demographics(respondents, table, column, decisions)
        elif in_workbook:
            decisions.note(f"{table.name} has neither items nor IDs, and is left out.")
        else:
            raise _no_items(table, items)
    checks.check_pattern(respondents, items, grid.files, decisions)
    checks.compare_totals(respondents, items, decisions)
    return respondents


def _demographics_alone(
    tables: list[Table], items: Sequence[ItemKey], stored: Respondents, decisions: Decisions
) -> Respondents:
    """The stored people whom these tables describe, with the tables' columns and no choices."""
    people = stored.only([row for row, kind in enumerate(stored.kinds) if kind is not RespondentKind.MODEL])
    people = replace(people, choices=np.full_like(people.choices, NOT_ADMINISTERED), attributes={})
    for table in tables:
        column = _demographics_id(table, decisions)
        if column is None or set(map(fold, people.ids)).isdisjoint(map(fold, table.cells(column))):
            raise _no_items(table, items)
        people = join_demographics(people, table, column, decisions)
    described = [row for row, values in enumerate(zip(*people.attributes.values(), strict=True)) if any(values)]
    if not described:
        raise _no_items(tables[0], items)
    return people.only(described)


def _chosen_sheets(tables: list[Table], decisions: Decisions) -> list[Table]:
    if len(tables) == 1:
        if not tables[0].rows:
            raise UserError(f"{tables[0].name} has no rows under its header.")
        return tables
    choices = {"read": "Read it", "skip": "Leave it out"}
    return [
        table
        for table in tables
        if table.rows
        and decisions.require(
            Decision(f"sheet:{table.name.partition(' (sheet ')[2][:-1]}", table.name, choices, "read")
        )
        == "read"
    ]


def _read_table(
    table: Table, items: Sequence[ItemKey], names: ItemNames, tokens: Numbering, decisions: Decisions
) -> Sittings | None:
    families = names.families(table.header)
    titled_long = table.column(*long.ITEM_NAMES) is not None and table.column(*long.CHOICE_NAMES) is not None
    across = len(families[0].items) if families and families[0].certain else 0
    if titled_long or 2 * across <= len(items):
        candidates = long.item_columns(table, names)
        # A demographics sheet may well have a room called B2, or IDs such as P1 and P2.
        id_column = columns.likely_id(table, ())
        candidates = [column for column in candidates if column.at != id_column]
        titled = bool(candidates) and candidates[0].at == table.column(*long.ITEM_NAMES)
        if candidates and (titled or candidates[0].strength > max(across, len(items) // 4)):
            return long.read_long(table, candidates, len(items), tokens, decisions)
    if titled_long and not across:
        raise _no_items(table, items)
    families = [family for family in families if family.certain or len(family.items) > 1]
    return read_wide(table, families, items, tokens, decisions) if families else None


def _demographics_id(table: Table, decisions: Decisions) -> int | None:
    named = table.column(decisions.answers["id"]) if "id" in decisions.answers else None
    return columns.likely_id(table, ()) if named is None else named


def _no_items(table: Table, items: Sequence[ItemKey]) -> UserError:
    return UserError(
        f"{table.name} names none of the items ({listing((item.name for item in items), most=4)}). It needs a column "
        f"for each item, or the columns respondent, item and choice. Its columns are {listing(columns.titles(table))}."
    )
