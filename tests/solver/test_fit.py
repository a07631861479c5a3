import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.respondents import NOT_ADMINISTERED, ItemKey
from analysis.stats.coding import Coding
from core.codebook import NONE, OverlapRule
from core.codes import OptionCodes
from solver import fit

ITEMS = [ItemKey("one", 4, 1), ItemKey("two", 4, 1)]
# Options 2, 3 and 4 are a repetition, a difference and a wrong principle.
CODES = [OptionCodes(item.name, at, at == 1, code, NONE) for item in ITEMS for at, code in enumerate((10, 1, 4, 8), 1)]
TYPES = Coding(CODES).by_type(OverlapRule.IC_FIRST)


def rows(*choices):
    return np.array(choices, dtype=np.uint8)


PEOPLE = rows((2, 3), (2, 3), (2, 4), (3, 1), (1, 0))


def test_choice_of_distracter_matches_sums_worked_on_paper():
    found = fit.choice_fit(PEOPLE, rows((2, 4), (4, 4), (1, 1)), ITEMS)
    # People: (3/4, 1/4, 0) and (0, 2/3, 1/3). Model: (1/2, 0, 1/2) and (0, 0, 1).
    assert [item.overlap.model.value for item in found.items] == pytest.approx([1 / 2, 1 / 3])
    assert [item.overlap.chance.value for item in found.items] == pytest.approx([7 / 12, 2 / 3])
    assert found.overlap.model.value == pytest.approx(5 / 12)
    expected = np.corrcoef([3 / 4, 1 / 4, 0, 0, 2 / 3, 1 / 3], [1 / 2, 0, 1 / 2, 0, 0, 1])[0, 1]
    assert found.correlation.model.value == pytest.approx(expected)
    assert found.items[0].people == {2: 3, 3: 1, 4: 0}


def test_error_proportions_match_sums_worked_on_paper():
    found = fit.proportion_fit(PEOPLE, rows((2, 2), (2, 4)), TYPES)
    # People: R 3/8, D 1/2, WP 1/8. Model: R 3/4, WP 1/4.
    assert (found.model.value, found.chance.value) == pytest.approx((1 / 2, 1 / 3 + 1 / 3 + 1 / 8))


def test_the_model_is_not_judged_on_items_that_the_group_was_not_given():
    people = rows((2, NOT_ADMINISTERED), (2, NOT_ADMINISTERED))
    assert fit.proportion_fit(people, rows((2, 3)), TYPES).model.value == 1
    assert fit.choice_fit(people, rows((2, 3)), ITEMS).overlap.model.value == 1


def test_an_item_that_the_model_always_solves_counts_as_chance():
    found = fit.choice_fit(PEOPLE, rows((2, 1)), ITEMS)
    assert found.items[1].overlap.model == fit.Score(reason=fit.NO_MODEL_ERRORS)
    assert (found.scored, found.predicted) == (2, 1)
    assert found.overlap.model.value == pytest.approx((3 / 4 + 2 / 3) / 2)


def test_the_ceiling_is_a_mean_over_the_same_items_as_the_fit():
    found = fit.choice_fit(rows((2, 3), (2, 1)), PEOPLE, ITEMS)
    assert [item.overlap.ceiling.value for item in found.items] == [1, None]
    assert found.overlap.ceiling.value == pytest.approx((1 + 1 / 3) / 2)


def test_what_cannot_be_computed_is_undefined_with_its_reason():
    perfect = rows((1, 1), (1, 1))
    assert fit.choice_fit(perfect, PEOPLE, ITEMS).overlap == fit.Closeness.undefined(fit.NO_ERRORS)
    assert fit.choice_fit(PEOPLE, perfect, ITEMS).overlap.model == fit.Score(reason=fit.NO_MODEL_ERRORS)
    assert fit.choice_fit(PEOPLE[:1], PEOPLE, ITEMS).correlation.ceiling == fit.Score(reason=fit.TOO_FEW)
    assert fit.choice_fit(rows((2,)), rows((2,)), [ItemKey("a", 2, 1)]).overlap.model.reason == fit.NO_CHOICE
    assert fit.proportion_fit(PEOPLE, perfect, TYPES).model == fit.Score(reason=fit.NO_TYPED_MODEL_ERRORS)
    assert fit.proportion_fit(PEOPLE[:1], PEOPLE, TYPES).ceiling == fit.Score(reason=fit.TOO_FEW)


def test_the_ceiling_tells_a_group_with_a_preference_from_one_that_guesses():
    rng = np.random.default_rng(0)
    items = [ItemKey(str(at), 5, 1) for at in range(60)]
    guessing = rng.integers(2, 6, (200, 60), dtype=np.uint8)
    drawn = np.where(rng.random(guessing.shape) < 0.5, np.uint8(2), guessing)
    assert abs(fit.choice_fit(guessing, drawn, items).correlation.ceiling.value) < 0.15
    assert fit.choice_fit(drawn, guessing, items).correlation.ceiling.value > 0.9


choices = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=8).map(
    lambda all_: rows(*all_)
)


@settings(max_examples=30)
@given(choices, choices)
def test_a_fit_is_bounded_and_does_not_depend_on_the_order_of_rows(people, model):
    found = fit.choice_fit(people, model, ITEMS)
    assert found == fit.choice_fit(people[::-1], model[::-1], ITEMS)
    by_type = fit.proportion_fit(people, model, TYPES)
    assert by_type.ceiling == fit.proportion_fit(people[::-1], model, TYPES).ceiling
    for closeness in (found.overlap, found.correlation, by_type):
        for score in (closeness.model, closeness.chance, closeness.ceiling):
            assert score.reason if score.value is None else abs(score.value) <= 1 + 1e-9
