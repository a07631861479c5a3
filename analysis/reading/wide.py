"""Tables with a row for each respondent and a column for each item."""

from collections.abc import Sequence

import numpy as np

from analysis.reading import columns
from analysis.reading.decisions import Decision, Decisions
from analysis.reading.grid import Numbering, Sittings, empty_cells
from analysis.reading.item_names import Family, shape
from analysis.reading.values import is_missing, looks_like_choice, token
from analysis.respondents import ItemKey
from core.errors import UserError
from core.names import fold, listing
from core.tables import SUMMARIES, Table, column_key

_KEY_ROWS = {"key", "answer key", "correct", "correct answer"}
_SAMPLE = 200


def read_wide(
    table: Table, families: list[Family], items: Sequence[ItemKey], tokens: Numbering, decisions: Decisions
) -> Sittings:
    family = _choose_family(table, families, decisions)
    by_item = _item_columns(table, family, items, decisions)
    table = _without_other_rows(table, list(by_item.values()), decisions)
    # Columns such as A1_rt belong to an item too, and are no attribute of a person.
    of_items = {label for other in families if other.named for label in other.items}
    taken = {*by_item.values(), *(at for at, title in enumerate(table.header) if title in of_items)}
    id_column = columns.choose_id(table, taken, _likely_id(table, taken), decisions)
    if id_column is None:
        ids = columns.row_numbers(table)
    else:
        rows = enumerate(table.rows)
        table = table.only([at for at, row in rows if row[id_column] or any(looks_like_choice(row[c]) for c in taken)])
        ids = columns.read_ids(table, id_column)
        taken.add(id_column)
    cells = empty_cells(table.name, len(ids), len(items))
    for item, column in by_item.items():
        cells[:, item] = tokens.number(table.cells(column))
    attributes = {
        title: columns.attribute_values(table, at, table.cells(at))
        for at, title in columns.attribute_titles(table, taken).items()
    }
    lines = np.broadcast_to(np.array(table.lines, dtype=np.int32)[:, None], cells.shape)
    return Sittings(table.name, ids, attributes, cells, lines)


def _choose_family(table: Table, families: list[Family], decisions: Decisions) -> Family:
    best = families[0]
    rivals = [f for f in families if f.certain and (f.named, len(f.items)) == (best.named, len(best.items))]
    if len(rivals) > 1:
        rivals = [family for family in rivals if _holds_choices(table, family)]
    rivals = [family for family in rivals if family.pattern == "*"] or rivals
    choices = {family.pattern: family.describe() for family in families}
    proposal = rivals[0].pattern if len(rivals) == 1 else None
    problem = f"{table.name}: it is not clear which columns hold the choices on this booklet's items."
    chosen = decisions.require(Decision("items", "The choices are in the columns", choices, proposal, problem))
    return next(family for family in families if family.pattern == chosen)


def _holds_choices(table: Table, family: Family) -> bool:
    """Tell `A1_choice` from `A1_rt`, which holds other numbers, and from `A1_score`, which holds only two."""
    at = [table.header.index(title) for title in family.items]
    values = [row[column] for row in table.rows[:_SAMPLE] for column in at if not is_missing(token(row[column]))]
    return len(set(values)) > 2 and 2 * sum(map(looks_like_choice, values)) > len(values)


def _item_columns(table: Table, family: Family, items: Sequence[ItemKey], decisions: Decisions) -> dict[int, int]:
    by_item: dict[int, int] = {}
    for at, title in enumerate(table.header):
        if title in family.items and by_item.setdefault(family.items[title], at) != at:
            first = by_item[family.items[title]]
            raise UserError(
                f"{table.name}: columns {first + 1} and {at + 1} both hold item {items[family.items[title]].name}. "
                "Keep one of them."
            )
    shapes = set(map(shape, family.items))
    if strays := [title for title in table.header if title not in family.items and shape(title) in shapes]:
        text = f"{table.name}: the booklet has no item for the columns {listing(strays)}"
        if lacking := [item.name for at, item in enumerate(items) if at not in by_item]:
            decisions.doubt("unknown-items", f"{text}, and there is no column for {listing(lacking)}.")
        else:
            decisions.note(f"{text}, so they are not scored.")
    return by_item


def _without_other_rows(table: Table, item_columns: list[int], decisions: Decisions) -> Table:
    """Drop a second header row of wordings or units, a row holding the key, and totals or a remark at the foot."""
    others = [at for at in range(len(table.header)) if at not in item_columns][:2]
    count = len(table.rows)
    dropped = set()
    for at in {*range(min(count, 2)), *range(max(count - 3, 0), count)}:
        if {fold(table.rows[at][column]) for column in others} & (SUMMARIES | _KEY_ROWS):
            dropped.add(at)
    if not any(table.rows[-1][1:]) and 0 not in item_columns and count > 1:
        dropped.add(count - 1)
    if count > 1:
        first = {token(table.rows[0][column]) for column in item_columns}
        below = {token(row[column]) for row in table.rows[1:_SAMPLE] for column in item_columns}
        wordings = {spelling for spelling in first if not is_missing(spelling)}
        if wordings and not any(w in below or w.lstrip("-").isdigit() or looks_like_choice(w) for w in wordings):
            dropped.add(0)
    for at in sorted(dropped):
        decisions.note(f"{table.place(at)} holds labels, totals or a remark, and is left out.")
    return table.only([at for at in range(count) if at not in dropped]) if dropped else table


def _likely_id(table: Table, taken: set[int]) -> int | None:
    if (named := columns.likely_id(table, taken)) is not None:
        return named
    # R writes its row names under an empty title.
    unnamed = 0 not in taken and column_key(table.header[0]) in ("", "code", "no", "nr", "number")
    return 0 if unnamed and all(table.cells(0)) else None
