"""The model coder: a criterion for each option, with its evidence. No Django."""

from core.booklet import Item
from core.codebook import Kind
from solver.coder.against_key import code_against_key
from solver.coder.against_matrix import code_against_matrix
from solver.coder.finding import Finding

VERSION = 1
"""Raised by any change that could alter a suggestion."""


def code_item(item: Item) -> dict[tuple[int, Kind], Finding]:
    """By option and kind. Each pass is handed only what a rater would see in it. A key has no Kind II code."""
    first = enumerate(code_against_matrix(item.cells, item.options), 1)
    second = code_against_key(item.options, item.key).items() if item.key else ()
    return {(at, Kind.ONE): found for at, found in first} | {(at, Kind.TWO): found for at, found in second}
