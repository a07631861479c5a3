"""The items of the training round, which between them show every criterion."""

from collections.abc import Sequence

from core.drawing.figures import BLACK, WHITE, Figure, Part, figure, repeat
from core.drawing.items import DrawnItem, Puzzle, draw_item

Lesson = tuple[Puzzle, Sequence[Figure]]


def draw_practice() -> list[DrawnItem]:
    return [
        draw_item(f"P{number}", "P", puzzle, [option for option in map(puzzle.option, figures) if option], 0.1)
        for number, (puzzle, figures) in enumerate((_badges(), _signposts(), _shelves(), _lamps(), _pendants()), 1)
    ]


def _badges() -> Lesson:
    def badge(frame: str, mark: str) -> Figure:
        return figure(Part(frame, 0.7), Part(mark, 0.28, "black"))

    cells = badge("circle", "cross"), badge("circle", "flower"), badge("square", "cross")
    key = badge("square", "flower")
    return Puzzle(cells, key), (cells[1], BLACK, cells[2], key, cells[0], badge("hexagon", "crescent"))


def _signposts() -> Lesson:
    def sign(shape: str, fill: str, size: float = 0.55) -> Figure:
        return figure(Part(shape, size, fill, turn=90), Part("line", 0.7, at=0.8j))

    cells = sign("drop", "dotted"), sign("drop", "black"), sign("arrow", "dotted")
    key = sign("arrow", "black")
    mirrored = [each.turned(0, mirror=True) for each in (key, cells[0])]
    return Puzzle(cells, key), (mirrored[0], key, cells[2], mirrored[1], key.inverted(), sign("arrow", "black", 0.28))


def _shelves() -> Lesson:
    def shelf(shape: str, count: int, fill: str = "black") -> Figure:
        return figure(*repeat(Part(shape, 0.22, fill), count, 0.58), Part("line", 0.85, at=0.36j))

    *cells, key = (shelf(shape, count) for shape in ("heart", "square", "triangle") for count in (3, 1, 2))
    bare, odd = figure(*key.parts[:-1]), shelf("crescent", 3, "grey")
    return Puzzle(tuple(cells), key), (
        cells[0],
        bare,
        cells[7],
        WHITE,
        odd,
        key,
        shelf("triangle", 2, "grey"),
        cells[5],
    )


def _lamps() -> Lesson:
    bulb, foot = Part("circle", 0.3, "black", -0.45j), Part("square", 0.3, "meshed", 0.45j)
    star, stand = bulb._replace(shape="star"), foot._replace(shape="triangle")
    cells, key = (figure(bulb, foot), figure(star, foot), figure(bulb, stand)), figure(star, stand)
    union = figure(*(part.moved(-0.45) for part in cells[0].parts), *(part.moved(0.45) for part in key.parts))
    beside = figure(star._replace(at=-0.45), stand._replace(at=0.45))
    huge = figure(bulb._replace(size=0.62, at=-0.3j), foot.moved(0.2j))
    return Puzzle(cells, key), (union, beside, huge, figure(stand), key, cells[0].inverted())


def _pendants() -> Lesson:
    def pendant(shape: str, fill: str, size: float = 0.42) -> Figure:
        return figure(Part(shape, size, fill, 0.15j), Part("line", 0.16, at=-0.7j, turn=90))

    fills = ("white", "black", "striped")
    *cells, key = (pendant(shape, fill) for shape in ("flag", "circle", "boot") for fill in fills)
    others = cells[4], pendant("circle", "black", 0.68), cells[1].turned(90), cells[0], key.turned(180)
    return Puzzle(tuple(cells), key), (*others[:2], key, *others[2:], pendant("boot", "striped", 0.22), cells[5])
