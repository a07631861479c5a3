"""What the text in a response cell means."""

import re
from collections.abc import Sequence
from itertools import groupby
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from analysis.reading.decisions import Decision, Decisions, Unanswered
from analysis.reading.grid import ABSENT, Grid, Numbering, Sittings
from analysis.respondents import NO_CHOICE, NOT_ADMINISTERED, OMITTED, Choices, ItemKey
from core.booklet import OPTION_LETTERS
from core.errors import UserError
from core.names import fold, listing
from core.tables import MISSING, truth, whole_number

BLANK, CORRECT, FIRST = "blank", "correct", "first-option"
MEANINGS = {
    "omitted": "Omitted",
    "not-reached": "Not reached: testing had stopped",
    "not-administered": "Not administered, by design",
    CORRECT: "The right answer",
}
_WORDS = {fold(meaning): meaning for meaning in MEANINGS} | dict.fromkeys(["skip", "skipped", "none"], "omitted")
_MARKS = {"correct", "incorrect", "right", "wrong"}
_RESPONSES = {meaning: response for response, meaning in NO_CHOICE.items()}
_MOST_QUESTIONS = 40
_PICTURE = re.compile(r"(.*)\.(?:png|jpe?g|gif|bmp|svg|webp|tiff?)")
_WORDED = re.compile(r"(?:option|opt|choice|answer|ans|response|resp|alt|num|button|piece)[ _.:-]*(\d+|[a-l])")


def token(text: str) -> str:
    """Reduce the spellings of one response to one: `3.0`, `['3']`, `Option 3` and `A1_3.png` all give `3`."""
    bare = normalize("NFKC", text).casefold().strip("[]()'\" ")
    if not bare:
        return BLANK
    if picture := _PICTURE.fullmatch(bare):
        last = fold(picture[1]).rpartition(" ")[2]
        bare = last if last.isdigit() or len(last) == 1 else bare
    elif worded := _WORDED.fullmatch(bare):
        bare = worded[1]
    number = whole_number(bare)
    return bare if number is None else str(number)


def is_missing(spelling: str) -> bool:
    return spelling == BLANK or spelling in MISSING or _WORDS.get(fold(spelling), CORRECT) != CORRECT


def looks_like_choice(text: str) -> bool:
    return _position(token(text)) in range(len(OPTION_LETTERS) + 1)


def _position(spelling: str) -> int | None:
    if len(spelling) == 1 and spelling in OPTION_LETTERS:
        return OPTION_LETTERS.index(spelling) + 1
    return whole_number(spelling)


def read_choices(
    parts: Sequence[Sittings], tokens: Numbering, items: Sequence[ItemKey], decisions: Decisions
) -> Choices:
    """Give every cell its meaning, asking about any value that names no option."""
    blocks = []
    # `solve` counts options from 1, whatever the files beside its output do.
    for from_solve, alike in groupby(parts, key=lambda part: part.from_solve):
        reader = _Reader(Grid(list(alike), tokens), items, decisions)
        reader.refuse_marks()
        blocks.append(reader.choices(1 if from_solve else reader.first_number()))
    if decisions.open:
        raise Unanswered
    return np.concatenate(blocks)


class _Reader:
    def __init__(self, grid: Grid, items: Sequence[ItemKey], decisions: Decisions) -> None:
        self.grid, self.items, self.decisions = grid, items, decisions
        self.options = np.array([item.options for item in items])
        self.keys = np.array([item.key for item in items])
        self.used: dict[str, NDArray[np.intp]] = {}
        """For each token, how often each item got it."""
        for at, column in enumerate(grid.cells.T):
            for code, count in zip(*np.unique(column[column != ABSENT], return_counts=True), strict=True):
                self.used.setdefault(grid.tokens[code], np.zeros(len(items), dtype=np.intp))[at] = count
        self.given = [spelling for spelling in self.used if not is_missing(spelling)]

    def refuse_marks(self) -> None:
        marks = [spelling for spelling in self.given if spelling in _MARKS or truth(spelling) is not None]
        others = [spelling for spelling in self.given if spelling not in marks and looks_like_choice(spelling)]
        if len(marks) > 1 and not others and self.options.max() > 2:
            raise UserError(
                f"{self.grid.files} holds only {listing(sorted(marks))}, so it has been scored already. "
                "Error types need the option that each person chose. Use the file with the raw choices."
            )

    def choices(self, start: int) -> Choices:
        strays = self._minority_notation()
        # A column for each token, and a last one for ABSENT (-1), which the caller fills in.
        lookup = np.full((len(self.items), len(self.grid.tokens) + 1), NOT_ADMINISTERED, dtype=np.uint8)
        for code, spelling in enumerate(self.grid.tokens):
            if spelling in self.used and len(self.decisions.open) < _MOST_QUESTIONS:
                lookup[:, code] = self._meaning(spelling, start, stray=spelling in strays)
        return np.stack([row[column] for row, column in zip(lookup, self.grid.cells.T, strict=True)], axis=1)

    def first_number(self) -> int:
        if "0" in self.used:
            return 0 if self.decisions.decide(self._about_zero()) == FIRST else 1
        if not any(spelling.isdigit() for spelling in self.given):
            return 1
        choices = {"1": "1", "0": "0"}
        return int(self.decisions.require(Decision(FIRST, "The first option is numbered", choices, "1")))

    def _about_zero(self) -> Decision:
        place = self._place("0", self.used["0"] > 0)
        problem = f"{place} is 0. Options may be counted from 0, or 0 may stand for no answer."
        from_zero, from_one = self._accuracy(0), self._accuracy(1)
        evidence = f"Counted from 0, {from_zero:.0%} of choices are right; from 1, {from_one:.0%}."
        if any(self.used[str(last)][self.options == last].any() for last in self.options if str(last) in self.used):
            evidence += " The last option's number is used too, so the count is not from 0."
        elif max(from_zero, from_one) < 1 / self.options.mean():
            evidence += " Neither beats guessing, so another value may stand for the right answer."
        choices = {FIRST: "The first option: options are counted from 0", **MEANINGS}
        return Decision("value:0", "The value 0 means", choices, None, problem, evidence)

    def _accuracy(self, start: int) -> float:
        numbered = {int(spelling): used for spelling, used in self.used.items() if whole_number(spelling) is not None}
        hits = sum(used[self.keys == number + 1 - start].sum() for number, used in numbered.items())
        return float(hits / sum(used.sum() for used in numbered.values()))

    def _minority_notation(self) -> set[str]:
        """Letters among one file's numbers, or the reverse. `a.png` beside `1.png` is not the first option."""
        strays: set[str] = set()
        numbers = {code for code, spelling in enumerate(self.grid.tokens) if spelling.isdigit() and spelling != "0"}
        letters = {code for code, spelling in enumerate(self.grid.tokens) if spelling.isalpha() and _position(spelling)}
        for cells in self.grid.by_file() if letters and numbers else ():
            present = set(np.unique(cells).tolist())
            strays.update(self.grid.tokens[code] for code in min(letters & present, numbers & present, key=len))
        return strays

    def _meaning(self, spelling: str, start: int, *, stray: bool) -> NDArray[np.intp] | int:
        """The response that a token stands for, on each item."""
        used = self.used[spelling] > 0
        if spelling == "0":
            meaning = self.decisions.decide(self._about_zero())
            return self._response("1" if meaning == FIRST else meaning, used)
        key, label = f"value:{spelling}", "A blank means" if spelling == BLANK else f"The value {spelling} means"
        if is_missing(spelling) or spelling == CORRECT:
            proposal = _WORDS.get(fold(spelling), "omitted")
            return self._response(self.decisions.decide(Decision(key, label, MEANINGS, proposal)), used)
        option = (_position(spelling) or 0) + (1 - start if whole_number(spelling) else 0)
        fits = (option >= 1) & (option <= self.options) & (not stray)
        misfits = used & ~fits
        if not misfits.any() and key not in self.decisions.answers:
            return option
        count = self.options[(misfits if misfits.any() else used).argmax()]
        problem = f"{self._place(spelling, misfits if misfits.any() else used)} is “{spelling}”, "
        problem += "unlike the other choices." if stray else f"which is not one of its {count} options."
        evidence = f"Cells with this value: {self.used[spelling][misfits].sum():,}."
        choices = MEANINGS | {str(number): f"Option {number}" for number in range(1, self.options[used].min() + 1)}
        if misfits.any() and (used & fits).any():
            label = f"On items with no such option, the value {spelling} means"
        meaning = self.decisions.decide(Decision(key, label, choices, None, problem, evidence))
        response = self._response(meaning, misfits if misfits.any() else used)
        # A 7 on an item with six options is a slip. It stays option 7 on the items that have eight.
        return np.where(fits & misfits.any(), option, response)

    def _response(self, meaning: str | None, among: NDArray[np.bool_]) -> NDArray[np.intp] | int:
        if meaning is None:
            return OMITTED
        if meaning == CORRECT:
            self.decisions.keyed.update(self.items[at].name for at in np.flatnonzero(among).tolist())
            return self.keys
        return _RESPONSES[meaning] if meaning in _RESPONSES else int(meaning)

    def _place(self, spelling: str, among: NDArray[np.bool_]) -> str:
        item = int(among.argmax())
        row = int((self.grid.cells[:, item] == self.grid.tokens.index(spelling)).argmax())
        return f"{self.grid.place(row, item)}: the choice on item {self.items[item].name}"
