import pytest

from core.codebook import NONE
from core.drawing.figures import BLACK, WHITE, Part, figure, repeat
from core.drawing.judge import against_key, against_matrix

ARROW, RING, STAR = Part("arrow", 0.5, "black"), Part("circle", 0.5), Part("star", 0.5)
CELLS = (figure(STAR), figure(ARROW), figure(ARROW.turned(90)))
FRAME, DOT = Part("square", 0.9), Part("triangle", 0.15, "black")
KEY = figure(FRAME, *repeat(DOT, 2, 0.5))


def code(verdict):
    return verdict and verdict.code


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        pytest.param(CELLS[1].turned(90), 1, id="a turned cell that equals the left cell"),
        pytest.param(CELLS[1].turned(0, mirror=True), 2, id="a mirror image that changes nothing"),
        pytest.param(CELLS[0].turned(72), 3, id="a turn that changes nothing"),
        (WHITE, 4),
        (BLACK, 4),
        (figure(STAR.moved(-0.5), ARROW.moved(0.5)), 5),
        pytest.param(figure(STAR._replace(size=0.9), ARROW), 5, id="a union that is also larger"),
        (figure(STAR._replace(size=0.9)), 6),
        (figure(STAR._replace(lobes=9)), 6),
        (figure(RING), 7),
        pytest.param(figure(STAR, RING), 7, id="more parts, one of them foreign"),
        (figure(STAR._replace(fill="dotted")), 7),
        (figure(ARROW.turned(225)), 9),
        (figure(STAR._replace(fill="black")), 10),
        (CELLS[0].inverted(), 10),
        pytest.param(figure(STAR._replace(size=0.55)), None, id="barely larger"),
        pytest.param(figure(RING).inverted(), None, id="a foreign negative"),
    ],
)
def test_kind_one_takes_the_lowest_criterion_that_fits(option, expected):
    assert code(against_matrix(option, CELLS)) == expected


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        (KEY.inverted(), 11),
        (figure(FRAME, *repeat(DOT._replace(fill="grey"), 2, 0.5)), 12),
        (KEY.turned(180), 13),
        (figure(FRAME, *repeat(DOT, 2, 0.5j)), 14),
        (figure(FRAME._replace(tall=0.5), *repeat(DOT, 2, 0.5)), 15),
        (figure(FRAME, *repeat(DOT, 3, 0.5)), 16),
        pytest.param(figure(*KEY.parts[:2]), 16, id="one of two like parts left out"),
        (figure(*KEY.parts[1:]), 17),
        pytest.param(figure(FRAME, *repeat(DOT._replace(fill="grey"), 3, 0.5)), NONE, id="two changes"),
        (KEY.turned(180).inverted(), NONE),
        (WHITE, NONE),
        pytest.param(figure(*KEY.parts, RING), None, id="one unlike part added"),
    ],
)
def test_kind_two_takes_the_lowest_criterion_that_fits(option, expected):
    assert code(against_key(option, KEY)) == expected


def test_a_difference_only_in_the_slant_of_stripes_gets_no_verdict():
    striped = figure(RING._replace(fill="striped"))
    assert against_matrix(striped.turned(90), (striped, *CELLS[1:])) is None
    assert against_key(striped.turned(90), striped) is None
