from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from core.codebook import ErrorType
from core.errors import UserError
from solver.asti.ablation import ASTI
from solver.asti.rules import RULES
from solver.sweep import SolvedItem, Sweep
from tests.lab import drawn
from tests.solver.pictures import item_of


@pytest.mark.parametrize(
    ("switch", "cells", "options"),
    [
        ("rows", "- - |", "| - o"),
        ("columns", "- | -", "| - o"),
        ("rows", "o o o t t t f f", "f t o"),
        ("columns", "o t f o t f o t", "f t o"),
        ("diagonals", "o t f f o t t f", "o t f"),
        ("diagonals", "o t f t f o f o", "t o f"),
        ("rotation", "f F t", "T t F"),
        ("rotation", "f o F F 1 f t 2", "T t F"),
        ("addition", "o o1 -", "-1 - o1"),
        ("addition", "o1 o -1", "- -1 o"),
        ("addition", "o o1 o12 - -1 -12 | |1", "|12 |1 |"),
        ("composition", "1 2 12 3 o 3o - 4", "-4 - 4"),
        ("composition", "12 23 2 o4 14 4 -3 -1", "- -3 -1"),
        ("composition", "12 2 1 o4 4 o -3 3", "- -3 3"),
        ("composition", "2 12 1 4 o4 o 3 -3", "- -3 3"),
        ("composition", "12 23 13 o4 14 o1 -3 -2", "23 -3 -2"),
    ],
)
def test_each_mechanism_solves_an_item_that_fails_without_it(switch, cells, options):
    item = item_of(cells, options)
    directions = ["rows", "columns", "diagonals"]
    others = [name for name in directions if name != switch] if switch in directions else ["rows"]
    with_it, without = ASTI.solve(item, [ASTI.setting(item.size, on) for on in ([switch, *others], others)])

    assert (with_it.choice, with_it.tied) == (item.key, False)
    assert without.similarities[0] < max(without.similarities)


def test_a_three_by_three_item_has_264_searches():
    assert sum(len(rule.over.analogies) for rule in RULES[3]) == 264


@pytest.mark.parametrize(
    ("grid", "sizes", "count"),
    [("table2", [2, 3], 96), ("table2", [3, 3], 12), ("table2", [2], 8), ("full", [3, 2], 672), ("full", [3], 56)],
)
def test_a_grid_has_no_two_respondents_that_cannot_differ(grid, sizes, count):
    names = [ASTI.respondent(configuration) for configuration in ASTI.configurations(ASTI.plan(sizes, grid))]
    assert len(names) == len(set(names)) == count


def test_an_unknown_mechanism_is_refused():
    with pytest.raises(UserError, match="no mechanism called “scaling”"):
        ASTI.setting(3, ["rows", "scaling"])


@pytest.mark.parametrize("at", range(6))
def test_reordering_the_options_never_changes_the_picture_that_is_chosen(at):
    tied = item_of("o o o", "1 2 3 4")
    item = [*(one.item for one in drawn()), tied][at]
    grid = ASTI.grids["full"].plan[item.size]
    chosen = [answer.choice - 1 for answer in ASTI.solve(item, grid)]

    for seed in range(3):
        order = np.random.default_rng(seed).permutation(len(item.options))
        answers = ASTI.solve(replace(item, options=tuple(item.options[at] for at in order)), grid)
        assert [order[answer.choice - 1] for answer in answers] == chosen
        assert item is not tied or all(answer.tied for answer in answers)


@pytest.mark.parametrize("size", [(1, 1), (2, 3), (30, 30), (200, 40), (1, 600)])
@pytest.mark.parametrize(("same", "other"), [(255, 0), (0, 255)])
def test_blank_black_tiny_and_oblong_cells_are_answered(size, same, other):
    cell = Image.new("L", size, same)
    item = replace(item_of([cell] * 8, [Image.new("L", size, other), cell]), key=2)

    assert ASTI.solve(item, [ASTI.setting(3)])[0].similarities[1] == 1
    assert size == (1, 600) or ASTI.solve(item, [ASTI.setting(3)])[0].choice == item.key


@pytest.mark.parametrize("at", range(5))
def test_the_explanation_gives_the_answer_that_a_sweep_gives(at):
    item = drawn()[at].item
    grid = ASTI.grids["table2"].plan[item.size][::5]

    for setting, answer in zip(grid, ASTI.solve(item, grid), strict=True):
        candidates = ASTI.explain(item, setting).candidates
        assert candidates[0].answer == answer
        assert candidates[0].fit == max(candidate.fit for candidate in candidates)


def test_a_mechanisms_effect_is_its_mean_over_settings_that_differ_in_nothing_else():
    plan = {2: [("rows",), ("rows", "rotation"), ("rows", "addition"), ("rows", "rotation", "addition")]}
    items = [SolvedItem("x", "", 2, 1, [2, 1, 2, 1], [False] * 4), SolvedItem("y", "", 2, 1, [2, 2, 3, 1], [False] * 4)]
    shares = {
        ("x", 2): {ErrorType.R: 1},
        ("y", 2): {ErrorType.D: 0.5, ErrorType.IC: 0.5},
        ("y", 3): {ErrorType.WP: 1},
    }
    rotation, addition = Sweep(ASTI, plan, items).effects(shares)

    assert (rotation.pairs, rotation.score, rotation.errors) == (2, 1.5, {"R": -1, "D": 0, "WP": -0.5, "IC": 0})
    assert (addition.score, addition.errors) == (0.5, {"R": 0, "D": -0.5, "WP": 0.5, "IC": -0.5})
