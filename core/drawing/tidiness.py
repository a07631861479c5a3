"""Whether a figure reads clearly, judged on coarse maps of its parts."""

from functools import lru_cache, reduce
from operator import or_

from PIL import Image, ImageDraw

from core.drawing.figures import Figure, Part
from core.drawing.render import pixels
from core.drawing.shapes import ENDLESS, ROOMY, STROKES

_GRID = 64
_MARGIN = 0.96
_SMALLEST = 0.13
_NOTICEABLE = 45
"""Squares of the coarse map: about one short line."""


def is_tidy(altered: Figure, source: Figure) -> bool:
    """Whether each new part stays in the cell, is large enough to make out, and neither hides nor grazes another."""
    new = [part for part in altered.parts if part not in source.parts]
    return bool(altered.parts) and all(
        _fits(part) and all(_sits_well(part, other) for other in altered.parts if other is not part) for part in new
    )


def are_alike(one: Figure, other: Figure) -> bool:
    """Whether it would take a second look to tell two figures apart."""
    if one.negative != other.negative:
        return False
    if len(one.parts) == len(other.parts) and all(any(_nearly(a, b) for b in other.parts) for a in one.parts):
        return True
    fills = {part.fill for part in (*one.parts, *other.parts)}
    return all((_ink(one, fill) ^ _ink(other, fill)).bit_count() < _NOTICEABLE for fill in fills)


def _nearly(one: Part, other: Part) -> bool:
    is_close = abs(one.at - other.at) < 0.2 and 0.8 < one.size / other.size < 1.25
    return is_close and one.fill == other.fill and one._replace(size=other.size).form == other.form


def _fits(part: Part) -> bool:
    if part.shape in ENDLESS:
        return 0.08 < part.size < _MARGIN - abs(part.at)
    points = part.points
    return part.size >= _SMALLEST and bool(max(abs(points.real).max(), abs(points.imag).max()) < _MARGIN)


def _sits_well(one: Part, other: Part) -> bool:
    small, large = sorted((one, other), key=lambda part: part.bulk)
    (small_edge, small_body), (large_edge, large_body) = _footprint(small), _footprint(large)
    if not small_body & large_body:
        return True
    if one.shape in ENDLESS and other.shape in ENDLESS:
        return one.turn % 180 != other.turn % 180 and "black" not in (one.fill, other.fill)
    if not small_edge & large_edge:
        stands_out = small.shape not in STROKES and small.fill in {"white", "black"} - {large.fill}
        return large.fill == "white" or stands_out
    # Lines and large plain outlines may cross, so long as they do not run along each other.
    plain = (part.shape in STROKES or (part.shape in ROOMY and part.bulk > 0.4) for part in (one, other))
    shared = (small_edge & large_edge).bit_count() / min(small_edge.bit_count(), large_edge.bit_count())
    return all(plain) and one.fill == other.fill == "white" and shared < 0.3


def _ink(figure: Figure, fill: str) -> int:
    """What the parts with this fill mark: their edges if they are white, and otherwise all that they cover."""
    return reduce(or_, (_footprint(part)[fill != "white"] for part in figure.parts if part.fill == fill), 0)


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
