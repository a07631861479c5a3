"""The codebook applied to symbolic figures, lowest number first.

Where careful raters could fairly disagree there is no verdict, and such a figure is never used as an option.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from core.codebook import NONE
from core.drawing.figures import Figure, Part, parts_of
from core.drawing.shapes import ENDLESS, LOBED

_CLEARLY_LARGER = 1.18
_SLIGHT_SHIFT = 0.4
_BESIDE = ("to the left of the blank", "above the blank", "one up and one left from the blank")
_PLACES = {
    3: ("top left", "top right", "bottom left"),
    8: ("top left", "top middle", "top right", "middle left", "centre", "middle right", "bottom left", "bottom middle"),
}


class Verdict(NamedTuple):
    code: int
    reason: str


def against_matrix(option: Figure, cells: Sequence[Figure]) -> Verdict | None:
    """Kind I."""
    if not option.parts:
        return Verdict(4, f"It is entirely {'black' if option.negative else 'white'}.")
    beside = (2, 1, 0) if len(cells) == 3 else (7, 5, 4)
    copies = [
        (index, Verdict(code, f"It copies the cell {_BESIDE[code - 1]}.")) for code, index in enumerate(beside, 1)
    ]
    places = _PLACES[len(cells)]
    copies += [
        (index, Verdict(8, f"It copies the {place} cell, which does not touch the blank."))
        for index, place in enumerate(places)
    ]
    for index, verdict in copies:
        if option.look == cells[index].look:
            return verdict if option.exact_look == cells[index].exact_look else None
    if verdict_of_difference := _difference(option, cells):
        return None if option.negative else verdict_of_difference
    turned = [
        (each, place)
        for cell, place in zip(cells, places, strict=True)
        for each in cell.turnings
        if each.look == option.look
    ]
    for each, place in turned:
        if each.exact_look == option.exact_look:
            return Verdict(9, f"It is the {place} cell, turned or mirrored.")
    if turned or any(_oddly_large(part, parts_of(cells)) for part in option.parts):
        return None
    if option.negative:
        return Verdict(10, "It is a negative, made from what the cells hold.")
    return Verdict(10, "It changes or mixes what the cells hold, but is no cell copied or turned.")


def _difference(option: Figure, cells: Sequence[Figure]) -> Verdict | None:
    seen = parts_of(cells)
    shapes, fills = {part.shape for part in seen}, {part.fill for part in seen} | {"white"}
    foreign = [f"a shape that the matrix lacks: the {part.shape}" for part in option.parts if part.shape not in shapes]
    foreign += [f"a {part.fill} fill, which the matrix lacks" for part in option.parts if part.fill not in fills]
    if not foreign and len(option.parts) > max(len(cell.parts) for cell in cells):
        return Verdict(5, "It lays parts of the cells together, and has more of them than any one cell.")
    for part in option.parts:
        if part.shape in shapes and part.bulk > _CLEARLY_LARGER * _largest(part, seen):
            return Verdict(6, f"Its {part.shape} goes beyond any in the matrix in size.")
        if part.shape in shapes and part.lobes > max(other.lobes for other in seen if other.shape == part.shape):
            return Verdict(6, f"Its {part.shape} is more complex than any in the matrix.")
    return Verdict(7, f"It has {foreign[0]}.") if foreign else None


def _largest(part: Part, seen: Sequence[Part]) -> float:
    if part.shape in ENDLESS:
        return max(other.bulk for other in seen if other.shape == part.shape)
    return max(other.bulk for other in seen if other.shape not in ENDLESS)


def _oddly_large(part: Part, seen: Sequence[Part]) -> bool:
    """Larger than its shape ever is, at a size of its own: some would call that a maximum, and some would not."""
    return all(part.bulk > other.bulk if other.shape == part.shape else part.bulk != other.bulk for other in seen)


def against_key(option: Figure, key: Figure) -> Verdict | None:
    """Kind II, for a distracter."""

    def same(trait: Callable[[Part], Hashable]) -> bool:
        return Counter(map(trait, option.parts)) == Counter(map(trait, key.parts))

    if option.look == key.look:
        return None
    if option.exact_look == key.inverted().exact_look:
        return Verdict(11, "It is the key with black and white exchanged.")
    if option.negative or not option.parts:
        return _UNRELATED
    if same(lambda part: (part.form, part.place)):
        return (
            None
            if _swaps_black_and_white(option, key)
            else Verdict(12, "It has the key's outlines, filled differently.")
        )
    if turned := [each for each in key.turnings if each.look == option.look]:
        exact = any(each.exact_look == option.exact_look for each in turned)
        return Verdict(13, "It is the key, turned or mirrored.") if exact else None
    if same(lambda part: (part.kind, part.size, part.tall, part.lobes)):
        return Verdict(14, "It has just the key's elements, arranged differently.")
    return _resized(option, key) if same(lambda part: part.kind) else _recounted(option, key)


_UNRELATED = Verdict(NONE, "No single change of fill, turn, layout, size or number makes it from the key.")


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
    fewer, more = sorted((option, key), key=lambda each: len(each.parts))
    few, many = ({part.look: part for part in each.parts} for each in (fewer, more))
    lost = [part for look, part in many.items() if look not in few]
    kinds = {part.kind for part in fewer.parts}
    moved = [part for look, part in few.items() if look not in many]
    if len(few) < len(many) and all(part.kind in kinds for part in lost):
        changed = {part.kind for part in lost}
        if not moved or (len(changed) == 1 and _slides_into(fewer, more, changed.pop())):
            return Verdict(16, f"It repeats the key's elements, but has {'fewer' if fewer is option else 'more'}.")
    if moved:
        return _UNRELATED
    missing = list(dict.fromkeys(part.shape for part in lost if part.kind not in kinds))
    if len({part.kind for part in lost}) > 1:
        return _UNRELATED if fewer is key else None
    return Verdict(17, f"It is the key with a part left out: the {missing[0]}.") if fewer is option else None


def _slides_into(fewer: Figure, more: Figure, kind: tuple[str, str]) -> bool:
    """Whether a slight shift of the repeated elements lays all of one figure on part of the other."""
    looks = {part.look for part in more.parts}
    first = next(part for part in fewer.parts if part.kind == kind)
    return any(
        all((part.moved(shift) if part.kind == kind else part).look in looks for part in fewer.parts)
        for shift in (other.at - first.at for other in more.parts)
        if abs(shift) <= _SLIGHT_SHIFT
    )
