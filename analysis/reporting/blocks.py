"""What a section of the report is made of, and how its numbers are written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from analysis.reporting.figures import Chart
from analysis.stats.classical import mean_and_sd
from analysis.stats.coding import Floats

NO_VALUE = "–"


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Notice:
    text: str


@dataclass(frozen=True)
class Manuscript:
    """Text to paste into a paper, as runs that are italic or not."""

    runs: Sequence[tuple[str, bool]]


@dataclass(frozen=True)
class Picture:
    addresses: Sequence[str]
    """One picture, or the cells of a matrix."""
    description: str


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | Picture]]
    note: str = ""
    labels: int = 1
    """How many columns on the left hold words. The rest hold numbers."""

    @property
    def banded(self) -> bool:
        """Whether the first column repeats, and so reads better as a heading over each run of rows."""
        return self.labels > 1 and len({str(row[0]) for row in self.rows}) < len(self.rows)


@dataclass(frozen=True)
class Figure:
    chart: Chart
    caption: str


Block = Heading | Paragraph | Notice | Manuscript | Picture | Table | Figure


def number(value: float | None, places: int = 2) -> str:
    return NO_VALUE if value is None else f"{value:z,.{places}f}".replace("-", "−")


def count(value: float | None) -> str:
    """Degrees of freedom, or a count, which the split rule can leave at a half."""
    return number(value, 1).removesuffix(".0")


def fraction(value: float | None, places: int = 2) -> str:
    """APA style drops the zero from a number that cannot exceed 1."""
    return re.sub(r"^(−?)0\.", r"\1.", number(value, places))


def percent(value: float | None, places: int = 1) -> str:
    return NO_VALUE if value is None else number(100 * value, places) + "%"


def p_value(p: float | None) -> str:
    if p is not None and not 0.001 <= p <= 0.999:
        return "< .001" if p < 0.001 else "> .999"
    # .0496 must not be shown as .050 beside the word "significant".
    return fraction(p, 4 if p is not None and 0.0495 <= p < 0.05 else 3)


def span(interval: tuple[float, float] | None) -> str:
    return NO_VALUE if interval is None else f"[{fraction(interval[0], 3)}, {fraction(interval[1], 3)}]"


def mean_sd(values: Floats) -> str:
    _, mean, sd = mean_and_sd(values)
    return NO_VALUE if mean is None else f"{number(mean)} ({number(sd)})"


def plural(amount: float, noun: str) -> str:
    return f"{count(amount)} {noun}{'' if amount == 1 else 's'}"
