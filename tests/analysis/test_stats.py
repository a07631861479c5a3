from dataclasses import replace
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.meta_analysis import effectsize_smd
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.weightstats import ttost_ind

from analysis.respondents import NOT_ADMINISTERED, NOT_REACHED, OMITTED, RespondentKind
from analysis.stats import breakdowns, classical, resampling
from analysis.stats.analysis import Analysis
from analysis.stats.coding import Coding
from analysis.stats.groups import position_bias
from analysis.stats.matching import Matcher
from analysis.stats.settings import Settings
from core.codebook import OverlapRule
from core.errors import UserError
from tests.analysis.study import CODES, CODING, ITEMS, KEYS, choices, distracters, respondents, two_groups

A, B, C = (np.random.default_rng(size).normal(size / 50, size / 10, size) for size in (8, 13, 21))


def analysis(people, coding=CODING, **options):
    return Analysis(coding, people, Settings(**options))


def erring(*picks):
    """One respondent, wrong on the first items with these distracters (0 is R, 1 D, 2 WP, 3 WP + IC, 4 R + IC)."""
    return np.array([[*(distracters(at)[pick] for at, pick in enumerate(picks)), *KEYS[len(picks) :]]])


@pytest.mark.parametrize(
    ("rule", "expected", "chance"),
    [
        (OverlapRule.IC_FIRST, [0.25, 0.25, 0, 0.5], [0.2, 0.2, 0.2, 0.4]),
        (OverlapRule.SPLIT, [0.375, 0.25, 0.125, 0.25], [0.3, 0.2, 0.3, 0.2]),
        (OverlapRule.REPETITION_FIRST, [0.5, 0.25, 0, 0.25], [0.4, 0.2, 0.2, 0.2]),
    ],
)
def test_proportions_follow_the_overlap_rule_and_ignore_omissions_and_perfect_scores(rule, expected, chance):
    own = np.concatenate([erring(0, 1, 3, 4), erring()])
    own[0, -2:] = OMITTED, NOT_REACHED
    result = analysis(respondents({"all": own}), rule=rule)
    assert result.scores.tolist() == [18, 24]
    assert [(cell.n, cell.mean, cell.sd) for cell in result.main.proportions] == [(1, mean, None) for mean in expected]
    assert [cell.chance for cell in result.main.proportions] == pytest.approx(chance)


def test_chance_depends_on_which_items_were_missed():
    codes = [replace(option, kind1=4, kind2=0) if option.item == "A1" else option for option in CODES]
    result = analysis(respondents({"all": erring(0, 0)}), Coding(codes))
    assert result.main.errors.chance[0] == pytest.approx([0.1, 0.6, 0.1, 0.2])


def test_errors_on_uncoded_options_are_counted_apart():
    codes = [replace(option, kind2=None) if option.item == "A1" else option for option in CODES]
    result = analysis(respondents({"all": erring(1, 0)}), Coding(codes))
    assert (result.untyped_errors.tolist(), result.main.errors.proportions.tolist()) == ([1], [[1, 0, 0, 0]])


def test_the_classical_tests_agree_with_scipy_and_statsmodels():
    def pair(outcome):
        return pytest.approx((outcome.statistic, outcome.p))

    first, second = np.array([30.0, 12, 9, 20]), np.array([22.0, 25, 14, 8])
    assert stats.chi2_contingency([first, second], correction=False)[:2] == pair(classical.chi_square(first, second))
    assert tuple(stats.chisquare(first, second * 71 / 69)) == pair(classical.chi_square_fit(first, second))
    assert tuple(stats.f_oneway(A, B, C)) == pair(classical.anova([A, B, np.append(C, np.nan)]))
    assert tuple(stats.ttest_ind(A, B, equal_var=False)) == pair(classical.welch(A, B))
    assert tuple(stats.ttest_1samp(C, 0)) == pair(classical.one_sample(C))
    assert classical.equivalence(A, B, 1.5).p == pytest.approx(ttost_ind(A, B, -1.5, 1.5, usevar="unequal")[0])
    g, _ = effectsize_smd(A.mean(), A.std(ddof=1), len(A), B.mean(), B.std(ddof=1), len(B))
    assert classical.welch(A, B).effect == pytest.approx(g, rel=1e-3)
    cramers_v = stats.contingency.association(np.array([first, second], dtype=int))
    assert classical.chi_square(first, second).effect == pytest.approx(cramers_v)


def test_the_papers_anova_gives_its_p():
    spread = np.tile([-1.0, 1.0], 19)
    gap = np.sqrt(6.20 * (114 / 111) / 38)
    outcome = classical.anova([spread - gap, spread, spread + gap])
    assert (round(outcome.statistic, 2), outcome.df, outcome.df2, round(outcome.p, 3)) == (6.20, 2, 111, 0.003)


def test_holm_agrees_with_statsmodels_and_skips_what_was_not_computed():
    p_values = [0.01, 0.04, 0.03, 0.005, 0.6, 0.04]
    assert classical.holm([None, *p_values]) == pytest.approx([None, *multipletests(p_values, method="holm")[1]])


@pytest.mark.parametrize("match", [False, True])
@settings(max_examples=15)
@given(st.lists(st.lists(st.lists(st.integers(0, 4), max_size=2), max_size=2), min_size=2, max_size=2))
def test_a_test_that_cannot_be_computed_says_why(match, groups):
    people = {f"g{at}": np.concatenate([erring(), *(erring(*own) for own in group)]) for at, group in enumerate(groups)}
    for result in analysis(respondents(people), match=match).main.results:
        outcome = result.outcome
        assert outcome.note if outcome.p is None else 0 <= outcome.p <= 1
        assert outcome.statistic is None or np.isfinite(outcome.statistic)


def squared_t(a, b):
    return (stats.ttest_ind(a, b, equal_var=False, axis=-2).statistic ** 2).sum(axis=-1)


@pytest.mark.parametrize("paired", [False, True])
def test_the_permutation_test_is_close_to_the_exact_one(paired):
    rng = np.random.default_rng(3)
    a, b = rng.dirichlet([4, 2, 2, 2], 7), rng.dirichlet([2, 2, 2, 2], 7 if paired else 5)
    both = np.concatenate([a, b])
    if paired:
        firsts = [np.arange(7) + 7 * np.array(swaps) for swaps in product((0, 1), repeat=7)]
    else:
        firsts = list(combinations(range(12), 7))
    rest = [np.setdiff1d(range(len(both)), first) for first in firsts]
    exact = np.mean(squared_t(both[np.array(firsts)], both[np.array(rest)]) >= squared_t(a, b) - 1e-9)
    outcome = resampling.permutation_test(a, b, rng, paired=paired)
    assert outcome.statistic == pytest.approx(squared_t(a, b))
    assert outcome.p == pytest.approx(exact, abs=0.02)


def test_the_permutation_test_keeps_its_level_with_unequal_groups_and_error_counts():
    rng = np.random.default_rng(0)

    def group(size, errors):
        counts = rng.multinomial(rng.integers(*errors, size), rng.dirichlet([1.5, 1, 1, 1.5], size))
        return counts / counts.sum(axis=1, keepdims=True)

    p_values = [resampling.permutation_test(group(20, (2, 8)), group(60, (15, 40)), rng).p for _ in range(400)]
    assert 0.025 <= np.mean(np.array(p_values) < 0.05) <= 0.08


def test_the_bootstrap_interval_agrees_with_scipys():
    values = np.random.default_rng(1).exponential(size=80)
    ours = resampling.interval(resampling.bootstrap_means(values[:, None], np.random.default_rng(0))[:, 0])
    theirs = stats.bootstrap([values], np.mean, method="percentile", rng=0).confidence_interval
    assert ours == pytest.approx(tuple(theirs), abs=0.02)


@cache
def best_matching(groups, tolerance):
    """(tuples, exact tuples), by trying everything."""
    if not all(groups):
        return 0, 0
    (first, *others), *rest = groups
    best = best_matching((tuple(others), *rest), tolerance)
    for picks in product(*map(enumerate, rest)):
        spread = np.ptp([first, *(score for _, score in picks)])
        if spread <= tolerance:
            left = (group[:at] + group[at + 1 :] for group, (at, _) in zip(rest, picks, strict=True))
            tuples, exact = best_matching((tuple(others), *left), tolerance)
            best = max(best, (tuples + 1, exact + (spread == 0)))
    return best


@settings(max_examples=120)
@given(st.lists(st.lists(st.integers(0, 5), min_size=1, max_size=5), min_size=2, max_size=3), st.integers(0, 2))
def test_matching_finds_the_most_tuples_and_of_those_the_most_exact(groups, tolerance):
    tuples = Matcher(list(map(np.array, groups)), tolerance).draw(np.random.default_rng(0))
    spreads = [np.ptp([group[at] for group, at in zip(groups, row, strict=True)]) for row in tuples]
    assert all(len(set(column)) == len(tuples) for column in tuples.T)
    assert max(spreads, default=0) <= tolerance
    assert (len(tuples), spreads.count(0)) == best_matching(tuple(map(tuple, groups)), tolerance)


def test_tied_matches_are_drawn_by_the_seed():
    matcher = Matcher([np.array([5]), np.array([4, 4, 6])], 1)
    assert {matcher.draw(np.random.default_rng(seed))[0, 1] for seed in range(20)} == {0, 1, 2}


@pytest.mark.parametrize("match", [False, True])
def test_no_number_depends_on_the_order_of_rows(match):
    def numbers(people):
        main = analysis(people, match=match, only=["control", "clinical"]).main
        return [(result.outcome, result.interval) for result in main.results]

    people = two_groups(25)
    assert numbers(people) == numbers(people.only(np.random.default_rng(0).permutation(50).tolist()))


def test_position_bias_needs_twenty_answers_and_a_position_that_is_not_the_usual_key():
    own = np.array([[1] * 13 + [2] * 11, [1] * 12 + [2] * 12, [1] * 19 + [OMITTED] * 5])
    people = respondents({"all": own})
    assert position_bias(people, ITEMS) == {0: "Chose option 1 on 13 of 24 items answered"}
    assert position_bias(people, [replace(item, key=1) for item in ITEMS]) == {}
    assert position_bias(respondents({"all": own}, RespondentKind.MODEL), ITEMS) == {}
    assert len(analysis(people).rows) == 2
    assert len(analysis(people, keep=["001"]).rows) == 3


def test_columns_cross_with_the_age_cutoff_and_impossible_ages_are_missing():
    people = respondents({"TD": choices(3), "td": choices(1)}, age=["17", "16,9", "9999", "8"], sex=["f"] * 4)
    result = analysis(people, group_by=["Group", "sex"], age_cutoff=17)
    assert [(group.name, len(group.rows)) for group in result.groups] == [
        ("TD, f, under 17", 2),
        ("TD, f, 17 and over", 1),
    ]
    assert [(exclusion.row, exclusion.reason) for exclusion in result.exclusions] == [(2, "No usable value for age")]


def test_people_with_no_group_column_are_one_group_beside_simulated_ones():
    people = respondents({"": choices(2), "TD": choices(2)})
    people.kinds[2:] = [RespondentKind.SIMULATED] * 2
    assert [group.name for group in analysis(people).groups] == ["People", "TD (simulated)"]


def test_exclusions_from_groups_that_are_not_compared_are_not_reported():
    assert analysis(two_groups(), only=["clinical"], exclude={"001": "ill"}).exclusions == []


def test_totals_on_different_items_are_neither_compared_nor_matched():
    people = two_groups()
    people.choices[:15, 12:] = NOT_ADMINISTERED
    result = analysis(people)
    assert [test.outcome.p for test in result.measure_tests(result.groups)] == [None]
    with pytest.raises(UserError, match="different items"):
        analysis(people, match=True)
    assert analysis(people, match=True, common_items=True).scores.max() <= 12


def test_the_breakdowns_add_up_to_the_whole():
    result = analysis(two_groups(), rule=OverlapRule.SPLIT)
    whole = [cell.errors for cell in result.main.proportions]
    for parts in (breakdowns.by_set(result), breakdowns.by_score_band(result)):
        assert np.sum([[cell.errors for cell in part.proportions] for part in parts.values()], axis=0).tolist() == whole
    subset = analysis(two_groups(), rule=OverlapRule.SPLIT, items=["b"])
    assert [c.mean for c in subset.main.proportions] == [c.mean for c in breakdowns.by_set(result)["B"].proportions]
    repetition = breakdowns.by_criterion(result)["control"][:, :3].sum(axis=1)
    assert np.nanmean(repetition) == pytest.approx(result.main.proportions[0].mean)


def test_a_conclusion_that_depends_on_the_overlap_rule_is_flagged():
    groups = {"a": choices(20, 1, (1, 1, 1, 6, 0)), "b": choices(20, 2, (1, 1, 1, 0, 6))}
    assert "permutation" in [result.test for result in analysis(respondents(groups)).rule_dependent]
