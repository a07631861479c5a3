"""Kind II: how each distracter relates to the key. Nothing here is given the matrix."""

from collections.abc import Sequence

import numpy as np
from PIL.Image import Image

from core.codebook import NONE
from solver.coder.compare import ROUGHEST, STRAY, likeness, partial_move, same_amount, stray_share, strays, whole_turn
from solver.coder.figure import Figure
from solver.coder.finding import BY_ELIMINATION, EXACT, LIKELY, MEASURED, Finding
from solver.coder.parts import Grid, Kinship, only, pairs
from solver.coder.seeing import see
from solver.vision.ink import Ink, similarity, subtract

_LEAST_LEFT = 0.15
"""With less of its outline than this, an option is no longer the key with a part left out."""


def code_against_key(options: Sequence[Image], key: int) -> dict[int, Finding]:
    """By the distracter's number. The options stand in for the cells while they are prepared."""
    figures = dict(enumerate(see(options, options)[0], 1))
    return {number: _code(option, figures[key]) for number, option in figures.items() if number != key}


def _code(option: Figure, key: Figure) -> Finding:
    """Lowest number first."""
    found = _negative(option, key)
    if not (found or option.is_blank or key.is_blank or option.is_on_black != key.is_on_black):
        if key.is_on_black:
            option, key = option.negative, key.negative
        checks = (_refilled, _turned, _by_parts, _partly_moved, _incomplete)
        found = next(filter(None, (check(option, key) for check in checks)), None)
    words = f"No single change makes it from the key: similarity {similarity(option.ink, key.ink):.2f}."
    return found or Finding(NONE, BY_ELIMINATION, words)


def _negative(option: Figure, key: Figure) -> Finding | None:
    alike = likeness(option, key.negative)
    if alike.flaw > ROUGHEST:
        return None
    words = f"The key, inverted: similarity {alike.similarity:.2f}."
    return Finding(11, EXACT - alike.flaw, words, (("The key, inverted", key.negative.ink),))


def _difference(option: Figure, key: Figure) -> tuple[tuple[str, Ink], ...]:
    return (("Where they differ", subtract(option.ink, key.ink) | subtract(key.ink, option.ink)),)


def _refilled(option: Figure, key: Figure) -> Finding | None:
    if max(len(strays(option, key)), len(strays(key, option))) > 3:
        return None
    alike = likeness(option, key)
    if alike.similarity > 0.98:
        return Finding(NONE, BY_ELIMINATION, f"It looks the same as the key: similarity {alike.similarity:.2f}.")
    if alike.flaw < 0.04 and same_amount(option, key):
        return None
    return Finding(
        12, MEASURED, "It has the key's outlines, with another fill or style of line.", _difference(option, key)
    )


def _turned(option: Figure, key: Figure) -> Finding | None:
    if not (move := whole_turn(key, option)):
        return None
    turned = move(key.ink)
    alike = similarity(turned, option.ink)
    return Finding(
        13, min(0.15 + alike, 0.95), f"The key, {move}: similarity {alike:.2f}.", ((f"The key, {move}", turned),)
    )


def _by_parts(option: Figure, key: Figure) -> Finding | None:
    if not option.parts or not key.parts:
        return None
    kin = Kinship.of(option.parts, key.parts)
    count, wanted = kin.shape.shape
    same, resized = kin.size & kin.fill, kin.pose & kin.fill
    if count == wanted:
        if pairs(same & kin.pose & kin.place) == count:
            return None
        if pairs(kin.size & kin.pose & kin.place) == count and option.components == key.components:
            return Finding(12, LIKELY, "It has the key's parts, filled differently.", _difference(option, key))
        if pairs(same) == count:
            return Finding(
                14, LIKELY, "It has the key's parts, placed or turned differently.", _difference(option, key)
            )
        if pairs(resized) == count:
            changed = [part for part, row in zip(option.parts, same, strict=True) if not row.any()]
            words = f"It has the key's parts, with {len(changed) or count} of {count} in another size."
            return Finding(15, MEASURED, words, (("Resized", only(option.ink, changed or option.parts)),))
    # Nested elements differ in size, and those round a centre in angle, but they still repeat one shape.
    if count != wanted and _all_related(resized | same) and pairs(same & kin.pose) == min(count, wanted):
        return Finding(
            16, LIKELY, f"It has {count} of the key's elements, where the key has {wanted}.", _difference(option, key)
        )
    return None


def _all_related(related: Grid) -> bool:
    return bool(related.any(axis=0).all() and related.any(axis=1).all())


def _partly_moved(option: Figure, key: Figure) -> Finding | None:
    if not option.parts or not key.parts:
        return None
    kin = Kinship.of(option.parts, key.parts)
    # Some move will lay any small shape on any other, but none changes a shape.
    if any(part.is_single and not row.any() for part, row in zip(option.parts, kin.shape, strict=True)):
        return None
    if same_amount(option, key) and (move := partial_move(key, option, resizing=False)):
        return Finding(14, LIKELY, f"The key, with a part {move}.", _difference(option, key))
    if _all_related(kin.fill) and (move := partial_move(key, option, resizing=True)):
        return Finding(15, LIKELY, f"The key, or a part of it, {move}.", _difference(option, key))
    return None


def _incomplete(option: Figure, key: Figure) -> Finding | None:
    missing = stray_share(key, option)
    added = float(np.sum(subtract(option.ink, key.most))) / option.amount.sum()
    if stray_share(option, key) > STRAY or added > STRAY or not 0 < missing <= 1 - _LEAST_LEFT:
        return None
    words = f"It lies within the key, and lacks {missing:.0%} of its outline."
    return Finding(17, MEASURED, words, (("What it lacks", subtract(key.ink, option.most)),))
