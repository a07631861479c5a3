"""Kind I: how each option relates to the cells. Nothing here is given the key."""

from collections.abc import Sequence

import numpy as np
from PIL.Image import Image

from core.booklet import CELL_NAMES
from solver.coder.compare import NEAR, ROUGHEST, STRAY, Likeness, likeness, whole_turn
from solver.coder.figure import MARK, SIDE, Figure
from solver.coder.finding import BY_ELIMINATION, EXACT, LIKELY, MEASURED, Finding
from solver.coder.parts import Kinship, Part, only
from solver.coder.seeing import see
from solver.vision.ink import Ink, similarity

_BESIDE = ("the cell to the left", "the cell above", "the diagonal cell")
_FAR = {"A": "top left", "B": "top middle", "C": "top right", "D": "middle left", "G": "bottom left"}
_CLEAN = 0.06
"""The flaw that a copy may have in clean pictures."""
_NEAR_TIE = 0.06
_LARGER_THAN_ALL, _LARGER_THAN_ITS_LIKE = 1.18, 1.6


def code_against_matrix(cells: Sequence[Image], options: Sequence[Image]) -> list[Finding]:
    known, figures = see(cells, options)
    matrix = _Matrix(known)
    table = [[likeness(option, cell) for cell in matrix.cells] for option in figures]
    # Most items repeat some cell, so the closest pair shows how roughly this one was printed.
    closest = min(each.flaw for row in table for each in row)
    tolerance = min(_CLEAN + 1.5 * closest, ROUGHEST) if closest < ROUGHEST else _CLEAN
    return [matrix.code(option, row, tolerance) for option, row in zip(figures, table, strict=True)]


class _Matrix:
    def __init__(self, cells: Sequence[Figure]) -> None:
        beside = dict(zip("CBA" if len(cells) == 3 else "HFE", _BESIDE, strict=True))
        names = beside | {name: f"the {place} cell" for name, place in _FAR.items() if len(cells) > 3}
        self.cells = [cells[CELL_NAMES.index(name)] for name in names]
        """Those of criteria 1, 2 and 3, then the far ones."""
        self.names = list(names.values())

    def code(self, option: Figure, likenesses: Sequence[Likeness], tolerance: float) -> Finding:
        """Lowest number first. A copy, turned or not, has nothing new in it, so 8 and 9 can precede 5 to 7."""
        copy = self._copy(likenesses, tolerance)
        if copy and copy.criterion <= 3:
            return copy
        if option.is_blank or (option.is_on_black and option.negative.is_blank):
            return Finding(4, EXACT, f"It is entirely {'white' if option.is_blank else 'black'}.")
        return copy or self._turned(option) or self._negative(option) or self._difference(option) or self._other(option)

    def _shown(self, at: int) -> tuple[str, Ink]:
        return self.names[at].capitalize(), self.cells[at].ink

    def _copy(self, likenesses: Sequence[Likeness], tolerance: float) -> Finding | None:
        copies = {at: each for at, each in enumerate(likenesses) if each.flaw <= tolerance}
        if not copies:
            return None
        best = max(each.similarity for each in copies.values())
        at = next(at for at, each in copies.items() if each.similarity >= best - _NEAR_TIE)
        words = f"{self.names[at].capitalize()}, copied: similarity {copies[at].similarity:.2f}."
        return Finding(
            at + 1 if at < 3 else 8, EXACT - copies[at].flaw - max(0.8 - best, 0) / 2, words, (self._shown(at),)
        )

    def _turned(self, option: Figure) -> Finding | None:
        for at, cell in enumerate(self.cells):
            if move := whole_turn(cell, option):
                turned = move(cell.ink)
                alike = similarity(turned, option.ink)
                words = f"{self.names[at].capitalize()}, {move}: similarity {alike:.2f}."
                return Finding(9, min(0.15 + alike, 0.95), words, (self._shown(at), (str(move).capitalize(), turned)))
        return None

    def _negative(self, option: Figure) -> Finding | None:
        if not option.is_on_black or any(cell.is_on_black for cell in self.cells):
            return None
        at = self._nearest(option.negative)
        words = f"It is a negative. Inverted, it is nearest to {self.names[at]}."
        return Finding(10, MEASURED, words, (("Inverted", option.negative.ink), self._shown(at)))

    def _difference(self, option: Figure) -> Finding | None:
        known = [part for cell in self.cells for part in cell.parts]
        if not option.parts:
            return None
        if not known:
            return Finding(7, MEASURED, "It has a figure, and the cells have none.")
        kin = Kinship.of(option.parts, known)
        new_shapes = [
            part
            for part, row in zip(option.parts, kin.shape, strict=True)
            if not row.any() and not self._traces(option, part)
        ]
        filled = [not np.isnan(part.fill[0]) for part in known]
        new_fills = [
            part
            for part, row in zip(option.parts, kin.fill, strict=True)
            if part.fill[:-1].max() > MARK and not row[filled].any()
        ]
        fullest = max(range(len(self.cells)), key=lambda at: self.cells[at].components)
        count, most = option.components, self.cells[fullest].components
        if count > most and not new_shapes and not new_fills:
            words = f"It has {count} components, from what the cells hold. No cell has more than {most}."
            return Finding(5, LIKELY, words, (self._shown(fullest),))
        largest = max(part.size for part in known)
        for part, row in zip(option.parts, kin.shape, strict=True):
            like = max((other.size for other, related in zip(known, row, strict=True) if related), default=0)
            if like and (part.size > _LARGER_THAN_ALL * largest or part.size > _LARGER_THAN_ITS_LIKE * like):
                words = f"One part is {part.size / like:.1f} times as large as any of its shape in the cells."
                return Finding(6, LIKELY, words, (("The large part", only(option.ink, [part])),))
        if foreign := new_shapes or new_fills:
            what = "shape" if new_shapes else "fill"
            return Finding(
                7, LIKELY, f"It has a {what} that no cell has.", ((f"The new {what}", only(option.ink, foreign)),)
            )
        return None

    def _traces(self, option: Figure, part: Part) -> bool:
        """Whether a part follows lines that the cells have in the same place, as a union or a fragment of them does."""
        own = np.zeros((SIDE, SIDE), dtype=np.bool_)
        own[part.box] = part.marks
        points = option.outline[own[option.outline.imag.astype(int), option.outline.real.astype(int)]]
        if not len(points):
            return True
        traced = np.array([cell.distance(points) <= NEAR for cell in self.cells])
        return bool((traced[:, None] | traced).mean(axis=2).max() >= 1 - STRAY)

    def _other(self, option: Figure) -> Finding:
        at = self._nearest(option)
        words = f"No cell, copied or turned, and nothing new. It is nearest to {self.names[at]}"
        return Finding(
            10,
            BY_ELIMINATION,
            f"{words}: similarity {similarity(option.ink, self.cells[at].ink):.2f}.",
            (self._shown(at),),
        )

    def _nearest(self, option: Figure) -> int:
        return int(np.argmax([similarity(option.ink, cell.ink) for cell in self.cells]))
