"""The drawn items, checked on their pixels and so independently of the symbols that their codes came from."""

import os
import subprocess
import sys
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageFilter

from core.codebook import CODES, CRITERIA, NONE, ErrorType, Kind, OverlapRule
from core.drawing import draw_booklet, draw_example, draw_practice
from core.images import digest

SEEDS = (1, 2, 3)


@pytest.fixture(scope="module")
def booklets():
    return [draw_booklet(seed) for seed in SEEDS]


@pytest.fixture(scope="module")
def everything(booklets):
    return [drawn for booklet in (*booklets, draw_practice()) for drawn in booklet]


def soft(image):
    """Blurred just enough to forgive the rounding of an edge."""
    return np.asarray(image.filter(ImageFilter.BoxBlur(1)), dtype=np.int16)


def differing(one, other):
    return int((abs(one - other) > 60).sum())


def same(one, other):
    return differing(one, other) < 10


def turnings(pixels):
    return [np.rot90(side, turns) for side in (pixels, pixels.T) for turns in range(4)]


def is_turned_by_eighths(option, model):
    """Resampling blurs edges and turns textures that we draw upright, so this looks at coarse tone only."""

    def coarse(image):
        return np.asarray(image.filter(ImageFilter.GaussianBlur(5)), dtype=np.int16)

    turned = model.rotate(45, Image.Resampling.BICUBIC, fillcolor=255)
    return any(abs(coarse(option) - each).max() < 30 for each in turnings(coarse(turned)))


def codes_used(items):
    return {code for drawn in items for row in drawn.codes if not row.correct for code in (row.kind1, row.kind2)}


def test_a_booklet_has_the_shape_of_the_standard_test(booklets):
    items = [drawn.item for drawn in booklets[0]]
    assert [item.name for item in items] == [f"{letter}{number}" for letter in "ABCDE" for number in range(1, 13)]
    assert {(item.set, item.size, len(item.options), item.matrix is not None) for item in items} == {
        ("A", 2, 6, True),
        ("B", 2, 6, False),
        *((letter, 3, 8, False) for letter in "CDE"),
    }
    assert {image.size for item in items for image in (*item.cells, *item.options)} == {(180, 180)}


def test_every_option_has_both_codes_and_only_the_key_is_correct(everything):
    for drawn in everything:
        item = drawn.item
        assert len(item.options) == len(drawn.reasons) == {2: 6, 3: 8}[item.size]
        assert [(row.item, row.option) for row in drawn.codes] == [(item.name, n + 1) for n in range(len(item.options))]
        assert [(row.option, row.kind2) for row in drawn.codes if row.correct] == [(item.key, NONE)]
        assert all(row.kind1 in CODES[Kind.ONE] and row.kind2 in CODES[Kind.TWO] for row in drawn.codes)


def test_kind_one_codes_agree_with_the_pixels(everything):
    for drawn in everything:
        cells = [soft(cell) for cell in drawn.item.cells]
        beside = (2, 1, 0) if len(cells) == 3 else (7, 5, 4)
        for image, row in zip(drawn.item.options, drawn.codes, strict=True):
            option = soft(image)
            fits = [code for code, index in enumerate(beside, 1) if same(option, cells[index])]
            fits += [4] * (image.getextrema() in ((0, 0), (255, 255)))
            fits += [8] * any(same(option, cell) for cell in cells)
            fits += [9] * any(same(option, turned) for cell in cells for turned in turnings(cell))
            if row.kind1 == 9 and not fits:
                assert any(is_turned_by_eighths(image, cell) for cell in drawn.item.cells), row
            else:
                assert fits[:1] == ([] if row.kind1 in (5, 6, 7, 10) else [row.kind1]), row


def test_kind_two_codes_agree_with_the_pixels(everything):
    for drawn in everything:
        key = drawn.item.options[drawn.item.key - 1]
        for image, row in zip(drawn.item.options, drawn.codes, strict=True):
            assert (row.kind2 == 11) == same(soft(ImageChops.invert(image)), soft(key)), row
            turned = any(same(soft(image), each) for each in turnings(soft(key)))
            if row.kind2 == 13:
                assert turned or is_turned_by_eighths(image, key), row
            else:
                assert not turned or row.correct or row.kind2 == 12, row


def test_no_two_options_of_an_item_look_alike(everything):
    for drawn in everything:
        pairs = combinations(map(soft, drawn.item.options), 2)
        assert min(differing(*pair) for pair in pairs) > 100, drawn.item.name


def test_picking_the_most_or_least_typical_option_is_little_better_than_guessing(booklets):
    items = [drawn.item for booklet in booklets for drawn in booklet]
    hits = Counter()
    for item in items:
        options = [soft(option) for option in item.options]
        oddness = [sum(differing(option, other) for other in options) for option in options]
        hits.update(most=np.argmin(oddness) + 1 == item.key, least=np.argmax(oddness) + 1 == item.key)
    chance = sum(1 / len(item.options) for item in items)
    assert max(hits.values()) < 1.5 * chance


def test_every_booklet_uses_every_criterion_in_a_realistic_mix(booklets):
    for booklet in booklets:
        assert codes_used(booklet) == {*CRITERIA, NONE}
        types = Counter(kind for drawn in booklet for row in drawn.codes for kind in row.shares(OverlapRule.IC_FIRST))
        assert types.total() == 372
        assert types.pop(ErrorType.IC) / 372 == pytest.approx(0.21, abs=0.04)
        assert [count / 372 for count in types.values()] == pytest.approx([0.26] * 3, abs=0.06)


def test_keys_are_spread_evenly_over_the_positions(booklets):
    keys = [drawn.item.key for drawn in booklets[0]]
    assert Counter(keys[:24]) == dict.fromkeys(range(1, 7), 4)
    assert sorted(Counter(keys[24:]).values()) == [4] * 4 + [5] * 4


def test_one_booklet_gives_nothing_of_another_away(booklets):
    for one, other in combinations(booklets, 2):
        assert sum(a.item.key == b.item.key for a, b in zip(one, other, strict=True)) < 18
        matrices = [{tuple(map(digest, drawn.item.cells)) for drawn in booklet} for booklet in (one, other)]
        assert len(matrices[0] & matrices[1]) <= 1


def test_a_seed_gives_the_same_booklet_in_another_process():
    script = (
        "from core.drawing import draw_booklet; from core.images import digest\n"
        "for each in draw_booklet(7, 3): print(each.codes, each.reasons, [*map(digest, each.item.options)])"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script],
            env={**os.environ, "PYTHONHASHSEED": salt, "PYTHONPATH": os.pathsep.join(sys.path)},
        )
        for salt in "12"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize("per_set", [1, 3])
def test_a_short_booklet_has_every_set_and_rises_in_difficulty(per_set):
    booklet = draw_booklet(0, per_set)
    assert [drawn.item.set for drawn in booklet] == sorted("ABCDE" * per_set)
    difficulties = np.reshape([drawn.difficulty for drawn in booklet], (5, per_set))
    assert (np.diff(difficulties, axis=0) > 0).all()
    assert (np.diff(difficulties, axis=1) > 0).all()
    assert 0 < difficulties.min() < difficulties.max() < 1


def test_the_cells_of_a_pattern_are_the_patches_beside_its_hole(booklets):
    for drawn in booklets[0][:12]:
        matrix = drawn.item.matrix
        for cell, (x, y) in zip(drawn.item.cells, [(120, 30), (300, 30), (120, 210)], strict=True):
            assert matrix.crop((x, y, x + 180, y + 180)) == cell
        assert matrix.crop((305, 215, 480, 385)).getextrema() == (255, 255)


def test_a_reason_speaks_only_of_what_its_pass_shows(everything):
    for reasons in (reasons for drawn in everything for reasons in drawn.reasons):
        assert "key" not in reasons[Kind.ONE]
        assert "key" in reasons[Kind.TWO]
        assert not any(word in reasons[Kind.TWO] for word in ("matrix", "cell", "blank"))


def test_the_practice_items_cover_every_criterion():
    assert codes_used(draw_practice()) == {*CRITERIA, NONE}


def test_each_criterion_has_its_own_example_of_one_size():
    examples = [draw_example(criterion) for criterion in (*CRITERIA, NONE)]
    assert {example.size for example in examples} == {(288, 120)}
    assert len(set(map(digest, examples))) == 18
