import csv
import io
import zipfile

import openpyxl
import pandas
import pyreadstat
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core import sheets
from core.errors import UserError
from core.tables import csv_text, decimal_number, read_table, read_tables, whole_number

HEADER, ROWS = ["id", "group", "age"], [("007", "élève", "9"), ("008", "a b", "10")]
CLEAN = "id,group,age\n007,élève,9\n008,a b,10\n"


def workbook(*pages):
    book = openpyxl.Workbook()
    for rows in pages:
        page = book.create_sheet()
        for row in rows:
            page.append(row)
    return book


def saved(book):
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize("required", [(), ("ID", "Age")])
@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace(",", mark).encode() for mark in (";", "\t", "|", ", ")),
        *(CLEAN.replace("\n", end).encode() for end in ("\r\n", "\r", "\n\n", "\n,,\n")),
        f"Study 1, spring\nExported today\n\n{CLEAN}".encode(),
        f"sep=;\n{CLEAN.replace(',', ';')}".encode(),
        f"{CLEAN}# checked\n---,---,---\nid,group,age\n".encode(),
        CLEAN.replace("\n", '\nID,Group,How old?\n"{""ImportId"":""a""}",x,y\n', 1).encode(),
        saved(workbook([["Notes"]], [["A title"], [], HEADER, ["007", "élève", 9.0], ["008", " a b ", 10]])),
    ],
    ids=range(17),
)
def test_a_table_reads_the_same_however_it_was_saved(data, required):
    table = read_table(data, "t", required)
    assert (table.header, table.rows) == (HEADER, ROWS)


def test_decimal_commas_do_not_pass_for_the_separator():
    assert read_table(b"a;b\n1,5;2,5\n3,5;4,5\n", "t").rows == [("1,5", "2,5"), ("3,5", "4,5")]


def test_an_empty_cell_between_tabs_keeps_its_place():
    assert read_table(b"a\tb\tc\n\t\t3\n1\n", "t").rows == [("", "", "3"), ("1", "", "")]


def test_lines_are_counted_through_cells_that_hold_line_breaks():
    assert read_table(b'a,b\n1,"x\ny"\n\n2,z\n', "t").lines == [2, 5]


def test_a_familiar_name_finds_the_header_under_rows_of_the_same_width():
    [table] = read_tables(b"Exported,by,me\nid,x,age\n1,2,3\n", "t", ["id", "age"])
    assert table.header == ["id", "x", "age"]


def test_a_number_shown_with_leading_zeros_keeps_them():
    book = workbook([["id", "age"], [7, 9]])
    book.worksheets[1]["A2"].number_format = "0000"
    assert read_table(saved(book), "t").rows == [("0007", "9")]


def test_spss_gives_values_with_their_labels_and_declared_missings(tmp_path):
    frame = pandas.DataFrame({"id": ["01", "02"], "group": [1.0, 2.0], "age": [999.0, 9.5], "A1": [3.0, None]})
    labels = {"group": {1: "control", 2: "clinical"}}
    pyreadstat.write_sav(frame, tmp_path / "t.sav", variable_value_labels=labels, missing_ranges={"age": [999]})
    table = read_table((tmp_path / "t.sav").read_bytes(), "t.sav")
    assert table.rows == [("01", "1", "999", "3"), ("02", "2", "9.5", "")]
    assert (table.labels[1], table.labels[2]) == ({"1": "control", "2": "clinical"}, {"999": ""})


def a_zip():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("x.csv", CLEAN)
    return out.getvalue()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "needs a header row"),
        (b"id,age\n1,9,5\n", "line 2 has 3 cells, but the header has 2"),
        (b'id,age\n1,"9\n2,10\n', "line 2: a quotation mark is never closed"),
        (b"\xd0\xcf\x11\xe0rest", "Save it as .xlsx"),
        (a_zip(), "not an Excel workbook"),
        (b"$FL2 cut short", "damaged or encrypted SPSS"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_read_says_why(data, message):
    with pytest.raises(UserError, match=message):
        read_table(data, "t", ("id", "age"))


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CELLS", "MAX_COLUMNS"])
def test_a_table_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(sheets, limit, 2)
    with pytest.raises(UserError, match="Split it"):
        read_table(CLEAN.encode(), "t")


@settings(max_examples=150)
@given(st.text("=+-@'\",;\n1aé日 ", min_size=1).filter(lambda name: name == name.strip()))
@example("'=x")
@example("-1")
@example('"é日')
def test_any_name_is_written_as_no_formula_and_reads_back_unchanged(name):
    text = csv_text(["id", "name"], [["1", name]])
    cell = list(csv.reader(io.StringIO(text)))[1][1]
    assert not cell.startswith(tuple("=+-@")) or decimal_number(name) is not None
    assert read_table(text.encode(), "t", ("id", "name")).rows == [("1", name)]


@settings(max_examples=100)
@given(st.binary(max_size=60) | st.text(',;"\n\r\0a1#').map(str.encode))
def test_any_bytes_give_a_square_table_or_a_clear_error(data):
    try:
        table = read_table(data, "t")
    except UserError:
        return
    assert all(len(row) == len(table.header) for row in table.rows)


def test_numbers_are_written_in_full_and_never_as_nan():
    assert csv_text(["a"], [[0.1 + 0.2, None, float("nan"), True]]) == "a\n0.30000000000000004,undefined,undefined,1\n"
    assert [whole_number(text) for text in ("03", "3,0", "3.5", "-3")] == [3, 3, None, None]
    assert [decimal_number(text) for text in ("11,9", "-.5", "nan", "9 years")] == [11.9, -0.5, None, None]
