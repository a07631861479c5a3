"""Making wrong answers for a puzzle, and choosing a realistic mix of them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random

from PIL import Image, ImageDraw

from core.codebook import CRITERIA, ErrorType
from core.drawing.figures import BLACK, SHADES, WHITE, Figure, Part, array, figure, parts_of
from core.drawing.items import Option, Puzzle
from core.drawing.render import pixels
from core.drawing.shapes import ENDLESS, HANDED, LOBED, PLAIN, POINTED, STROKES

_TYPE_SHARES = {ErrorType.R: 4, ErrorType.D: 4, ErrorType.WP: 4, ErrorType.IC: 3}
"""Near the make-up that Kunda et al. (2013) found in the Standard Progressive Matrices."""
_RARE = (4, 11)
"""Criteria that catch the eye, and so are used half as often as their fellows."""
_GRID = 64
_MARGIN = 0.94
_SMALLEST = 0.13


class Chooser:
    """Picks the distracters of one item after another, each time from the type and criterion most in arrears."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._used: Counter[int] = Counter()

    def choose(self, puzzle: Puzzle, count: int) -> list[Option]:
        figures = {each.look: each for each in _candidates(puzzle, self._rng) if each.look != puzzle.key.look}
        pool = [option for option in map(puzzle.option, figures.values()) if option]
        self._rng.shuffle(pool)
        plausible = {each.look for each in (*puzzle.cells, *puzzle.variants)}
        chosen: list[Option] = []
        while len(chosen) < count:
            option = min(pool, key=lambda each: (*self._urgency(each, chosen), each.figure.look not in plausible))
            chosen.append(option)
            self._used[_criterion(option)] += 1
            pool = [other for other in pool if not _clash(other.figure, option.figure)]
        return chosen

    def _urgency(self, option: Option, chosen: Sequence[Option]) -> tuple[float, ...]:
        """Lower is sooner. Every item starts with a near miss, and none has too much of one thing."""
        criterion = _criterion(option)
        error_type = CRITERIA[criterion].error_type
        fellows = [code for code in map(_criterion, chosen) if CRITERIA[code].error_type is error_type]
        of_type = sum(count for code, count in self._used.items() if CRITERIA[code].error_type is error_type)
        return (
            not chosen and error_type is not ErrorType.IC,
            len(fellows) >= (3 if error_type is ErrorType.R else 2),
            of_type / _TYPE_SHARES[error_type],
            criterion in fellows,
            self._used[criterion] * (2 if criterion in _RARE else 1),
        )


def _criterion(option: Option) -> int:
    """The criterion that decides an option's error type, under the default overlap rule."""
    return option.kind2.code or option.kind1.code


def _clash(one: Figure, other: Figure) -> bool:
    """Whether two figures are too alike to be offered together. One negative or empty option is enough."""
    return one.look == other.look or all(each.negative or not each.parts for each in (one, other))


def _candidates(puzzle: Puzzle, rng: Random) -> Iterator[Figure]:
    # Cells are altered in the same ways as the key, so that no kind of alteration points to the key.
    for source in (puzzle.key, puzzle.key, *rng.sample(puzzle.cells, 3)):
        yield source.inverted()
        yield source.turned(rng.choice((90, 180, 270)))
        yield source.turned(rng.choice((0, 180)), mirror=True)
        for parts in _alterations(source, puzzle, rng):
            if _is_tidy(altered := figure(*parts), source):
                yield altered
    stranger = Part(rng.choice((*HANDED, *POINTED, "flower")), 0.5, rng.choice(("white", *SHADES)))
    yield figure(*array(stranger._replace(size=0.3), 2, 2, 1)) if puzzle.pattern else figure(stranger)
    yield from (rng.choice((WHITE, BLACK)), *puzzle.variants, *puzzle.cells)


def _alterations(source: Figure, puzzle: Puzzle, rng: Random) -> Iterator[Sequence[Part]]:
    """The figure with one kind of its parts changed in each of many ways, and laid over other cells."""
    model = rng.choice(source.parts)
    group = [part for part in source.parts if part.kind == model.kind]
    rest = [part for part in source.parts if part.kind != model.kind]
    for changed in _changes(group, parts_of(puzzle.cells), rng):
        yield [*rest, *changed]
    for other in (*rng.sample(puzzle.cells, 2), source.turned(90)):
        yield [*source.parts, *other.parts]
    if len(source.parts) == 1:
        pair = (source.parts[0], rng.choice(puzzle.cells).parts[0])
        yield [part._replace(size=0.36, at=at) for part, at in zip(pair, (-0.42 - 0.42j, 0.42 + 0.42j), strict=True)]


def _changes(group: Sequence[Part], seen: Sequence[Part], rng: Random) -> Iterator[Sequence[Part]]:
    model = group[0]
    yield from ([], group[:-1], [part.turned(180) for part in group])
    if model.shape not in STROKES:
        fills = ("white", *SHADES) if model.bulk > 0.28 else ("white", "grey", "black")
        for fill in rng.sample(fills, 2):
            yield [part._replace(fill=fill) for part in group]
    if model.shape != "rule":
        for factor in (0.5, 2.2) if model.shape in ENDLESS else (0.6, 1.38):
            yield [part._replace(size=part.size * factor) for part in group]
    if model.shape in LOBED and model.size > 0.28:
        yield [part._replace(lobes=10) for part in group]
    if model.shape not in (*STROKES, "band", "petal"):
        known = [part.shape for part in seen if part.shape not in (*STROKES, "band", "petal")]
        for shape in (rng.choice(known), rng.choice((*PLAIN, *POINTED))):
            yield [part._replace(shape=shape) for part in group]
    elif model.shape in ENDLESS and model.shape != "band":
        yield [part._replace(shape=rng.choice(("rule", "wave", "zigzag"))) for part in group[:1]] * (
            len(group) == 1
        ) or group


def _is_tidy(altered: Figure, source: Figure) -> bool:
    """Whether each new part stays in the cell, is large enough to make out, and neither hides nor grazes another."""
    new = [part for part in altered.parts if part not in source.parts]
    return bool(altered.parts) and all(
        _fits(part) and all(_sits_well(part, other) for other in altered.parts if other is not part) for part in new
    )


def _fits(part: Part) -> bool:
    if part.shape in ENDLESS:
        return 0.05 < part.size < _MARGIN - abs(part.at)
    points = part.points
    return part.size >= _SMALLEST and bool(max(abs(points.real).max(), abs(points.imag).max()) < _MARGIN)


def _sits_well(one: Part, other: Part) -> bool:
    small, large = sorted((one, other), key=lambda part: part.bulk)
    (small_edge, small_body), (large_edge, large_body) = _footprint(small), _footprint(large)
    if not small_body & large_body:
        return True
    if not small_edge & large_edge:
        return large.fill == "white" or (
            small.fill in ("white", "black")
            and small.look != large.look
            and small.fill != large.fill
            and small.shape not in STROKES
        )
    # Outlines may cross, so long as they do not run along each other.
    crossing = (small_edge & large_edge).bit_count() < 0.3 * min(small_edge.bit_count(), large_edge.bit_count())
    is_open = all(part.fill == "white" and (part.bulk > 0.4 or part.shape in STROKES) for part in (one, other))
    return crossing and (
        is_open or (one.shape in ENDLESS and other.shape in ENDLESS and one.turn % 180 != other.turn % 180)
    )


@lru_cache(maxsize=4096)
def _footprint(part: Part) -> tuple[int, int]:
    """A coarse map of a part's edge, and of all that it covers, as the bits of two integers."""
    image, path = Image.new("1", (_GRID, _GRID)), pixels(part.points, _GRID)
    draw = ImageDraw.Draw(image)
    draw.line(path if part.shape in STROKES else [*path, path[0]], 1, 3)
    edge = int.from_bytes(image.tobytes())
    if part.shape not in STROKES:
        draw.polygon(path, 1)
    return edge, int.from_bytes(image.tobytes())
