"""The columns that say who a respondent is."""

from collections import Counter
from collections.abc import Collection
from pathlib import PurePath
from unicodedata import normalize

from analysis.reading.decisions import Decision, Decisions
from analysis.reading.grid import Sittings
from analysis.reading.item_names import words
from core.errors import UserError
from core.tables import MISSING, Table, column_key

NO_COLUMN = "(none)"
ID_NAMES = (
    *("respondent", "respondent id", "participant", "participant id", "subject", "subject id", "subject nr"),
    *("subj", "subj id", "pid", "id", "prolific pid", "worker id", "participant code", "response id", "run id"),
)
USUAL_ATTRIBUTES = ("group", "age", "iq", "fsiq", "sex", "gender", "diagnosis", "condition")
_ID_WORDS = {"id", "participant", "subject", "respondent", "person", "ppt", "pp", "child", "student", "case"}
_NOT_ID_WORDS = {"item", "trial", "node", "stimulus", "stim", "question", "study", "session", *USUAL_ATTRIBUTES}


def titles(table: Table) -> list[str]:
    """A distinct title for each column."""
    counts = Counter(table.header)
    return [
        title if title and counts[title] == 1 else f"{title} (column {at})".strip()
        for at, title in enumerate(table.header, 1)
    ]


def likely_id(table: Table, taken: Collection[int]) -> int | None:
    named = table.column(*ID_NAMES)
    if named is not None and named not in taken:
        return named
    parts = ((at, set(words(title))) for at, title in enumerate(table.header) if at not in taken)
    return next((at for at, part in parts if part & _ID_WORDS and not part & _NOT_ID_WORDS), None)


def choose_id(table: Table, taken: Collection[int], proposal: int | None, decisions: Decisions) -> int | None:
    names = titles(table)
    choices = {name: name for at, name in enumerate(names) if at not in taken}
    choices[NO_COLUMN] = "None: number the rows, or use each file's name"
    chosen = decisions.require(
        Decision("id", "Participants' IDs are in", choices, NO_COLUMN if proposal is None else names[proposal])
    )
    return None if chosen == NO_COLUMN else names.index(chosen)


def read_ids(table: Table, column: int) -> list[str]:
    ids = table.cells(column)
    if "" in ids:
        raise UserError(f"{table.place(ids.index(''))} has responses but no ID in the column {titles(table)[column]}.")
    return ids


def file_label(table: Table | Sittings) -> str:
    """A file's name without its extension, with the sheet's name if it has one."""
    name, bracket, sheet = table.name.partition(" (sheet ")
    return PurePath(name).with_suffix("").as_posix() + bracket + sheet


def row_numbers(table: Table) -> list[str]:
    """IDs for a table that has none."""
    label = file_label(table)
    return [f"{label} row {number}" for number in range(1, len(table.rows) + 1)]


def is_row_number(name: str) -> bool:
    _, row, number = name.rpartition(" row ")
    return bool(row) and number.isdigit()


def attribute_values(table: Table, column: int, cells: list[str]) -> list[str]:
    labels = table.labels.get(column, {})
    meanings = {
        cell: "" if cell.casefold() in MISSING else normalize("NFKC", labels.get(cell, cell)) for cell in set(cells)
    }
    return [meanings[cell] for cell in cells]


def attribute_titles(table: Table, taken: Collection[int]) -> dict[int, str]:
    """The other columns that have a title. Titles that differ only in spelling get their column's number."""
    counts = Counter(map(column_key, table.header))
    return {
        at: title if counts[column_key(title)] == 1 else f"{title} (column {at + 1})"
        for at, title in enumerate(table.header)
        if at not in taken and column_key(title)
    }
