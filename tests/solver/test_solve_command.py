import csv
import io

import pytest

from distracter_lab.cli import main
from solver.asti.ablation import ASTI
from tests.lab import booklet_contents, drawn, zipped


def solve(tmp_path, files, *arguments):
    booklet = tmp_path / "booklet.zip"
    booklet.write_bytes(zipped(files))
    main(["solve", str(booklet), *arguments])


def test_without_a_grid_one_respondent_has_every_mechanism(tmp_path, capsys):
    solve(tmp_path, booklet_contents())
    header, *rows = csv.reader(io.StringIO(capsys.readouterr().out))

    assert header == ["respondent", "group", "item", "choice", "correct"]
    choices = [(one.item, ASTI.solve(one.item, [ASTI.setting(one.item.size)])[0].choice) for one in drawn()]
    assert [row[1:] for row in rows] == [["ASTI", item.name, str(at), str(int(at == item.key))] for item, at in choices]


@pytest.mark.parametrize(("grid", "count"), [("table2", 96), ("full", 672)])
def test_a_grid_prints_each_configuration_on_each_item(tmp_path, capsys, grid, count):
    solve(tmp_path, booklet_contents(), "--grid", grid)
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))

    assert len(rows) == len({(row["respondent"], row["item"]) for row in rows}) == count * 5


def test_a_freshly_cut_booklet_is_solved_without_a_key_but_a_key_with_gaps_is_refused(tmp_path, capsys):
    blank = "item,answer\nA1,\nB1,\nC1,\nD1,\nE1,\n"
    solve(tmp_path, booklet_contents() | {"key.csv": blank})
    assert {row["correct"] for row in csv.DictReader(io.StringIO(capsys.readouterr().out))} == {"undefined"}
    with pytest.raises(SystemExit, match="2"):
        solve(tmp_path, booklet_contents() | {"key.csv": blank.replace("1,\n", "1,2\n", 4)})
    assert "key.csv has no answer for item E1" in capsys.readouterr().err


def test_unreadable_items_are_all_named_and_no_partial_table_is_printed(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        solve(tmp_path, booklet_contents() | {"B1/2.png": b"", "D1/A.png": b"not a picture"})
    out, message = capsys.readouterr()

    assert out == ""
    assert "B1/2.png is not an image" in message
    assert "D1/A.png is not an image" in message
