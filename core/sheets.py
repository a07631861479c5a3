"""The cells of a CSV, TSV, Excel or SPSS file, as text, before any header is looked for."""

import csv
import datetime
import io
import math
import re
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import charset_normalizer

from core.errors import UserError

MAX_BYTES = 256 * 2**20
MAX_CELLS = 40_000_000
MAX_COLUMNS = 16_384
FORMULA = re.compile(r"'*[=+\-@\t\r]")
"""Text that a spreadsheet would run. We write it behind an apostrophe, and take that off again when reading."""

# In order of preference. The library's own ranking is for prose: it takes a French header for HP Roman-8.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
_SEPARATORS = ",;\t|"
_SAMPLE_ROWS = 200

Row = tuple[str, ...]
"""Not a list: the garbage collector stops visiting a tuple of strings, and a long table has millions."""


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[Row]
    """Stripped cells. Empty rows are left out."""
    lines: list[int]
    labels: dict[int, dict[str, str]] = field(default_factory=dict)
    """SPSS value labels by column. A value declared missing has the empty label."""


class _Cells(dict[str, str]):
    """Cleans each distinct text once, so that a million cells holding `3` share one string."""

    def __missing__(self, raw: str) -> str:
        text = raw.strip().strip("\ufeff\u200b")
        if "\0" in text:
            text = text.replace("\0", "")
        self[raw] = text[1:] if text.startswith("'") and FORMULA.match(text) else text
        return self[raw]


def read_sheets(data: bytes, name: str) -> list[Sheet]:
    """The format is told from the content, whatever the name ends in."""
    if len(data) > MAX_BYTES:
        raise UserError(f"{name} is larger than {MAX_BYTES // 2**20} MB. Split it into several files.")
    if data.startswith(b"PK\x03\x04"):
        return _read_workbook(data, name)
    if data.startswith((b"$FL2", b"$FL3")):
        return [_read_spss(data, name)]
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UserError(f"{name} is an old or password-protected Excel file. Save it as .xlsx or CSV.")
    return [_read_text(data, name)]


def _sheet(name: str, numbered_rows: Iterable[tuple[int, Sequence[str]]]) -> Sheet:
    clean = _Cells().__getitem__
    rows, lines, cells = [], [], 0
    for line, raw in numbered_rows:
        cells += len(raw)
        check_size(name, cells, len(raw))
        if any(row := tuple(map(clean, raw))):
            rows.append(row)
            lines.append(line)
    return Sheet(name, rows, lines)


def check_size(name: str, cells: int, columns: int) -> None:
    if cells > MAX_CELLS or columns > MAX_COLUMNS:
        raise UserError(f"{name} has more than {MAX_CELLS:,} cells or {MAX_COLUMNS:,} columns. Split it.")


def _read_text(data: bytes, name: str) -> Sheet:
    readings = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    if not readings:
        raise UserError(f"{name} is not a table that can be read. Save it as CSV UTF-8 or as .xlsx.")
    text = str(min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding)))
    separator = max(_SEPARATORS, key=lambda mark: _regularity(text[:500_000], mark))
    return _sheet(name, _split(text, separator, name))


def _regularity(text: str, separator: str) -> tuple[bool, int, int]:
    """How well a separator cuts the text into rows of one width. Decimal commas cut all rows but the header."""
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        widths = [len(row) for row in islice(rows, _SAMPLE_ROWS) if len(row) > 1]
    except csv.Error:
        widths = []
    if not widths:
        return False, 0, 0
    width, count = Counter(widths).most_common(1)[0]
    return True, count + len(widths), width


def _split(text: str, separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader((match[0] for match in _LINE.finditer(text)), delimiter=separator, skipinitialspace=True)
    line, unpaired = 1, text.count('"') % 2
    try:
        for row in reader:
            # A quotation mark that is never closed would swallow the rest of the file into one cell.
            if reader.line_num > line and unpaired:
                raise csv.Error
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"{name}, line {line}: a quotation mark is never closed, or a cell is too long.") from error


def _read_workbook(data: bytes, name: str) -> list[Sheet]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > 2 * MAX_BYTES:
                raise UserError(f"{name} is too large for a workbook. Save it as CSV.")
        # openpyxl warns of every Excel feature that it skips.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            pages = [page for page in book.worksheets if page.sheet_state == "visible"]
            return [_read_page(page, name if len(pages) == 1 else f"{name} (sheet {page.title})") for page in pages]
    except (
        zipfile.BadZipFile,
        zlib.error,
        OSError,
        EOFError,
        LookupError,
        ValueError,
        TypeError,
        SyntaxError,
    ) as error:
        raise UserError(f"{name} is not an Excel workbook, or it is damaged. Save it as .xlsx or CSV.") from error


def _read_page(page: Any, name: str) -> Sheet:
    # Some programs write a wrong size, which would cut the sheet short.
    page.reset_dimensions()
    return _sheet(name, enumerate(([_shown(cell) for cell in row] for row in page.iter_rows()), 1))


def _shown(cell: Any) -> str:
    """An ID typed as 7 and shown as 0007 is read as it is shown."""
    text = _text(cell.value)
    if isinstance(cell.value, int) and not cell.number_format.strip("0"):
        return text.zfill(len(cell.number_format))
    return text


def _text(value: object) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)


def _read_spss(data: bytes, name: str) -> Sheet:
    import pyreadstat

    try:
        _, about = pyreadstat.read_sav(io.BytesIO(data), metadataonly=True, output_format="dict")
        width = len(about.column_names)
        check_size(name, (about.number_rows or 0) * width, width)
        columns, about = pyreadstat.read_sav(
            io.BytesIO(data), user_missing=True, output_format="dict", row_limit=MAX_CELLS // max(width, 1) + 1
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise UserError(f"{name} is a damaged or encrypted SPSS file. Save it again, or as CSV.") from error
    cases = ([_text(value) for value in case] for case in zip(*columns.values(), strict=True))
    sheet = _sheet(name, enumerate([list(columns), *cases]))
    for at, (title, values) in enumerate(columns.items()):
        sheet.labels[at] = _value_labels(
            set(values), about.variable_value_labels.get(title, {}), about.missing_ranges.get(title, [])
        )
    return sheet


def _value_labels(values: set[Any], labels: dict[Any, str], missing: list[Any]) -> dict[str, str]:
    values = {value for value in values if _text(value)}
    absent = {value for value in values if any(span["lo"] <= value <= span["hi"] for span in missing)}
    # A measure with a label on one or two values, such as an age of "90 or over", stays a number.
    named = labels if values - absent <= set(labels) else {}
    return {_text(value): label for value, label in named.items()} | {_text(value): "" for value in absent}
