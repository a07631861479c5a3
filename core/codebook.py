"""The 17 criteria of Kunda, Soulières, Rozga and Goel (2013), in our words."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum


class Kind(IntEnum):
    """Kind I relates an option to the matrix, and Kind II relates it to the key."""

    ONE = 1
    TWO = 2

    @property
    def label(self) -> str:
        return "Kind " + "I" * self


class ErrorType(StrEnum):
    R = "R"
    D = "D"
    WP = "WP"
    IC = "IC"

    @property
    def label(self) -> str:
        return {"R": "Repetition", "D": "Difference", "WP": "Wrong principle", "IC": "Incomplete correlate"}[self]


class OverlapRule(StrEnum):
    """How one error type follows for a distracter that holds both kinds of code."""

    IC_FIRST = "ic-first"
    SPLIT = "split"
    REPETITION_FIRST = "repetition-first"


@dataclass(frozen=True)
class Criterion:
    number: int
    error_type: ErrorType
    name: str
    wording: str

    @property
    def kind(self) -> Kind:
        return Kind.TWO if self.error_type is ErrorType.IC else Kind.ONE


NONE = 0
"""The Kind II code for "no criterion fits". It is a judgement, where Python's `None` means "not coded yet"."""

CRITERIA = {
    number: Criterion(number, ErrorType(error_type), name, wording)
    for number, error_type, name, wording in [
        (1, "R", "Left cell", "A copy of the cell to the left of the blank."),
        (2, "R", "Cell above", "A copy of the cell above the blank."),
        (3, "R", "Diagonal cell", "A copy of the cell one up and one left from the blank."),
        (4, "D", "White or black", "Entirely white or entirely black."),
        (5, "D", "Union", "Cells or their parts laid together, giving more components than any cell has."),
        (6, "D", "Maximum", "One feature taken to its extreme, or made more complex."),
        (7, "D", "Foreign", "Unlike the matrix and the other options, or has something the matrix lacks."),
        (8, "WP", "Far cell", "A copy of a cell that does not touch the blank."),
        (9, "WP", "Turned cell", "A cell, turned or mirrored."),
        (10, "WP", "Other change", "Any other change or mix of cells or their parts, negatives included."),
        (11, "IC", "Negative", "The key with its colours inverted."),
        (12, "IC", "Fill", "The key, differing only in fill, texture or style."),
        (13, "IC", "Turned", "The key, turned or mirrored."),
        (14, "IC", "Layout", "The key, differing only in how its elements are arranged."),
        (15, "IC", "Size", "The key, differing only in width, height or both, as a whole or in a part."),
        (
            16,
            "IC",
            "Number",
            "The key, differing only in how many elements it has (they may shift a little).",
        ),
        (17, "IC", "Incomplete", "The key with a part left out."),
    ]
}

CODES = {Kind.ONE: tuple(range(1, 11)), Kind.TWO: (*range(11, 18), NONE)}
"""What a rater may give in each pass."""


def code_text(code: int | None) -> str:
    """A code as tables spell it."""
    return "uncoded" if code is None else "none" if code == NONE else str(code)


def code_name(code: int | None) -> str:
    """A code as pages show it."""
    return "Not coded" if code is None else "None" if code == NONE else f"{code} {CRITERIA[code].name}"


def type_shares(kind1: int | None, kind2: int | None, rule: OverlapRule) -> dict[ErrorType, float]:
    """The error types that choosing a distracter counts toward. Empty while the rule lacks a code it needs."""
    first = None if kind1 is None else CRITERIA[kind1].error_type
    if rule is OverlapRule.REPETITION_FIRST and first is ErrorType.R:
        return {first: 1.0}
    if kind2 is None:
        return {}
    if kind2 != NONE and rule is OverlapRule.IC_FIRST:
        return {ErrorType.IC: 1.0}
    if first is None:
        return {}
    if kind2 == NONE:
        return {first: 1.0}
    return {first: 0.5, ErrorType.IC: 0.5} if rule is OverlapRule.SPLIT else {ErrorType.IC: 1.0}
