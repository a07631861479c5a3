"""Reading tables as people save them, and writing tables that stay text in a spreadsheet."""

import csv
import io
import math
import re
import statistics
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TextIO

from core.errors import UserError
from core.names import fold, listing
from core.sheets import FORMULA, Row, Sheet, check_size, read_sheets

UNDEFINED = "undefined"
SUMMARIES = {"total", "totals", "sum", "mean", "average", "sd", "grand total"}
"""Labels of rows that people add at the foot of a table."""
MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "#null!", ".", "-", "–", "—", UNDEFINED})
"""How programs and people write "no value", in lower case."""

_HEADER_WITHIN = 100
_TRUTH = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
_NUMBER = re.compile(r"[-+]?(?:\d{1,15}(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d{1,2})?")


@dataclass(frozen=True)
class Table:
    """Stripped text cells under a header. Every row is as wide as the header."""

    name: str
    header: list[str]
    rows: list[Row]
    lines: list[int]
    """Where each row stands in the file, for messages."""
    labels: dict[int, dict[str, str]] = field(default_factory=dict)
    """SPSS value labels by column."""

    def column(self, *names: str) -> int | None:
        """The position of the first of these columns that the table has, however it is spelled."""
        spellings = [column_key(title) for title in self.header]
        return next((spellings.index(key) for key in map(column_key, names) if key in spellings), None)

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]

    def place(self, row: int) -> str:
        return f"{self.name}, line {self.lines[row]}"

    def only(self, rows: Sequence[int]) -> "Table":
        """The table with these rows alone."""
        return replace(self, rows=[self.rows[at] for at in rows], lines=[self.lines[at] for at in rows])

    def records(self, *names: str) -> Iterator[tuple[str, list[str]]]:
        """Each row's place and its cells in the named columns. A column that is absent reads as blank."""
        columns = [self.column(name) for name in names]
        for at, row in enumerate(self.rows):
            yield self.place(at), ["" if column is None else row[column] for column in columns]


@lru_cache(maxsize=4096)
def column_key(title: str) -> str:
    return fold(title).replace(" ", "")


def whole_number(text: str) -> int | None:
    """Read `3`, `03`, `3.0`, `3,0` or `3.000e+00` as 3."""
    number = decimal_number(text)
    return int(number) if number is not None and number.is_integer() and 0 <= number < 10**9 else None


def decimal_number(text: str) -> float | None:
    """Read `11.9` or `11,9`."""
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def truth(text: str) -> bool | None:
    """Read `1`, `TRUE` or `yes`, and their opposites."""
    return _TRUTH.get(str(whole_number(text)), _TRUTH.get(text.casefold()))


def open_table(path: Path, required: Sequence[str] = ()) -> Table:
    return read_table(path.read_bytes(), path.name, required)


def read_table(data: bytes, name: str, required: Sequence[str] = ()) -> Table:
    """Read a table whose header holds the `required` columns, skipping titles and empty rows.

    Of a workbook's sheets, this is the first that has such a header.
    """
    wanted = set(map(column_key, required))
    for sheet in read_sheets(data, name):
        at = _header_with(sheet, wanted) if wanted else _likely_header(sheet, set())
        if at is not None:
            return _under_header(sheet, at)
    columns = f"the columns {listing(required)}" if required else "at least two columns"
    raise UserError(f"{name} needs a header row with {columns}.")


def read_tables(data: bytes, name: str, familiar: Iterable[str]) -> list[Table]:
    """Every sheet that holds a table. `familiar` names help to tell the header from what stands above it."""
    keys = {key for key in map(column_key, familiar) if not key.isdigit()}
    headers = ((sheet, _likely_header(sheet, keys)) for sheet in read_sheets(data, name))
    tables = [_under_header(sheet, at) for sheet, at in headers if at is not None]
    if not tables:
        raise UserError(f"{name} holds no table. It needs a header row, with a row for each record under it.")
    return tables


def _header_with(sheet: Sheet, wanted: set[str]) -> int | None:
    rows = enumerate(sheet.rows[:_HEADER_WITHIN])
    return next((at for at, row in rows if wanted <= set(map(column_key, row))), None)


def _likely_header(sheet: Sheet, familiar: set[str]) -> int | None:
    """The row with most familiar names or, failing that, the first that is about as full as those below it."""
    rows = sheet.rows[:_HEADER_WITHIN]
    if not rows:
        return None
    known = [len(familiar.intersection(map(column_key, row))) for row in rows]
    if max(known) > 1:
        return known.index(max(known))
    usual = max(2, statistics.median_high(map(_span, rows)))
    return next((at for at, row in enumerate(rows) if usual <= _span(row) <= 2 * sum(map(bool, row)) - 1), None)


def _span(row: Row) -> int:
    """The width of a row without its empty tail."""
    return next(at for at in range(len(row), 0, -1) if row[at - 1])


def _under_header(sheet: Sheet, at: int) -> Table:
    header = sheet.rows[at]
    start = at + 1
    # Qualtrics follows its header with the questions' wording, and then with a row of import IDs.
    for below, row in enumerate(sheet.rows[start : start + 2], start + 1):
        if any(cell.startswith('{"ImportId"') for cell in row):
            start = below
    width = len(header)
    check_size(sheet.name, width * len(sheet.rows), width)
    table = Table(sheet.name, list(header), [], [], sheet.labels)
    for line, row in zip(sheet.lines[start:], sheet.rows[start:], strict=True):
        if row == header or (row[0].startswith(("#", "--", "==", "__")) and _is_decoration(row)):
            continue
        if len(row) != width:
            if any(row[width:]):
                raise UserError(
                    f"{sheet.name}, line {line} has {_span(row)} cells, but the header has {width}. "
                    "Name every column, and put quotation marks round any cell that holds the separator."
                )
            row = (row + ("",) * width)[:width]
        table.rows.append(row)
        table.lines.append(line)
    return table


def _is_decoration(row: Row) -> bool:
    """A comment, or a ruled line."""
    return (row[0].startswith("#") and _span(row) == 1) or not "".join(row).strip("-=_")


def cell_text(value: object) -> str:
    """Numbers at full precision, `undefined` for none, and text that no spreadsheet will run as a formula."""
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return UNDEFINED
    if isinstance(value, str):
        return "'" + value if FORMULA.match(value) and decimal_number(value) is None else value
    return str(int(value) if isinstance(value, bool) else value)


def write_csv(out: TextIO, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(cell_text, header))
    writer.writerows(map(cell_text, row) for row in rows)


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    write_csv(out, header, rows)
    return out.getvalue()
