"""Reading tables as people save them, and writing tables that stay text in a spreadsheet."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import charset_normalizer

from core.errors import UserError
from core.names import fold, listing

UNDEFINED = "undefined"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_WHOLE_NUMBER = re.compile(r"([0-9]{1,9})(?:[.,]0*)?")


@dataclass(frozen=True)
class Table:
    """Stripped text cells under a header. Every row is as wide as the header."""

    name: str
    header: list[str]
    rows: list[list[str]]
    lines: list[int]
    """Where each row stands in the file, for messages."""

    def column(self, *names: str) -> int | None:
        """The position of the first of these columns that the table has, however it is spelled."""
        spellings = [column_key(title) for title in self.header]
        return next((spellings.index(key) for key in map(column_key, names) if key in spellings), None)

    def records(self, *names: str) -> Iterator[tuple[str, list[str]]]:
        """Each row's place and its cells in the named columns. A column that is absent reads as blank."""
        columns = [self.column(name) for name in names]
        for line, row in zip(self.lines, self.rows, strict=True):
            yield f"{self.name}, line {line}", ["" if column is None else row[column] for column in columns]


def column_key(title: str) -> str:
    return fold(title).replace(" ", "")


def whole_number(text: str) -> int | None:
    """Read `3`, `03`, `3.0` or `3,0` as 3."""
    match = _WHOLE_NUMBER.fullmatch(text)
    return int(match[1]) if match else None


def open_table(path: Path, required: Sequence[str] = ()) -> Table:
    return read_table(path.read_bytes(), path.name, required)


def read_table(data: bytes, name: str, required: Sequence[str] = ()) -> Table:
    """Read a table whose header holds the `required` columns, skipping titles and empty rows."""
    text = charset_normalizer.from_bytes(data).best()
    if text is None:
        raise UserError(f"{name} is not a table. Save it as CSV.")
    wanted = set(map(column_key, required))
    readings = [
        [(line, [cell.strip() for cell in row]) for line, row in enumerate(rows, 1) if any(map(str.strip, row))]
        for rows in (csv.reader(io.StringIO(str(text), newline=""), delimiter=mark) for mark in ",;\t|")
    ]
    rows = max(readings, key=lambda rows: sum(len(row) for _, row in rows))
    for at, (_, header) in enumerate(rows):
        if sum(map(bool, header)) > 1 and wanted <= set(map(column_key, header)):
            body = rows[at + 1 :]
            padded = [(row + [""] * len(header))[: len(header)] for _, row in body]
            return Table(name, header, padded, [line for line, _ in body])
    raise UserError(f"{name} needs a header row with the columns {listing(required)}.")


def cell_text(value: object) -> str:
    """Numbers at full precision, `undefined` for none, and text that no spreadsheet will run as a formula."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return UNDEFINED
    if isinstance(value, str):
        return "'" + value if value.startswith(_FORMULA_STARTS) else value
    return str(int(value) if isinstance(value, bool) else value)


def write_csv(out: TextIO, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(cell_text, header))
    writer.writerows(map(cell_text, row) for row in rows)


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    write_csv(out, header, rows)
    return out.getvalue()
