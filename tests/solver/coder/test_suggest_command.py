import csv

import pytest

from core.codes import HEADER, REQUIRED, is_model_labelled, read_codes
from core.tables import read_table
from distracter_lab.cli import main
from tests.lab import booklet_contents, true_codes, zipped


def suggest(tmp_path, files):
    (tmp_path / "booklet.zip").write_bytes(zipped(files))
    main(["suggest", str(tmp_path / "booklet.zip")])


def test_its_table_makes_a_report_that_is_marked_with_no_option_given(tmp_path, capsys):
    suggest(tmp_path, booklet_contents())
    table = capsys.readouterr().out
    header, *rows = csv.reader(table.splitlines())
    assert tuple(header[:5]) == HEADER
    assert [row[:3] for row in rows] == [[one.item, str(one.option), str(int(one.correct))] for one in true_codes()]
    assert all(row[6] and bool(row[8]) == (row[2] == "0") for row in rows)

    (tmp_path / "codes.csv").write_text(table, encoding="utf-8")
    (tmp_path / "people.csv").write_text("id,A1,B1,C1,D1,E1\nx,1,2,3,4,5\ny,2,2,1,1,6\n")
    files = [f"--{name}={tmp_path / file}" for name, file in (("codes", "codes.csv"), ("responses", "people.csv"))]
    main(["report", *files, "--out", str(tmp_path / "out")])
    for name in ("report.html", "proportions.csv", "proportions.svg", "methods-and-results.txt"):
        assert "model-labelled" in (tmp_path / "out" / name).read_text(encoding="utf-8"), name


@pytest.mark.parametrize(("source", "marked"), [("Model-Labelled", True), ("Rater 1", False), ("", False)])
def test_one_row_from_the_model_marks_a_table(source, marked):
    text = f"item,option,correct,kind1,kind2,source\nA1,1,1,10,none,\nA1,2,0,1,none,{source}\n"
    assert is_model_labelled(read_codes(read_table(text.encode(), "codes.csv", REQUIRED))) is marked


def test_an_unreadable_item_is_named_and_no_table_is_printed(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        suggest(tmp_path, booklet_contents() | {"E1/2.png": b"not a picture"})
    printed = capsys.readouterr()
    assert (printed.out, "Item E1" in printed.err) == ("", True)
