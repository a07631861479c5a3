import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps

from core.errors import UserError
from core.frames import bounds, grey
from core.images import read_image
from core.matrix import split_matrix
from tests.lab import drawn

SIDE = 100


def cell(number):
    """A polygon that its number of corners and its size tell apart from the others."""
    image = Image.new("L", (SIDE, SIDE), 255)
    ImageDraw.Draw(image).regular_polygon((50, 50, 22 + 2 * number), 4 + 2 * (number % 3), fill=90, outline=0, width=2)
    return image


OPTIONS = [cell(number) for number in range(6)]


def sheet(cells, gutter=0, margin=0, frame=False, rules=False, boxes=False, tiles=False, blank=""):
    size = 2 if len(cells) == 3 else 3
    width = size * SIDE + (size - 1) * gutter + 2 * margin
    image = Image.new("L", (width, width), 255)
    draw = ImageDraw.Draw(image)
    for at in range(size * size):
        x, y = (margin + step * (SIDE + gutter) for step in (at % size, at // size))
        if at < len(cells):
            image.paste(cells[at].point(lambda value: min(value, 215 if tiles else 255)), (x, y))
        if boxes:
            draw.rectangle((x, y, x + SIDE - 1, y + SIDE - 1), outline=0, width=1)
    if "?" in blank:
        draw.text((x + 50, y + 50), "?", 0, font_size=60, anchor="mm")
    if "tab" in blank:
        draw.rounded_rectangle((x + 2, y + 15, x + 97, y + 85), 30, outline=0, width=2, corners=(0, 1, 1, 0))
    for at in range(1, size if rules else 0):
        place = margin + at * (SIDE + gutter) - gutter // 2 - 1
        draw.rectangle((place, margin, place + 1, width - margin - 1), 0)
        draw.rectangle((margin, place, width - margin - 1, place + 1), 0)
    if frame:
        edge = margin - 2 if rules else 3
        draw.rectangle((edge, edge, width - edge - 1, width - edge - 1), outline=0, width=2)
    return image


def figure_box(image, scale=1):
    """Where the dark figure stands, from the middle of its cell."""
    inner = ImageOps.crop(image, round(0.11 * image.width))
    return (np.array(bounds(grey(inner) < 120)) - np.array(inner.size * 2) / 2) / scale


LAYOUTS = {
    "bare": {},
    "gutters": {"gutter": 24},
    "margins": {"margin": 40},
    "a frame and a tab": {"gutter": 16, "margin": 30, "frame": True, "blank": "tab"},
    "rules": {"gutter": 2, "rules": True},
    "rules, a frame and a question mark": {"gutter": 2, "margin": 14, "rules": True, "frame": True, "blank": "?"},
    "boxes": {"gutter": 12, "margin": 6, "boxes": True, "blank": "?"},
    "boxes that almost touch": {"gutter": 2, "boxes": True},
    "tiles": {"gutter": 8, "margin": 8, "tiles": True},
}


@pytest.mark.parametrize("count", [3, 8])
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("scale", [1, 1.7])
def test_a_grid_is_cut_with_each_figure_where_it_stood(layout, count, scale):
    cells = [cell(number) for number in range(count)]
    matrix = ImageOps.scale(sheet(cells, **LAYOUTS[layout]), scale)
    if scale != 1:
        file = io.BytesIO()
        matrix.save(file, "JPEG", quality=70)
        matrix = read_image(file.getvalue(), "matrix")
    cut = split_matrix(matrix, OPTIONS)

    assert len(cut) == count
    assert np.array([figure_box(one, scale) for one in cut]) == pytest.approx(
        np.array([*map(figure_box, cells)]), abs=3
    )


def test_a_matrix_on_coloured_paper_is_cut():
    matrix = ImageOps.colorize(sheet([cell(at) for at in range(8)], 10, 20), "navy", "#c8dcb4")
    assert len(split_matrix(matrix, OPTIONS)) == 8


def dots(*places):
    image = Image.new("L", (SIDE, SIDE), 255)
    for place in places:
        ImageDraw.Draw(image).circle(place, 7, 0)
    return image


def test_a_figure_that_moves_from_cell_to_cell_is_not_taken_for_a_margin():
    places = [(x, y) for y in (70, 50, 30) for x in (70, 50, 30)]
    cells = [dots(place) for place in places]
    cut = split_matrix(sheet(cells[:8]), cells[1:])

    assert [one.tobytes() for one in cut] == [one.tobytes() for one in cells[:8]]


@pytest.mark.parametrize("count", [3, 8])
def test_scattered_figures_that_leave_room_for_both_grids_get_the_right_one(count):
    scattered = dots((20, 20), (80, 20), (20, 80), (80, 80))
    assert len(split_matrix(sheet([scattered] * count), [scattered.resize((40, 40))] * 4)) == count


def test_small_figures_beside_a_large_tab_are_not_paired_up_into_four_cells():
    matrix = sheet([dots((50, 50))] * 8, gutter=16, margin=30, frame=True, blank="tab")
    assert len(split_matrix(matrix, OPTIONS)) == 8


@pytest.mark.parametrize("size", [2, 3])
def test_where_the_picture_does_not_say_the_size_is_asked_for_and_then_used(size):
    noise = Image.fromarray(np.random.default_rng(0).choice(np.uint8([0, 255]), (120, 120)))
    with pytest.raises(UserError, match="Add a column named size"):
        split_matrix(noise, OPTIONS)

    assert [one.size for one in split_matrix(noise, OPTIONS, size)] == [(120 // size,) * 2] * (size * size - 1)


@pytest.mark.parametrize("blank", [5, 8])
def test_touching_tiles_with_one_white_are_not_taken_for_a_pattern(blank):
    tiles = [ImageOps.invert(dots((50, 50))) if at != blank else dots() for at in range(9)]
    matrix = Image.new("L", (3 * SIDE, 3 * SIDE))
    for at, tile in enumerate(tiles):
        matrix.paste(tile, (at % 3 * SIDE, at // 3 * SIDE))

    try:
        outcome = len(split_matrix(ImageOps.expand(matrix, 2, 0), OPTIONS))
    except UserError:
        outcome = "asks for the size"
    assert outcome in (8, "asks for the size")


def test_a_pattern_with_a_tab_shaped_hole_gives_the_three_patches_beside_it():
    item = drawn()[0].item
    for patch, true in zip(split_matrix(item.matrix, item.options), item.cells, strict=True):
        assert np.abs(grey(patch).astype(int) - grey(true)).mean() < 3


@pytest.mark.parametrize("outline", [0, 2])
@pytest.mark.parametrize("step", [(4, 4), (10, 10), (50, 35), (10, 500), (500, 10)])
def test_a_hole_is_found_in_stripes_and_lattices_with_or_without_an_outline(outline, step):
    pattern = Image.new("L", (400, 300), 255)
    draw = ImageDraw.Draw(pattern)
    for x in range(4, 400, step[0]):
        draw.rectangle((x, 0, x + 2, 300), 0)
    for y in range(4, 300, step[1]):
        draw.rectangle((0, y, 400, y + 2), 0)
    key = pattern.crop((250, 180, 350, 250))
    draw.rectangle((250, 180, 349, 249), 255, 0, outline)
    patches = split_matrix(pattern, [key, Image.new("L", key.size, 255)])

    assert [patch.size for patch in patches] == [key.size] * 3
    assert [grey(patch).mean() for patch in patches] == pytest.approx([grey(key).mean()] * 3, abs=8)


@settings(max_examples=80)
@given(st.integers(0, 2**32), st.tuples(st.integers(1, 90), st.integers(1, 90)), st.sampled_from([None, 2, 3]))
def test_any_picture_gives_cells_or_a_message(seed, shape, size):
    random = np.random.default_rng(seed)
    blocks = 255 * (random.random(random.integers(1, 14, 2)) < random.random()).astype(np.uint8)
    with suppress(UserError):
        cut = split_matrix(Image.fromarray(blocks).resize(shape, Image.Resampling.NEAREST), OPTIONS, size)
        assert len(cut) in ([size * size - 1] if size else [3, 8])
        assert all(min(one.size) > 0 for one in cut)
