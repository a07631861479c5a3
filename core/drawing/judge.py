"""The codebook applied to symbolic figures, lowest number first.

Where careful raters could fairly disagree there is no verdict, and such a figure is never used as an option.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from core.codebook import NONE
from core.drawing.figures import Figure, Part, figure, parts_of
from core.drawing.shapes import ENDLESS, LOBED, STROKES, WAVY

_LARGER_THAN_ALL, _LARGER_THAN_ITS_LIKE = 1.18, 1.65
"""How many times larger a part must be to count as a maximum."""
_SLIGHT_SHIFT = 0.4
_BESIDE = ("to the left of the blank", "above the blank", "one up and one left from the blank")
_PLACES = {
    3: ("top left", "top right", "bottom left"),
    8: ("top left", "top middle", "top right", "middle left", "centre", "middle right", "bottom left", "bottom middle"),
}


class Verdict(NamedTuple):
    code: int
    reason: str


Model = tuple[Figure, Verdict]
"""A figure, and the verdict on any option that looks like it."""

_UNRELATED = Verdict(NONE, "No single change of fill, turn, layout, size or number makes it from the key.")


def against_matrix(option: Figure, cells: Sequence[Figure]) -> Verdict | None:
    """Kind I."""
    if not option.parts:
        return Verdict(4, f"It is entirely {'black' if option.negative else 'white'}.")
    # A copy has nothing that the cells lack, so trying 8 before 5, 6 and 7 changes nothing.
    if copies := _matches(option, _copies(cells)):
        return _exact(option, copies)
    if difference := _difference(option, cells):
        return None if option.negative else difference
    if turned := _matches(option, _turnings(cells)):
        return _exact(option, turned)
    if any(_is_half_new(part, parts_of(cells)) for part in option.parts):
        return None
    if option.negative:
        return Verdict(10, "It is a negative, made from what the cells hold.")
    return Verdict(10, "It changes or mixes what the cells hold, but is no cell copied or turned.")


def _matches(option: Figure, models: Iterable[Model]) -> list[Model]:
    return [(model, verdict) for model, verdict in models if model.look == option.look]


def _exact(option: Figure, matches: Sequence[Model]) -> Verdict | None:
    """The first verdict, unless only the grain stands between the option and it."""
    first = matches[0][1].code
    return next((each for model, each in matches if each.code == first and model.exact_look == option.exact_look), None)


def _copies(cells: Sequence[Figure]) -> Iterator[Model]:
    beside = (2, 1, 0) if len(cells) == 3 else (7, 5, 4)
    for code, (index, place) in enumerate(zip(beside, _BESIDE, strict=True), 1):
        yield cells[index], Verdict(code, f"It copies the cell {place}.")
    for cell, place in zip(cells, _PLACES[len(cells)], strict=True):
        yield cell, Verdict(8, f"It copies the {place} cell, which does not touch the blank.")


def _turnings(cells: Sequence[Figure]) -> Iterator[Model]:
    for cell, place in zip(cells, _PLACES[len(cells)], strict=True):
        verdict = Verdict(9, f"It is the {place} cell, turned or mirrored.")
        yield from ((turned, verdict) for turned in cell.turnings)


def _difference(option: Figure, cells: Sequence[Figure]) -> Verdict | None:
    seen = parts_of(cells)
    shapes, fills = {part.shape for part in seen}, {part.fill for part in seen} | {"white"}
    foreign = [f"a shape that the matrix lacks: the {part.shape}" for part in option.parts if part.shape not in shapes]
    foreign += [f"a {part.fill} fill, which the matrix lacks" for part in option.parts if part.fill not in fills]
    if not foreign and len(option.parts) > max(len(cell.parts) for cell in cells):
        return Verdict(5, "It lays parts of the cells together, and has more of them than any one cell.")
    for part in option.parts:
        if part.shape in shapes and _is_maximal(part, seen):
            return Verdict(6, f"Its {part.shape} is far larger than any in the matrix.")
        if part.shape in shapes and part.lobes > max(other.lobes for other in seen if other.shape == part.shape):
            return Verdict(6, f"Its {part.shape} is more complex than any in the matrix.")
    return Verdict(7, f"It has {foreign[0]}.") if foreign else None


def _is_maximal(part: Part, seen: Sequence[Part]) -> bool:
    like = max(other.bulk for other in seen if other.shape == part.shape)
    bulks = [other.bulk for other in seen if other.shape not in (*STROKES, *ENDLESS)]
    dwarfs_all = part.shape not in (*STROKES, *ENDLESS) and part.bulk > _LARGER_THAN_ALL * max(bulks)
    return dwarfs_all or (part.bulk > _LARGER_THAN_ITS_LIKE * like and part.bulk not in bulks)


def _is_half_new(part: Part, seen: Sequence[Part]) -> bool:
    """A little larger than its like, or the only bare outline: some would call that a difference, and some not."""
    larger = all(part.bulk > other.bulk if other.shape == part.shape else part.bulk != other.bulk for other in seen)
    fills = {other.fill for other in seen if other.shape not in STROKES}
    return larger or (part.shape not in STROKES and part.fill not in fills)


def against_key(option: Figure, key: Figure) -> Verdict | None:
    """Kind II, for a distracter."""

    def same(trait: Callable[[Part], Hashable]) -> bool:
        return Counter(map(trait, option.parts)) == Counter(map(trait, key.parts))

    if option.look == key.look:
        return None
    if option.look == key.inverted().look:
        return _exact(option, [(key.inverted(), Verdict(11, "It is the key with black and white exchanged."))])
    if option.negative or not option.parts:
        return _UNRELATED
    if same(lambda part: (part.form, part.place)):
        refilled = Verdict(12, "It has the key's outlines, filled differently.")
        return None if _swaps_black_and_white(option, key) else refilled
    if same(_straightened) and not same(lambda part: part.shape):
        return Verdict(12, "It is the key with lines drawn in another style.")
    verdict = Verdict(13, "It is the key, turned or mirrored.")
    if turned := _matches(option, ((each, verdict) for each in key.turnings)):
        return _exact(option, turned)
    if same(lambda part: (part.kind, part.size, part.tall, part.lobes)):
        return Verdict(14, "It has just the key's elements, arranged differently.")
    return _resized(option, key) if same(lambda part: part.kind) else _recounted(option, key)


def _straightened(part: Part) -> Hashable:
    return (part._replace(shape="rule") if part.shape in WAVY else part).look


def _swaps_black_and_white(option: Figure, key: Figure) -> bool:
    """Such a change of fill could be called a negative."""
    fills = {(part.form, part.place): part.fill for part in key.parts}
    changes = {(fills[part.form, part.place], part.fill) for part in option.parts}
    return changes == {("black", "white"), ("white", "black")}


def _resized(option: Figure, key: Figure) -> Verdict | None:
    """For an option that has the key's shapes and fills, in the same numbers."""

    def poses(figure: Figure, lobes: bool = True) -> Counter[Hashable]:
        plain = (part._replace(size=1, tall=1, lobes=part.lobes if lobes else 5) for part in figure.parts)
        return Counter(part.look for part in plain)

    if poses(option) == poses(key):
        return Verdict(15, "It differs from the key only in size or proportions.")
    sizes = [sorted(part.bulk for part in each.parts) for each in (option, key)]
    if poses(option, lobes=False) == poses(key, lobes=False) and sizes[0] == sizes[1]:
        shape = next(part.shape for part in key.parts if part.shape in LOBED)
        return Verdict(16, f"It differs from the key only in how many points its {shape} has.")
    return None


def _recounted(option: Figure, key: Figure) -> Verdict | None:
    """For an option whose shapes and fills are not the key's, or not in the same numbers."""
    mine, keys = _by_kind(option), _by_kind(key)
    shared = mine.keys() & keys.keys()
    if not shared or not all(_differ_in_number_alone(mine[kind], keys[kind]) for kind in shared):
        return _UNRELATED
    missing, added = keys.keys() - shared, mine.keys() - shared
    if not missing and not added:
        return Verdict(16, "It has the key's elements, in different numbers.")
    if (missing and added) or len(added) > 1:
        return _UNRELATED
    rest = figure(*(part for part in key.parts if part.kind in shared))
    if len(missing) == 1 and rest.look == option.look and 2 * len(rest.parts) >= len(key.parts):
        [(shape, _)] = missing
        plural = "" if len(key.parts) - len(rest.parts) == 1 else "es" if shape.endswith(("s", "ch")) else "s"
        return Verdict(17, f"It is the key with a part left out: the {shape}{plural}.")
    return None


def _by_kind(whole: Figure) -> dict[tuple[str, str], list[Part]]:
    return {part.kind: [other for other in whole.parts if other.kind == part.kind] for part in whole.parts}


def _differ_in_number_alone(one: Sequence[Part], other: Sequence[Part]) -> bool:
    """Whether the smaller group lies on part of the larger, with a slight shift at most."""
    fewer, more = sorted((one, other), key=len)
    looks = {part.look for part in more}
    shifts = (part.at - fewer[0].at for part in more)
    return any(all(part.moved(by).look in looks for part in fewer) for by in shifts if abs(by) <= _SLIGHT_SHIFT)
