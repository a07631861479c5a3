from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from core.drawing import draw_booklet
from core.errors import UserError
from solver.extended.ablation import EXTENDED
from solver.sweep import SolvedItem, Sweep
from tests.solver.pictures import SIDE, item_of, picture

ALL = EXTENDED.switched_on()
BLANK = picture("")


def shape(sides=4, radius=40, fill="black", turn=0):
    image = BLANK.copy()
    ImageDraw.Draw(image).regular_polygon((60, 60, radius), sides, turn, fill, "black", 3)
    return image


def dots(count, start):
    image = BLANK.copy()
    for place in range(start, start + count):
        row, column = divmod(place * 4 % 9, 3)
        ImageDraw.Draw(image).circle((24 + 36 * column, 24 + 36 * row), 7 + (place * start + count) % 4 * 2, "black")
    return image


def two_colours(red, blue):
    image = shape(red, 54, "red")
    ImageDraw.Draw(image).regular_polygon((60, 60, 20), blue, 0, "blue")
    return image


def flag(degrees):
    return picture("f").rotate(-degrees, Image.Resampling.BICUBIC, fillcolor="white")


def matrix(draw, *distracters):
    *cells, key = (draw(*divmod(place, 3)) for place in range(9))
    return item_of(cells, [key, *distracters])


def answer(item, on=ALL):
    return EXTENDED.solve(item, [EXTENDED.setting(item.size, on)])[0]


def without(*switches):
    return [name for name in ALL if name not in switches]


GREYS = ["white", "#c8c8c8", "#909090", "#585858", "#202020"]
NEEDING = {
    "scaling": matrix(lambda r, c: shape(3 + r, 14 * 1.4 ** (r + c)), shape(5, 38), shape(5, 46), shape(4, 54)),
    "shade": matrix(lambda r, c: shape(3 + r, fill=GREYS[r + c]), *(shape(5, fill=grey) for grey in GREYS[1:4])),
    "rotation": matrix(lambda r, c: flag(45 * c + 90 * r), flag(225), flag(315), flag(180)),
    "number": matrix(lambda r, c: dots(1 + r + c, r * r + 5 * c), dots(4, 5), dots(6, 1), dots(3, 2)),
    "distribution": matrix(lambda r, c: picture("otf"[(r + c) % 3]), picture("o"), picture("f"), picture("T")),
    "parts": matrix(
        lambda r, c: two_colours(4 + r, 3 + (r + c) % 3), two_colours(6, 3), two_colours(6, 5), two_colours(5, 4)
    ),
    "composition": item_of("12 23 13 o4 14 o1 o23 34", "o24 o234 3 o2 24"),
}


@pytest.mark.parametrize("switch", NEEDING)
def test_each_visual_mechanism_solves_its_kind_of_item_and_is_missed_when_ablated(switch):
    item = NEEDING[switch]
    whole, ablated = EXTENDED.solve(item, [ALL, tuple(without(switch))])

    assert whole.choice == 1
    assert ablated.similarities[0] < whole.similarities[0]


def test_without_the_whole_matrix_it_cannot_fetch_a_figure_from_a_far_cell():
    item = NEEDING["distribution"]

    assert answer(item).choice == 1
    assert answer(item, without("whole")).similarities[0] < 0.5


def test_a_two_by_two_mirror_is_carried_over_to_another_figure():
    assert answer(item_of("f F t", "T t f F o")).choice == 1


def test_elimination_finds_a_change_that_only_an_option_can_confirm():
    item = item_of("f t F", "T t f F o")

    assert answer(item).choice == 1
    assert answer(item, without("elimination")).similarities[0] < answer(item).similarities[0] - 0.1


def test_salience_pulls_toward_the_odd_option_by_its_strength():
    item = item_of("t t t", [picture("t"), picture("T"), picture("t1"), dots(9, 0)])
    answers = EXTENDED.solve(item, [EXTENDED.setting(2, [*ALL, f"salience={pull}"]) for pull in (0, 2, 10)])

    assert (answers[0].choice, answers[2].choice) == (1, 4)
    assert answers[0].similarities[3] < answers[1].similarities[3] < answers[2].similarities[3]


def test_noise_chooses_each_option_about_as_often_as_it_seems_right():
    item = item_of("f o t", "T t f F o")
    answers = EXTENDED.solve(item, [(*ALL, f"noise={1 + draw / 1e6}") for draw in range(1000)])
    shares = np.bincount([one.choice - 1 for one in answers], minlength=5) / 1000

    assert shares == pytest.approx(answers[0].similarities, abs=0.05)
    assert all(one.confidence == one.similarities[one.choice - 1] for one in answers)


def test_it_solves_a_drawn_booklet_from_the_matrix_and_is_near_chance_without_it():
    items = [drawn.item for drawn in draw_booklet(11, per_set=6)]
    blanked = [replace(item, cells=tuple(Image.new("L", cell.size, 255) for cell in item.cells)) for item in items]

    assert sum(answer(item).choice == item.key for item in items) >= 25
    assert sum(answer(item).choice == item.key for item in blanked) <= 8


@settings(max_examples=6, deadline=None, derandomize=True)
@given(st.permutations(range(5)), st.sampled_from(["salience=1", "noise=3"]))
def test_the_order_of_options_and_the_name_set_and_key_change_nothing(order, graded):
    item = item_of("f o t", "T t f F o")
    shuffled = replace(item, name="E12", set="E", key=3, options=tuple(item.options[at] for at in order))
    before, after = answer(item, [*ALL, graded]), answer(shuffled, [*ALL, graded])

    assert order[after.choice - 1] == before.choice - 1
    assert after.similarities == pytest.approx([before.similarities[at] for at in order], abs=1e-4)


NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (SIDE, SIDE, 3), np.uint8))


@pytest.mark.parametrize("count", [3, 8])
@pytest.mark.parametrize("cell", [BLANK, Image.new("L", (1, 1)), NOISE], ids=["blank", "one pixel", "noise"])
def test_pictures_with_nothing_to_tell_apart_give_a_tie_and_an_explanation(cell, count):
    item = item_of([cell] * count, [cell] * 2)
    explanation = EXTENDED.explain(item, EXTENDED.setting(item.size))

    assert explanation.answer.tied
    assert explanation.answer.confidence == 0.5
    assert not explanation.candidates


def test_the_explanation_names_the_rule_and_draws_the_prediction():
    item = NEEDING["composition"]
    explanation = EXTENDED.explain(item, ALL)
    leader = explanation.candidates[0]
    gaps = [np.abs(np.asarray(leader.prediction, int) - np.asarray(option)).mean() for option in explanation.options]

    assert explanation.answer == answer(item)
    assert leader.rule.endswith("combines as “exclusive or” along rows")
    assert gaps[0] < min(gaps[1:]) / 5


@pytest.mark.parametrize(("sizes", "count"), [([2], 48), ([3], 128), ([2, 3], 128)])
def test_the_standard_sweep_has_no_copies(sizes, count):
    names = [EXTENDED.respondent(one) for one in EXTENDED.configurations(EXTENDED.plan(sizes, "table2"))]

    assert len(set(names)) == len(names) == count


def test_what_a_mechanism_adds_is_measured_without_noise():
    plan = EXTENDED.plan([3], "table2")
    choices = [1 if "elimination" in on and "noise=1" not in on else 2 for on in plan[3]]
    sweep = Sweep(EXTENDED, plan, [SolvedItem("x", "", 3, 1, choices, [False] * len(choices))])
    effects = {effect.switch.name: (effect.pairs, effect.score) for effect in sweep.effects({})}

    assert (effects["elimination"], effects["salience"], effects["noise"]) == ((32, 1), (32, 0), (64, -0.5))


@pytest.mark.parametrize("entry", ["salience=-1", "salience=11", "salience=nan", "salience=", "shade=2", "addition"])
def test_a_strength_or_switch_that_makes_no_sense_is_refused(entry):
    with pytest.raises(UserError, match=entry.partition("=")[0]):
        EXTENDED.setting(3, ["rows", entry])
