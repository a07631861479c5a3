"""Ways of attending to only some of each picture, so that separate parts can follow separate rules."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from solver.extended.figures import SIDE, Figure, Part
from solver.vision.ink import Ink, shrink, similarity, spread, subtract

_MOST_LAYERS = 4
_SAME_KIND = 0.22
_SAME_COLOUR = 56
_MIDDLE = np.hypot(*(np.indices((SIDE, SIDE)) - (SIDE - 1) / 2)) < SIDE / 4


@dataclass(frozen=True, eq=False)
class View:
    name: str
    figures: Sequence[Figure]
    """The cells, then the options."""
    is_whole: bool = False
    has_figures: bool = True
    """False if it holds only fragments, which have no shape or size worth measuring."""


def find_views(pictures: Sequence[Ink], known: int) -> list[View]:
    """The whole picture, then each view that shows something new of the first `known` pictures, the cells."""
    whole = [Figure(picture) for picture in pictures]
    views = [View("the whole figure", whole, is_whole=True)]
    for selections, has_figures in ((_parts(whole, known), True), (_regions(pictures, known), False)):
        for name, seen in selections:
            is_shown = sum(picture.any() for picture in seen[:known]) >= known / 2
            if is_shown and not any(_repeats(view, seen[:known]) for view in views):
                views.append(View(name, [Figure(picture) for picture in seen], has_figures=has_figures))
    return views


def _repeats(view: View, cells: Sequence[Ink]) -> bool:
    return all(similarity(figure.picture, cell) > 0.75 for figure, cell in zip(view.figures, cells, strict=False))


def _regions(pictures: Sequence[Ink], known: int) -> Iterator[tuple[str, list[Ink]]]:
    """These cut through figures, and so can tell apart some that touch or cross."""
    shared = spread(np.min(pictures[:known], axis=0))
    yield "what the cells do not share", [subtract(picture, shared) for picture in pictures]
    yield "the middle", [picture * _MIDDLE for picture in pictures]
    yield "the surround", [picture * ~_MIDDLE for picture in pictures]


def _parts(figures: list[Figure], known: int) -> Iterator[tuple[str, list[Ink]]]:
    yield "the inner figure", [figure.inside for figure in figures]
    yield from _colours(figures, known)
    if max(figure.count for figure in figures[:known]) > 1:
        yield "the largest parts", [figure.only(figure.leaders) for figure in figures]
        yield "the smaller parts", [figure.only(figure.parts[len(figure.leaders) :]) for figure in figures]
        yield from _kinds(figures, known)
        yield from _sides(figures, known)


def _sides(figures: list[Figure], known: int) -> Iterator[tuple[str, list[Ink]]]:
    """Where every cell has one part on each side, each side may have its own rule."""
    if any(figure.count != 2 for figure in figures[:known]):
        return
    ways: dict[str, Callable[[Part], float]] = {
        "left": lambda part: part.centre.real,
        "right": lambda part: -part.centre.real,
        "upper": lambda part: part.centre.imag,
        "lower": lambda part: -part.centre.imag,
    }
    for side, place in ways.items():
        if all(abs(place(cell.parts[0]) - place(cell.parts[1])) > SIDE / 6 for cell in figures[:known]):
            yield f"the {side} part", [figure.only(sorted(figure.parts, key=place)[:1]) for figure in figures]


def _kinds(figures: list[Figure], known: int) -> Iterator[tuple[str, list[Ink]]]:
    """Parts of one shape, where a cell mixes several."""
    if max(figure.count for figure in figures[:known]) > 16:
        return
    examples: list[Part] = []

    def kind(part: Part) -> int | None:
        distances = [float(np.linalg.norm(part.shape - example.shape)) for example in examples]
        return int(np.argmin(distances)) if distances and min(distances) < _SAME_KIND else None

    for figure in figures[:known]:
        for part in figure.parts:
            if kind(part) is None:
                examples.append(part)
    kinds = [[kind(part) for part in figure.parts] for figure in figures]
    if len(examples) > _MOST_LAYERS or all(len(set(own)) < 2 for own in kinds[:known]):
        return
    for which in range(len(examples)):
        yield (
            f"the parts of shape {which + 1}",
            [
                figure.only([part for part, its in zip(figure.parts, own, strict=True) if its == which])
                for figure, own in zip(figures, kinds, strict=True)
            ],
        )


def _colours(figures: list[Figure], known: int) -> Iterator[tuple[str, list[Ink]]]:
    """A layer for each colour or grey that fills some of the cells."""
    stack = np.array([figure.picture for figure in figures])
    is_flat = (spread(stack) - shrink(stack)).max(axis=1) < _SAME_COLOUR // 2
    samples = np.moveaxis(stack[:known], 1, -1)[(is_flat & [figure.marks for figure in figures])[:known]][::3].astype(
        np.int16
    )
    for number in range(1, _MOST_LAYERS + 1):
        if len(samples) < 8 * known:
            return
        bins = np.ravel_multi_index(tuple(samples.T // 32), (8,) * samples.shape[1])
        colour = samples[bins == np.bincount(bins).argmax()].mean(axis=0).astype(np.int16)
        samples = samples[np.abs(samples - colour).max(axis=1) > _SAME_COLOUR]
        near = np.abs(stack - colour[:, None, None]).max(axis=1) <= min(_SAME_COLOUR, colour.max() // 2)
        # The blurred edge of a darker stroke passes through every paler tone, but is never flat.
        layer = near & spread((near & is_flat).view(np.uint8), 2).view(bool)
        yield f"colour {number}", list(stack * layer[:, None])
