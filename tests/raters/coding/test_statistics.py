import csv
import io
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from statsmodels.stats import inter_rater

from distracter_lab.cli import main
from raters.coding.negotiation import open_negotiation
from raters.coding.statistics import (
    NO_OVERLAP,
    ONE_CATEGORY,
    STATISTICS,
    Counts,
    cohen_kappa,
    estimate,
    fleiss_kappa,
    gwet_ac1,
    krippendorff_alpha,
    percent_agreement,
)
from raters.studies.services import join
from tests.lab import person

# Krippendorff's example of four raters with gaps. The reference values are from the R package irrCAC 1.0.
FOUR_RATERS = [
    [None if code == "." else code for code in unit]
    for unit in ["11.1", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", ".555", "..11", "..3."]
]


def from_table(table):
    return [(a, b) for a, row in enumerate(table) for b, count in enumerate(row) for _ in range(count)]


ABSTRACTORS = from_table([[13, 0, 0], [0, 20, 7], [0, 4, 56]])


@pytest.mark.parametrize(
    ("ratings", "statistic", "value", "se"),
    [
        (FOUR_RATERS, fleiss_kappa, 0.76117, 0.15302),
        (FOUR_RATERS, gwet_ac1, 0.77544, 0.14295),
        (FOUR_RATERS, krippendorff_alpha, 0.74342, 0.14557),
        (ABSTRACTORS, cohen_kappa, 0.7964094, 0.05891072),
        (ABSTRACTORS, gwet_ac1, 0.8493305, 0.04321747),
    ],
)
def test_published_estimates_and_standard_errors_are_reproduced(ratings, statistic, value, se):
    found = estimate(statistic, Counts.of(ratings))
    assert (found.value, found.se) == pytest.approx((value, se), abs=5e-6)


def tables(raters, gaps=False):
    code = st.none() | st.integers(0, 3) if gaps else st.integers(0, 3)
    return st.lists(st.tuples(*[code] * raters), min_size=3, max_size=25)


@given(tables(2))
def test_cohens_kappa_and_its_error_equal_statsmodels(ratings):
    assume(len({code for unit in ratings for code in unit}) > 1)
    table = np.zeros((4, 4))
    np.add.at(table, tuple(zip(*ratings, strict=True)), 1)
    with np.errstate(all="ignore"):
        theirs = inter_rater.cohens_kappa(table)
    ours = estimate(cohen_kappa, Counts.of(ratings))
    assert (ours.value, ours.se**2) == pytest.approx((theirs.kappa, theirs.var_kappa), abs=1e-9)


@given(tables(4))
def test_fleiss_kappa_equals_statsmodels(ratings):
    assume(len({code for unit in ratings for code in unit}) > 1)
    theirs = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(ratings)[0])
    assert estimate(fleiss_kappa, Counts.of(ratings)).value == pytest.approx(theirs, abs=1e-9)


@given(tables(3, gaps=True))
def test_alpha_equals_its_definition_by_coincidences(ratings):
    units = [codes for unit in ratings if len(codes := [code for code in unit if code is not None]) > 1]
    totals = Counter(code for unit in units for code in unit)
    assume(len(totals) > 1)
    observed = sum((a != b) / (len(unit) - 1) for unit in units for a, b in permutations(unit, 2))
    expected = sum(totals[a] * totals[b] for a, b in permutations(totals, 2)) / (totals.total() - 1)
    assert estimate(krippendorff_alpha, Counts.of(ratings)).value == pytest.approx(1 - observed / expected, abs=1e-9)


@given(tables(2, gaps=True), st.sampled_from(STATISTICS), st.booleans())
def test_a_figure_is_finite_or_says_why_it_is_undefined(ratings, statistic, bootstrap):
    found = estimate(statistic, Counts.of(ratings), [at // 2 for at in range(len(ratings))] if bootstrap else None)
    assert (found.value is None) == bool(found.reason)
    assert all(np.isfinite(number) for number in (found.value, found.se, found.low, found.high) if number is not None)


def test_no_overlap_and_a_single_category_are_undefined():
    apart, alike = Counts.of([(1, None), (None, 2)]), Counts.of([(1, 1), (1, 1), (2, None)])
    assert {estimate(statistic, apart).reason for statistic in STATISTICS} == {NO_OVERLAP}
    assert {estimate(statistic, alike).reason for statistic in STATISTICS[1:]} == {ONE_CATEGORY}


def test_the_bootstrap_widens_the_interval_when_an_items_options_move_together():
    ratings = [(option % 4, option % 4 + (item < 10)) for item in range(40) for option in range(8)]
    items = [item for item in range(40) for _ in range(8)]
    normal, clustered = (estimate(percent_agreement, Counts.of(ratings), by) for by in (None, items))
    assert clustered.se / normal.se == pytest.approx(8**0.5, rel=0.06)


def command(tmp_path, capsys, text, *options):
    (tmp_path / "ratings.csv").write_text(text)
    main(["agreement", str(tmp_path / "ratings.csv"), *options])
    printed = capsys.readouterr()
    return {row["statistic"]: row for row in csv.DictReader(io.StringIO(printed.out))}, printed.err


def test_the_command_reads_codes_as_people_type_them_and_counts_what_it_drops(tmp_path, capsys):
    rows, said = command(tmp_path, capsys, "Item;Option;One;Two\nA1;1;None;none\nA1;2;11;11.0\nA1;3;12;11\nA1;4;;12\n")
    assert list(rows) == [statistic.__name__ for statistic in STATISTICS]
    assert (float(rows["cohen_kappa"]["estimate"]), rows["cohen_kappa"]["n"]) == (pytest.approx(0.5), "3")
    assert "Dropped 1 of 4 units" in said


def test_the_command_prints_undefined_and_the_reason(tmp_path, capsys):
    rows, said = command(tmp_path, capsys, "a,b\n1,1\n1,1\n")
    assert rows["cohen_kappa"]["estimate"] == "undefined"
    assert ONE_CATEGORY in said


def test_the_command_leaves_out_totals_and_says_so(tmp_path, capsys):
    rows, said = command(tmp_path, capsys, "item,a,b\nmean,1,1\nx,2,2\nTotal:,3,3\nMean,1.5,1.5\n")
    assert (rows["cohen_kappa"]["n"], "line 4 holds totals" in said) == ("2", True)
    assert command(tmp_path, capsys, "a,b\ngood,good\naverage,average\n")[0]["cohen_kappa"]["n"] == "2"


def test_the_command_passes_over_an_empty_column(tmp_path, capsys):
    assert command(tmp_path, capsys, "a,spare,b\n1,,1\n2,,2\n")[0]["cohen_kappa"]["estimate"] == "1.0"


@pytest.mark.parametrize("cell", [str, lambda n: "checked"], ids=["row numbers", "a remark"])
def test_the_command_does_not_take_another_column_for_a_rater(tmp_path, capsys, cell):
    text = "case,a,b\n" + "".join(f"{cell(n)},{n % 2},{n % 2}\n" for n in range(12))
    with pytest.raises(SystemExit, match="2"):
        command(tmp_path, capsys, text)
    assert "“case” does not look like a rater's" in capsys.readouterr().err
    assert command(tmp_path, capsys, text, "--raters", "a", "b")[0]["cohen_kappa"]["estimate"] == "1.0"


def test_with_three_raters_the_site_and_the_command_agree(lab, tmp_path, capsys):
    join(study=lab.in_coding().study, user=person("rater3"), roles=["rater"])
    for rater, slips in ((lab.rater1, []), (lab.rater2, [("A1", 1), ("B1", 2)]), (lab.rater3, [("C1", 1)])):
        lab.code(rater, 1, slips)
        lab.code(rater, 2)
    open_negotiation(study=lab.study, by=lab.owner.user)
    client = lab.client(lab.owner)
    rows, _ = command(tmp_path, capsys, client.get(lab.url("codes/kind1-initial.csv")).text)
    figures = [
        one
        for one in client.get(lab.api("agreement/1/")).json()["results"]
        if one["scope"] == "By criterion, over all options"
    ]
    assert [one["raters"] for one in figures if one["raters"]] == [
        "Rater1 and Rater2",
        "Rater1 and Rater3",
        "Rater2 and Rater3",
    ]
    assert {one["statistic"]: one["initial"]["value"] for one in figures if not one["raters"]} == pytest.approx(
        {name: float(row["estimate"]) for name, row in rows.items()}
    )
    assert "Cohen’s κ, Rater2 and Rater3" in client.get(lab.url("agreement/")).text
