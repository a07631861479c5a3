import csv
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from PIL import Image

from analysis.reporting import blocks
from core.codes import codes_table
from core.tables import csv_text
from distracter_lab.cli import main
from tests.analysis.study import CODES, KEYS, choices, distracters, respondents, wide

FORMULA = '=HYPERLINK("x") <b>$a^$'
PEOPLE = respondents({"control": choices(15, 1), FORMULA: choices(15, 2, (9, 1, 1, 1, 1))})


def run(folder, *options, text=None):
    (folder / "codes.csv").write_text(csv_text(*codes_table(CODES)))
    (folder / "responses.csv").write_text(text or wide(PEOPLE))
    files = ["--codes", folder / "codes.csv", "--responses", folder / "responses.csv", "--out", folder / "out"]
    main(["report", *map(str, files), *options])
    return folder / "out"


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return run(tmp_path_factory.mktemp("report"), "--group", "Group", "--model-labelled")


def test_the_proportions_are_those_worked_out_one_response_at_a_time(out):
    shares = []
    for own in PEOPLE.choices[:15]:
        errors = [distracters(at).index(choice) for at, choice in enumerate(own) if choice != KEYS[at]]
        shares += [errors.count(0) / len(errors)] if errors else []
    first = rows(out / "proportions.csv")[0]
    assert (first["group"], first["error_type"], int(first["n"])) == ("control", "R", len(shares))
    assert (float(first["mean"]), float(first["sd"])) == pytest.approx((np.mean(shares), np.std(shares, ddof=1)))


def test_the_tests_table_has_each_headline_test_and_no_nan(out):
    tests = rows(out / "tests.csv")
    assert [row["test"] for row in tests if row["test"] in ("permutation", "chi_square")] == [
        "permutation",
        "chi_square",
    ]
    assert [row["error_type"] for row in tests if row["test"] == "anova"] == ["R", "D", "WP", "IC"]
    assert tests[0]["caution"] == "provisional; model-labelled codes"
    assert float(tests[0]["p"]) < 0.001
    assert not {"nan", "inf"} & {
        cell.lower() for path in out.glob("*.csv") for row in rows(path) for cell in row.values()
    }


def test_a_groups_name_stays_text_in_every_file(out):
    assert rows(out / "proportions.csv")[4]["group"] == f"'{FORMULA}"
    cell = openpyxl.load_workbook(out / "report.xlsx")["proportions"]["A6"]
    assert (cell.value, cell.data_type) == (FORMULA, "s")
    assert "<b>" not in (out / "report.html").read_text(encoding="utf-8")
    assert FORMULA in "".join(ElementTree.parse(out / "proportions.svg").getroot().itertext())


def test_the_figures_are_ready_to_print_and_nothing_reveals_the_key(out):
    with Image.open(out / "proportions.png") as image:
        assert (round(image.info["dpi"][0]), image.width) == (300, 2160)
    assert (out / "makeup.pdf").read_bytes().startswith(b"%PDF")
    assert not {"items.csv", "choices.csv", "replication.zip"} & {path.name for path in out.iterdir()}


@pytest.mark.parametrize(
    ("options", "text", "message"),
    [
        ([], wide(PEOPLE, lambda choice: choice - 1), "--answer value:0=first-option"),
        (["--answer", "id=nobody"], None, "“nobody” is no answer to id"),
        (["--answer", "colour=red"], None, "Nothing in the files is decided by --answer colour"),
        (["--group", "sex"], None, "No column “sex”"),
        (["--only", "nobody"], None, "There is no group “nobody”"),
        (["--only", "control", "--match"], None, "at least two groups"),
        (["--margin", "5"], None, "between 0 and 1"),
        (["--age-cutoff", "17"], None, "needs a column called age"),
        ([], "a,b\n1,2\n", "responses.csv names none of the items"),
    ],
    ids=range(9),
)
def test_bad_input_exits_with_a_message_and_writes_nothing(tmp_path, capsys, options, text, message):
    with pytest.raises(SystemExit, match="2"):
        run(tmp_path, *options, text=text)
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_numbers_are_written_in_apa_style():
    assert [blocks.p_value(p) for p in (0.0004, 0.0496, 0.6, 1, None)] == ["< .001", ".0496", ".600", "> .999", "–"]
    assert [blocks.fraction(value) for value in (-0.25, -0.001, 1, 10.5)] == ["−.25", ".00", "1.00", "10.50"]
