import io
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from core.images import read_image
from solver.vision.ink import similarity
from solver.vision.prepare import SIDE as PREPARED_SIDE
from solver.vision.prepare import prepare
from tests.solver.pictures import SIDE, picture

FIGURES = [picture("o", "white", "black"), picture("t", "silver", "black"), picture("f", "white", "black")]


def framed(image):
    return ImageOps.expand(ImageOps.expand(image, 3, "black"), 6, "white")


def in_a_tab(image):
    tab = ImageOps.expand(image, (6, 6, 40, 6), "white")
    ImageDraw.Draw(tab).rounded_rectangle((2, 2, SIDE + 43, SIDE + 9), 45, None, "black", 3, corners=(0, 1, 1, 0))
    return tab


def as_jpeg(image):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=50)
    return read_image(file.getvalue(), "picture")


def tinted(image):
    return ImageChops.multiply(image, Image.new("RGB", image.size, (235, 225, 190)))


def on_a_grid(image):
    ground = Image.new("RGB", image.size, "white")
    for at in range(0, SIDE, 20):
        ImageDraw.Draw(ground).line([(at, SIDE), (at, 0)], (255, 240, 150), 2)
        ImageDraw.Draw(ground).line([(0, at), (SIDE, at)], (255, 240, 150), 2)
    return Image.composite(ground, image, image.convert("L").point(lambda value: 255 * (value == 255)))


OPTIONS_ALONE = {
    "a frame": framed,
    "a tab": in_a_tab,
    "another scale": lambda image: image.resize((70, 70), Image.Resampling.LANCZOS),
    "a wider margin": lambda image: ImageOps.expand(image, 25, "white"),
    "a bolder pen": lambda image: image.filter(ImageFilter.MinFilter(3)),
    "compression": as_jpeg,
    "tinted paper": tinted,
}


@pytest.mark.parametrize("difference", OPTIONS_ALONE)
def test_options_come_to_match_the_cells_that_they_repeat_despite(difference):
    seen = prepare(FIGURES, [*map(OPTIONS_ALONE[difference], FIGURES)])
    assert min(map(similarity, seen.cells, seen.options)) > 0.8


@pytest.mark.parametrize("ground", [framed, tinted, on_a_grid, ImageOps.invert])
def test_a_ground_that_all_pictures_share_is_taken_away(ground):
    plain, changed = prepare(FIGURES, FIGURES), [*map(ground, FIGURES)]
    assert min(map(similarity, plain.cells, prepare(changed, changed).cells)) > 0.85


@pytest.mark.parametrize(
    "fills",
    [
        ["white", "#e6e6e6", "#cccccc", "#999999", "#555555", "black"],
        ["red", "green", "blue", "yellow", "orange", "pink", "lightblue", "grey", "white"],
    ],
)
def test_pale_and_coloured_fills_stay_distinct(fills):
    options = [picture("o", fill, "black") for fill in fills]
    seen = prepare(FIGURES, options).options
    assert max(similarity(a, b) for a, b in combinations(seen, 2)) < 0.95


def test_an_outline_that_one_option_lacks_is_a_figure_and_stays():
    boxed = [image.copy() for image in FIGURES]
    for image in boxed:
        ImageDraw.Draw(image).rectangle((6, 6, SIDE - 7, SIDE - 7), None, "black", 3)
    seen = prepare(boxed, [boxed[0], FIGURES[0]])

    assert similarity(seen.cells[0], seen.options[0]) == 1
    assert similarity(seen.cells[0], seen.options[1]) < 0.6


def test_an_option_that_is_larger_than_the_cells_stays_larger():
    def disc(radius):
        image = Image.new("L", (SIDE, SIDE), 255)
        ImageDraw.Draw(image).circle((60, 60), radius, 0)
        return image

    seen = prepare([disc(20), disc(30), disc(30)], [disc(45), disc(30), picture("t")])
    assert seen.options[0].sum() > 2 * seen.cells[1].sum()


@settings(max_examples=40)
@given(st.integers(0, 2**32), st.lists(st.tuples(st.integers(1, 60), st.integers(1, 60)), min_size=5, max_size=5))
def test_any_pictures_come_out_square_and_within_the_range_of_ink(seed, sizes):
    random = np.random.default_rng(seed)
    images = [
        Image.fromarray(random.choice([0, 128, 255], (3, 3, 3)).astype(np.uint8)).resize(size, Image.Resampling.NEAREST)
        for size in sizes
    ]
    seen = prepare(images[:3], images[3:])

    assert {ink.shape[1:] for ink in seen.cells + seen.options} == {(PREPARED_SIDE, PREPARED_SIDE)}
    assert max(ink.max() for ink in seen.cells + seen.options) <= seen.full
