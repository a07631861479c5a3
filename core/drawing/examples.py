"""A small wordless picture of each criterion."""

from PIL import Image, ImageDraw

from core.codebook import CODES, NONE, Kind
from core.drawing.figures import BLACK, Figure, Part, array, figure, repeat
from core.drawing.render import render

_SIZE = (288, 120)
_FINE = 3
_FRAME, _HIGHLIGHT = "#8a94a0", "#ffdf8a"

_FLAG = Part("flag", 0.72, "black")
_CELLS = tuple(
    figure(Part(shape, 0.7, fill))
    for shape, fill in [
        ("flag", "black"),
        ("circle", "white"),
        ("cross", "black"),
        ("triangle", "black"),
        ("square", "white"),
        ("circle", "black"),
        ("square", "black"),
        ("triangle", "white"),
    ]
)
_SMALL = figure(Part("star", 0.6)), figure(Part("square", 0.8)), figure(Part("circle", 0.4, "black"))
_FLAGGED = (figure(_FLAG), *_SMALL[1:])
_KIND_ONE: dict[int, tuple[tuple[Figure, ...], tuple[int, ...], Figure]] = {
    1: (_CELLS, (7,), _CELLS[7]),
    2: (_CELLS, (5,), _CELLS[5]),
    3: (_CELLS, (4,), _CELLS[4]),
    4: (_SMALL, (), BLACK),
    5: (_SMALL, (1, 2), figure(*_SMALL[1].parts, *_SMALL[2].parts)),
    6: (_SMALL, (0,), figure(Part("star", 0.82, lobes=11))),
    7: (_SMALL, (), figure(Part("heart", 0.7, "grey"))),
    8: (_CELLS, (2,), _CELLS[2]),
    9: (_FLAGGED, (0,), figure(_FLAG.turned(90))),
    10: (_SMALL, (0, 2), figure(Part("star", 0.6, "black"))),
}
"""The cells, those of them that matter, and the option."""

_DOT, _PEAK = Part("circle", 0.24, "black"), Part("triangle", 0.36)
_KIND_TWO = {
    11: (figure(_FLAG), figure(_FLAG).inverted()),
    12: (figure(_FLAG), figure(_FLAG._replace(fill="striped"))),
    13: (figure(_FLAG), figure(_FLAG.turned(0, mirror=True))),
    14: (figure(_DOT.moved(-0.45j), _PEAK.moved(0.4j)), figure(_DOT.moved(0.5), _PEAK.moved(-0.4))),
    15: (figure(_FLAG), figure(_FLAG._replace(size=0.36))),
    16: (figure(*repeat(_DOT, 2, 0.7)), figure(*array(_DOT, 2, 2, 0.7))),
    17: (figure(Part("square", 0.75), _DOT), figure(Part("square", 0.75))),
    NONE: (figure(_FLAG), figure(Part("circle", 0.62))),
}
"""The key and the option."""


def draw_example(criterion: int) -> Image.Image:
    """What the option is compared with, an arrow, and the option. It is meant to be shown at a third of its size."""
    page = Image.new("RGB", (_SIZE[0] * _FINE, _SIZE[1] * _FINE), "white")
    if criterion in CODES[Kind.ONE]:
        cells, marked, option = _KIND_ONE[criterion]
        across = 2 if len(cells) == 3 else 3
        side = 114 // across
        for index, cell in enumerate(cells):
            paper = _HIGHLIGHT if index in marked else "white"
            faded = bool(marked) and index not in marked
            _place(page, cell, 3 + index % across * side, 3 + index // across * side, side, paper, faded)
    else:
        key, option = _KIND_TWO[criterion]
        _place(page, key, 9, 9, 102, _HIGHLIGHT)
    _place(page, option, 183, 9, 102, "white")
    _arrow(page, struck_out=criterion == NONE)
    return page.reduce(_FINE)


def _place(page: Image.Image, cell: Figure, x: int, y: int, side: int, paper: str, faded: bool = False) -> None:
    x, y, side = x * _FINE, y * _FINE, side * _FINE
    lightness = render(cell, pen=21 if side > 200 else 35).resize((side, side), Image.Resampling.LANCZOS)
    box = (x, y, x + side, y + side)
    page.paste("#9aa2ac" if faded else "black", box)
    page.paste(paper, box, lightness)
    ImageDraw.Draw(page).rectangle(box, outline=_FRAME, width=2 * _FINE)


def _arrow(page: Image.Image, struck_out: bool) -> None:
    strokes = [[(128, 60), (170, 60)], [(157, 47), (171, 60), (157, 73)]] + [[(137, 78), (151, 42)]] * struck_out
    for stroke in strokes:
        ImageDraw.Draw(page).line([(x * _FINE, y * _FINE) for x, y in stroke], "#39424e", 5 * _FINE, "curve")
