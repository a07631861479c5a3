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


def test_unreadable_items_are_all_named_and_no_partial_table_is_printed(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        solve(tmp_path, booklet_contents() | {"B1/2.png": b"", "D1/A.png": b"not a picture"})
    out, message = capsys.readouterr()

    assert out == ""
    assert "B1/2.png is not an image" in message
    assert "D1/A.png is not an image" in message
