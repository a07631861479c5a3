from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps

from core.codebook import CODES, NONE, Kind
from solver.coder import code_item
from solver.coder.against_key import code_against_key
from solver.coder.against_matrix import code_against_matrix
from solver.coder.finding import STRONG
from tests.lab import drawn


def picture(*shapes):
    """Each shape is (corners, x, y, radius, fill), on a page 100 wide."""
    page = Image.new("L", (400, 400), 255)
    for corners, x, y, radius, fill in shapes:
        ImageDraw.Draw(page).regular_polygon((4 * x, 4 * y, 4 * radius), corners, 0, fill, 0, 5)
    return page.reduce(2)


def triangle(x=30, y=30, radius=16):
    return 3, x, y, radius, 0


def square(x=68, y=66, radius=20, fill=255):
    return 4, x, y, radius, fill


KEY = picture(triangle(), square())
CELLS = [picture(triangle(x, y), square(45, 74, 14)) for y in (20, 40) for x in (20, 40, 60, 80)]


def test_each_kind_one_criterion_is_found():
    options = {
        1: CELLS[7],
        2: CELLS[5],
        3: CELLS[4],
        4: picture(),
        5: picture(triangle(20, 20), triangle(80, 40), square(45, 74, 14)),
        6: picture(triangle(50, 55, 42)),
        7: picture((6, 50, 50, 15, 255)),
        8: CELLS[0],
        9: CELLS[1].rotate(90),
        10: picture(square(50, 50, 14)),
    }
    found = code_against_matrix(CELLS, list(options.values()))
    assert [finding.criterion for finding in found] == list(options)
    assert found[1].evidence == "The cell above, copied: similarity 1.00."
    assert "top middle cell, turned 90° anticlockwise" in found[8].evidence


def test_each_kind_two_criterion_is_found():
    options = {
        11: ImageOps.invert(KEY),
        12: picture(triangle(), square(fill=150)),
        13: ImageOps.mirror(KEY),
        14: picture(triangle(68, 25), square()),
        15: picture(triangle(), square(radius=10)),
        16: picture(triangle(), triangle(70, 25), square()),
        17: picture(square()),
        NONE: picture((6, 50, 50, 30, 255)),
    }
    found = code_against_key([KEY, *options.values()], key=1)
    assert [finding.criterion for finding in found.values()] == list(options)
    assert found[4].evidence == "The key, mirrored left to right: similarity 1.00."


def test_the_lowest_number_wins_when_cells_repeat():
    [same, black] = code_against_matrix([KEY] * 3, [KEY, Image.new("L", KEY.size, 0)])
    assert (same.criterion, black.criterion) == (1, 4)


def test_a_large_black_square_is_a_figure_and_not_a_black_ground():
    black, white = (picture(square(50, 50, 50, fill)) for fill in (0, 255))
    cells = [picture((8, 50, 50, 36, fill)) for fill in (255, 0, 255)]
    assert code_against_matrix(cells, [black, cells[0]])[0].criterion != 4
    assert code_against_key([black, white, *cells], key=1)[2].criterion == 12


def told(item, kind):
    return {at: (f.criterion, f.confidence, f.evidence) for (at, of), f in code_item(item).items() if of is kind}


def test_kind_one_does_not_depend_on_the_key_nor_kind_two_on_the_matrix():
    item, other = drawn()[2].item, drawn()[3].item
    rekeyed = replace(item, key=item.key % 8 + 1, name="other", set="")
    other_matrix = replace(item, cells=other.cells)
    assert told(rekeyed, Kind.ONE) == told(item, Kind.ONE) != told(other_matrix, Kind.ONE)
    assert told(other_matrix, Kind.TWO) == told(item, Kind.TWO) != told(rekeyed, Kind.TWO)


def test_the_order_of_the_options_changes_nothing():
    item = drawn()[1].item
    backward = replace(item, options=item.options[::-1], key=7 - item.key)
    for kind in Kind:
        assert {7 - at: found for at, found in told(backward, kind).items()} == told(item, kind)


@pytest.mark.parametrize(
    "reprint",
    [
        lambda image: image,
        lambda image: ImageOps.colorize(image.convert("L"), "navy", "cornsilk"),
        lambda image: ImageOps.expand(ImageOps.expand(image, 3, "black"), 6, "white"),
    ],
    ids=["plain", "coloured", "framed"],
)
def test_drawn_items_get_their_true_codes_and_strong_evidence_is_right(reprint):
    hits = []
    for one in drawn():
        item = replace(one.item, cells=[*map(reprint, one.item.cells)], options=[*map(reprint, one.item.options)])
        for (option, kind), found in code_item(item).items():
            hits.append(found.criterion == getattr(one.codes[option - 1], f"kind{kind}"))
            assert hits[-1] or found.confidence < STRONG
    assert sum(hits) >= 0.8 * len(hits)


shapes = st.tuples(st.integers(3, 6), *[st.integers(0, 100)] * 2, st.integers(2, 90), st.sampled_from([0, 128, 255]))
pictures = st.lists(shapes, max_size=2).map(lambda each: picture(*each))


@settings(max_examples=15)
@given(st.lists(pictures, min_size=3, max_size=3), st.lists(pictures, min_size=2, max_size=3))
def test_any_pictures_get_a_valid_code(cells, options):
    findings = code_item(replace(drawn()[0].item, cells=cells, options=options, key=1))
    assert len(findings) == 2 * len(options) - 1
    assert all(found.criterion in CODES[kind] and 0 < found.confidence < 1 for (_, kind), found in findings.items())
