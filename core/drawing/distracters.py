"""Making wrong answers for a puzzle, and choosing a realistic mix of them."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from random import Random

from core.codebook import CRITERIA, ErrorType
from core.drawing.figures import BLACK, SHADES, TONES, WHITE, Figure, Part, array, figure, parts_of
from core.drawing.items import Option, Puzzle
from core.drawing.shapes import HANDED, LOBED, PLAIN, POINTED, STROKES, WAVY
from core.drawing.tidiness import are_alike, is_tidy

_TYPE_SHARES = {ErrorType.R: 4, ErrorType.D: 4, ErrorType.WP: 4, ErrorType.IC: 3}
"""Near the make-up that Kunda et al. (2013) found in the Standard Progressive Matrices."""
_RARE = (4, 11)
"""Criteria that catch the eye, and so are used half as often as their fellows."""
_LURES = 2
_UNDISGUISED = 0.25
_TIE = 0.01
"""A key that only ties for most typical still counts as leading."""
_LINEAR = (*STROKES, "band", "petal")
"""Shapes too long and thin for another to take their place."""


class Chooser:
    """Picks the distracters of one item after another, each time from the type and criterion most in arrears."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._used: Counter[int] = Counter()

    def choose(self, puzzle: Puzzle, count: int) -> list[Option]:
        """A few near misses first, and then the rest.

        Options that all vary on the key would give it away as their common ground. So the first near miss becomes a
        decoy, which has variations of its own, and these are preferred while the key is the most typical option.
        """
        pool = self._pool(puzzle, _candidates(puzzle, self._rng))
        lures = {each.look for each in puzzle.lures}
        # A key that was never the most typical would be a clue too.
        tolerated = math.inf if self._rng.random() < _UNDISGUISED else 0
        chosen: list[Option] = []
        while len(chosen) < count:
            tempting = [each for each in pool if each.figure.look in lures] if len(chosen) < _LURES else []
            ranked = [(self._urgency(each, chosen), each) for each in tempting or pool]
            soonest = min(urgency for urgency, _ in ranked)
            due = [each for urgency, each in ranked if urgency == soonest]
            offered = [each.figure for each in chosen]
            option = min(due, key=lambda each: max(_lead(puzzle.key, [*offered, each.figure]), tolerated))
            if not chosen and not option.figure.negative:
                pool += self._pool(puzzle, _variations(option.figure, puzzle, self._rng))
            chosen.append(option)
            self._used[_criterion(option)] += 1
            pool = [other for other in pool if not _clash(other.figure, option.figure)]
        return chosen

    def _pool(self, puzzle: Puzzle, candidates: Iterable[Figure]) -> list[Option]:
        figures = {each.exact_look: each for each in candidates if _is_distinct(each, puzzle)}
        options = [option for option in map(puzzle.option, figures.values()) if option]
        return self._rng.sample(options, len(options))

    def _urgency(self, option: Option, chosen: Sequence[Option]) -> tuple[float, ...]:
        """Lower is sooner. Every item gets a near miss, and none has too much of one thing."""
        criterion = _criterion(option)
        error_type = CRITERIA[criterion].error_type
        fellows = [code for code in map(_criterion, chosen) if CRITERIA[code].error_type is error_type]
        of_type = sum(count for code, count in self._used.items() if CRITERIA[code].error_type is error_type)
        return (
            bool(fellows) or error_type is not ErrorType.IC,
            len(fellows) >= (3 if error_type is ErrorType.R else 2),
            of_type / _TYPE_SHARES[error_type],
            criterion in fellows,
            self._used[criterion] * (2 if criterion in _RARE else 1),
        )


def _criterion(option: Option) -> int:
    """The criterion that decides an option's error type, under the default overlap rule."""
    return option.kind2.code or option.kind1.code


def _lead(key: Figure, distracters: Sequence[Figure]) -> float:
    """How much more the key has in common with the other options than any distracter has (by Jaccard's index)."""
    traits = [each.traits for each in (key, *distracters)]
    typical = [math.fsum(len(one & other) / len(one | other) for other in traits) for one in traits]
    return typical[0] - max(typical[1:]) + _TIE


def _clash(one: Figure, other: Figure) -> bool:
    """Whether two figures may not be offered together. One negative or empty option is enough."""
    return all(each.negative or not each.parts for each in (one, other)) or are_alike(one, other)


def _is_distinct(candidate: Figure, puzzle: Puzzle) -> bool:
    """Plainly not the key, and either a copy of a cell or plainly not one."""
    is_copy = any(candidate.look == cell.look for cell in puzzle.cells)
    return not any(are_alike(candidate, each) for each in (puzzle.key, *(() if is_copy else puzzle.cells)))


def _candidates(puzzle: Puzzle, rng: Random) -> Iterator[Figure]:
    # Cells are altered in the same ways as the key, so that no kind of alteration points to the key.
    for source in (puzzle.key, puzzle.key, *rng.sample(puzzle.cells, 3)):
        yield from _variations(source, puzzle, rng)
    stranger = Part(rng.choice((*HANDED, *POINTED, "flower")), 0.5, rng.choice(("white", *SHADES)))
    yield figure(*array(stranger._replace(size=0.3), 2, 2, 1)) if puzzle.pattern else figure(stranger)
    yield from (rng.choice((WHITE, BLACK)), *puzzle.lures, *puzzle.cells)


def _variations(source: Figure, puzzle: Puzzle, rng: Random) -> Iterator[Figure]:
    yield source.inverted()
    yield source.turned(rng.choice((90, 180, 270)))
    yield source.turned(rng.choice((0, 180)), mirror=True)
    for parts in _alterations(source, puzzle, rng):
        if is_tidy(altered := figure(*parts), source):
            yield altered


def _alterations(source: Figure, puzzle: Puzzle, rng: Random) -> Iterator[Sequence[Part]]:
    """The figure with one kind of its parts changed in each of many ways, and joined with other cells."""
    model = rng.choice(source.parts)
    group = [part for part in source.parts if part.kind == model.kind]
    rest = [part for part in source.parts if part.kind != model.kind]
    yield from (rest, [*rest, *group[:-1]], [*rest, *(part.turned(180) for part in group)])
    for change in _changes(model, parts_of(puzzle.cells), rng):
        yield [*rest, *map(change, group)]
    for other in (*rng.sample(puzzle.cells, 2), source.turned(90)):
        yield [*source.parts, *other.parts]
    if not rest and model.shape not in _LINEAR and model.size < 0.4 and not puzzle.pattern:
        yield [model._replace(size=0.8, at=0).upright()]
    if len(source.parts) == 1:
        pair = zip((model, rng.choice(puzzle.cells).parts[0]), (-0.42 - 0.42j, 0.42 + 0.42j), strict=True)
        yield [part._replace(size=min(part.size, 0.36), at=at) for part, at in pair]


def _changes(model: Part, seen: Sequence[Part], rng: Random) -> Iterator[Callable[[Part], Part]]:
    """Changes of fill, size, complexity and shape that would show clearly in such a part."""
    is_large = model.bulk > 0.28
    if model.shape not in STROKES:
        # A white band would look like two rules.
        fills = SHADES if model.shape == "band" else ("white", *SHADES) if is_large else TONES
        for fill in rng.sample(fills, 2):
            yield partial(Part._replace, fill=fill)
    if model.shape in (*WAVY, "band"):
        yield from (partial(_scaled, by=by) for by in (0.45, 2.4))
    if model.shape in ("rule", *WAVY):
        yield partial(Part._replace, shape=rng.choice(WAVY) if model.shape == "rule" else "rule")
    if model.shape in LOBED and is_large:
        yield partial(Part._replace, lobes=10)
    if model.shape not in _LINEAR:
        yield from (partial(_scaled, by=by) for by in (0.58, 1.45 if is_large else 1.7))
        known = [part.shape for part in seen if part.shape not in _LINEAR]
        for shape in (rng.choice(known), rng.choice((*PLAIN, *POINTED))):
            yield partial(Part._replace, shape=shape)


def _scaled(part: Part, by: float) -> Part:
    return part._replace(size=part.size * by)
