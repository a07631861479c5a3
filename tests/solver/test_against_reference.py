import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solver.asti.ablation import ASTI
from solver.asti.answers import option_similarities
from solver.asti.induction import Induction
from solver.vision.ink import TURNS
from solver.vision.prepare import GREY_LEVELS, SIDE, Prepared, prepare
from solver.vision.search import Searchable, best_match, ceiling, close_ceiling
from tests.lab import drawn
from tests.solver import reference


@st.composite
def items(draw):
    """Small and often sparse, with repeated and blank cells, so that fits and offsets tie."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = draw(st.sampled_from([1, 3])), *[draw(st.integers(1, 5))] * 2
    full, density = draw(st.sampled_from([1, 3, 8])), draw(st.sampled_from([0.1, 0.4, 1]))
    pool = [
        (random.integers(1, full + 1, shape) * (random.random(shape) < density)).astype(np.uint8)
        for _ in range(draw(st.sampled_from([2, 4, 30])))
    ]
    pictures = [pool[at] for at in random.integers(len(pool), size=12)]
    return Prepared(tuple(pictures[: draw(st.sampled_from([8, 3]))]), tuple(pictures[8:]), full)


def assert_same_as_reference(item):
    slow, grid = reference.Reference(item), ASTI.grids["full"].plan[item.size]
    assert option_similarities(item, grid) == [slow.option_similarities(on) for on in grid]

    fits = Induction(item).ranking(ASTI.setting(item.size))
    assert [(fit.rule.transform.name, [(match.similarity, match.offset) for match in fit.matches]) for fit in fits] == [
        (rule.transform, [(float(one.similarity), one.offset) for one in rule.found])
        for rule in slow.rules(ASTI.setting(item.size))
    ]


@settings(max_examples=40)
@given(items())
def test_every_configuration_has_the_fits_and_answers_of_the_plain_reference(item):
    assert_same_as_reference(item)


@pytest.mark.parametrize("at", range(5))
def test_so_do_prepared_pictures_of_each_set(at):
    item = drawn()[at].item
    assert_same_as_reference(prepare(item.cells, item.options, side=14))


@pytest.mark.parametrize("turn", TURNS, ids=lambda turn: turn.name)
def test_the_search_is_exact_at_full_size_with_the_most_ink(turn):
    source, target = GREY_LEVELS - (np.random.default_rng(1).random((2, 1, SIDE, SIDE)) < 0.01).astype(np.uint8)
    match = best_match(Searchable(source, GREY_LEVELS), Searchable(target, GREY_LEVELS), turn)
    similarity, offset = reference.search(reference.UNARY[turn.name](source), target)

    assert (match.similarity, match.offset) == (float(similarity), offset)


@settings(max_examples=50)
@given(items(), st.sampled_from(TURNS))
def test_no_match_exceeds_its_ceilings(item, turn):
    source, target = (Searchable(cell, item.full) for cell in item.cells[:2])
    for bound in (ceiling, close_ceiling):
        assert best_match(source, target, turn).similarity <= bound(source, target, turn)
