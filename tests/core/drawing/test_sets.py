from operator import add, and_, or_, sub, xor
from random import Random

import pytest

from core.codebook import CRITERIA, NONE
from core.drawing.booklet import plan_booklet
from core.drawing.sets import LADDERS


@pytest.mark.parametrize("seed", [0, -5, 2**64, 2013])
def test_any_seed_gives_432_options_that_use_every_criterion(seed):
    options = [option for _, _, _, options, _ in plan_booklet(seed, 12) for option in options]
    assert len(options) == 432
    assert {verdict.code for option in options for verdict in (option.kind1, option.kind2)} == {*CRITERIA, NONE}


@pytest.mark.parametrize("set_name", "BCDE")
def test_no_figure_runs_off_its_cell(set_name):
    rng = Random(0)
    for puzzle in (maker(rng) for maker in LADDERS[set_name] * 10):
        for part in (part for each in (*puzzle.cells, puzzle.key, *puzzle.lures) for part in each.parts):
            assert max(abs(part.points.real).max(), abs(part.points.imag).max()) < 0.98, part


def test_the_key_of_a_permutation_brings_each_shape_to_three_cells_or_all_nine():
    rng = Random(0)
    for puzzle in (maker(rng) for maker in LADDERS["D"] * 5):
        grid = [{part.shape for part in each.parts} for each in (*puzzle.cells, puzzle.key)]
        for shape in set().union(*grid):
            assert sum(shape in cell for cell in grid) in (3, 9)


def test_one_operation_on_pieces_or_on_their_counts_explains_every_row_of_set_e():
    rng = Random(0)
    for puzzle in (maker(rng) for maker in LADDERS["E"] * 5):
        figures = (*puzzle.cells, puzzle.key)
        pieces = [{part.look for part in each.parts} for each in figures]
        pieces = [each - set.intersection(*pieces) for each in pieces]
        counts = [[sum(side * part.at.imag > 0 for part in each.parts) for each in figures] for side in (1, -1)]
        assert explains(pieces, or_, and_, xor, sub) or all(explains(side, add, sub) for side in counts)


def explains(grid, *operations):
    return any(list(map(operation, grid[::3], grid[1::3])) == grid[2::3] for operation in operations)


def test_the_option_that_shares_most_features_with_the_others_is_seldom_the_key():
    def features(whole):
        traits = {(name, getattr(part, name)) for part in whole.parts for name in ("shape", "fill", "size", "turn")}
        return traits | {len(whole.parts), ("negative", whole.negative)}

    hits = chance = 0
    for _, _, puzzle, options, _ in (plan for seed in range(3) for plan in plan_booklet(seed, 12)):
        sets = [features(option.figure) for option in options]
        typical = max(range(len(sets)), key=lambda n: sum(len(sets[n] & each) / len(sets[n] | each) for each in sets))
        hits += options[typical].figure is puzzle.key
        chance += 1 / len(options)
    assert hits < 1.5 * chance
