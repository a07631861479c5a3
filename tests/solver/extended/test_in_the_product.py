import csv
import io
import re

import pytest

from analysis.models import Respondent
from solver.extended.ablation import EXTENDED
from solver.models import Run
from tests.lab import booklet_contents, drawn, run_jobs
from tests.solver.test_solve_command import solve


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff"))))


def test_the_command_sweeps_a_booklet_with_both_sizes_of_matrix(tmp_path, capsys):
    solve(tmp_path, booklet_contents(), "--model", "extended", "--grid", "table2")
    rows = rows_of(capsys.readouterr().out)
    on = ["rows", "columns", "diagonals", "whole", "shade", "salience=0.5", "noise=1"]
    expected = [EXTENDED.solve(one.item, [EXTENDED.setting(one.item.size, on)])[0].choice for one in drawn()]

    assert list(rows[0]) == ["respondent", "group", "item", "choice", "correct"]
    assert len(rows) == 128 * len(drawn())
    assert [int(row["choice"]) for row in rows if row["respondent"] == f"extended {'+'.join(on)}"] == expected


def test_the_command_runs_chosen_mechanisms_and_gives_confidences(tmp_path, capsys):
    solve(tmp_path, booklet_contents(), "--model", "extended", "--mechanisms", "salience=2+rows", "--confidence")
    row = rows_of(capsys.readouterr().out)[0]
    (expected,) = EXTENDED.solve(drawn()[0].item, [("rows", "salience=2")])

    assert (row["respondent"], row["group"]) == ("extended rows+salience=2", "Extended ASTI")
    assert float(row["confidence"]) == pytest.approx(expected.confidence, abs=0.001)


def test_a_run_with_its_own_salience_is_stored_and_downloaded_with_confidences(lab):
    client = lab.with_booklet().client(lab.owner)
    form = {"model": "extended", "on": ["rows", "shade"]}
    assert "less than or equal to 10" in client.post(lab.url("model/"), form | {"salience": "11"}).text
    client.post(lab.url("model/"), form | {"salience": "1.5"})
    run_jobs()
    rows = rows_of(client.get(lab.url(f"model/runs/{Run.objects.get().pk}/responses.csv")).getvalue().decode())

    assert Respondent.objects.current(lab.study).get().name == "extended rows+shade+salience=1.5"
    assert [0 < float(row["confidence"]) <= 1 for row in rows] == [True] * len(drawn())


def test_in_the_browser_a_square_of_the_sweep_is_explained_with_its_own_strengths(lab, page_of):
    page = page_of(lab.with_booklet().owner)
    page.goto(lab.url("model/"))
    page.get_by_role("button", name="Sweep Extended ASTI").click()
    page.get_by_role("progressbar").wait_for()
    run_jobs()

    squares = page.locator("#map")
    box = squares.bounding_box()
    squares.click(position={"x": box["width"] - 5, "y": box["height"] - 2})
    page.get_by_role("heading", name="How Extended ASTI answers E1").wait_for()
    on = [one.get_attribute("value") for one in page.locator("input:checked").all()]
    on += [f"{name}={page.locator(f'[name={name}]').input_value() or 0}" for name in ("salience", "noise")]
    (expected,) = EXTENDED.solve(drawn()[-1].item, [EXTENDED.setting(3, on)])

    assert "noise=1" in on
    assert page.locator(".notice strong").inner_text() == f"option {expected.choice}"
    shown = re.search(r"confidence is (\d\.\d+)", page.locator(".notice").first.inner_text())
    assert float(shown[1]) == pytest.approx(expected.confidence, abs=0.001)
