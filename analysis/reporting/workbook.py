"""Tidy tables as an Excel workbook."""

import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from core.tables import UNDEFINED

CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
"""XML cannot hold these."""


def workbook(sheets: Mapping[str, Iterable[Sequence[object]]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def cell(page: Any, value: object, *, heading: bool = False) -> Any:
        if value is None or (isinstance(value, float) and not math.isfinite(value)):
            return UNDEFINED
        if not isinstance(value, str):
            return int(value) if isinstance(value, bool) else value
        # Declared as text, a name such as =1+1 is never run.
        text = WriteOnlyCell(page, CONTROL_CHARACTERS.sub("", value))
        text.data_type = "s"
        if heading:
            text.font = Font(bold=True)
        return text if value else None

    book = Workbook(write_only=True)
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        page.freeze_panes = "A2"
        for at, row in enumerate(rows):
            if at == 0:
                for column in range(1, len(row) + 1):
                    page.column_dimensions[get_column_letter(column)].width = 24 if column <= 2 else 14
            page.append([cell(page, value, heading=at == 0) for value in row])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
