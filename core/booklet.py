"""A matrix item as pictures."""

from dataclasses import dataclass

from PIL.Image import Image

from core.tables import whole_number

MIN_OPTIONS, MAX_OPTIONS = 2, 12
MAX_ITEMS = 2000
CELL_NAMES = "ABCDEFGH"
OPTION_LETTERS = "abcdefghijkl"
CELL_SIDE, MATRIX_SIDE = 600, 1800
"""Larger pictures are shrunk to these many pixels as they are read."""


@dataclass(frozen=True)
class Item:
    name: str
    set: str
    key: int | None
    """The right option, counted from 1."""
    cells: tuple[Image, ...]
    """Three or eight, row by row. For a continuous pattern, the three patches beside the blank."""
    options: tuple[Image, ...]
    matrix: Image | None = None
    """The whole matrix, where the booklet has it as one picture. People see this, and models see the cells."""

    @property
    def size(self) -> int:
        return 2 if len(self.cells) == 3 else 3


def option_number(text: str) -> int | None:
    """Read `3`, `3.0`, `c` or `C` as option 3."""
    if len(text) == 1 and text.lower() in OPTION_LETTERS:
        return OPTION_LETTERS.index(text.lower()) + 1
    number = whole_number(text)
    return number if number and number <= MAX_OPTIONS else None


def set_of(name: str) -> str:
    """The set that a name such as `B07` implies, or nothing."""
    letter, number = name[:1], name[1:].lstrip("-_ ")
    return letter.upper() if letter.isalpha() and number.isdigit() else ""
