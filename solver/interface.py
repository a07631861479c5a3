"""What every model has in common: its switches, its configurations, its answers and its account of them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

from PIL.Image import Image

from core.booklet import Item
from core.errors import UserError
from core.images import digest

Setting = tuple[str, ...]
"""The switches that are on, in the order in which the model lists them."""

Configuration = Mapping[int, Setting]
"""A setting for each size of matrix that the booklet has."""

Plan = Mapping[int, Sequence[Setting]]
"""The settings to try on each size of matrix. Every combination of them is a configuration."""


@dataclass(frozen=True)
class Switch:
    """A mechanism that ablation can take away."""

    name: str
    label: str
    sizes: tuple[int, ...] = (2, 3)
    is_direction: bool = False
    """A model needs at least one direction in which to read the matrix."""


@dataclass(frozen=True)
class Grid:
    label: str
    group: str
    """What reports call its configurations. Each grid is a population of its own."""
    plan: Plan

    @property
    def size(self) -> int:
        return prod(map(len, self.plan.values()))


@dataclass(frozen=True)
class Answer:
    choice: int
    """Counted from 1."""
    similarities: tuple[float, ...]

    @property
    def tied(self) -> bool:
        return self.similarities.count(max(self.similarities)) > 1


@dataclass(frozen=True)
class Step:
    """A row of captioned pictures, read from left to right."""

    title: str
    pictures: Sequence[tuple[str, Image]]


@dataclass(frozen=True)
class Candidate:
    """A rule that the model weighed, and where it leads."""

    rule: str
    fit: float
    prediction: Image
    answer: Answer


@dataclass(frozen=True)
class Explanation:
    cells: Sequence[Image]
    options: Sequence[Image]
    """Both as the model saw them."""
    evidence: Sequence[Step]
    steps: Sequence[Step]
    candidates: Sequence[Candidate]
    """The winner, then the runners-up."""


@dataclass(frozen=True)
class Model:
    name: str
    label: str
    version: int
    """Raised by any change that could alter an answer, which makes earlier runs stale."""
    switches: tuple[Switch, ...]
    grids: Mapping[str, Grid]
    solve: Callable[[Item, Sequence[Setting]], list[Answer]]
    explain: Callable[[Item, Setting], Explanation]

    def setting(self, size: int, on: Collection[str] | None = None) -> Setting:
        """Those of these switches that apply to a size of matrix, or all that do."""
        if unknown := set(on or ()) - {switch.name for switch in self.switches}:
            raise UserError(f"{self.label} has no mechanism called “{min(unknown)}”.")
        offered = [switch for switch in self.switches if size in switch.sizes]
        chosen = [switch for switch in offered if on is None or switch.name in on]
        if not any(switch.is_direction for switch in chosen):
            directions = " or ".join(switch.name for switch in offered if switch.is_direction)
            raise UserError(f"A {size}×{size} item needs a direction to be read in. Choose {directions}.")
        return tuple(switch.name for switch in chosen)

    def plan(self, sizes: Iterable[int], grid: str | None = None, on: Collection[str] | None = None) -> Plan:
        """A grid, or one configuration. Only the booklet's sizes are varied: another's switches would make copies."""
        return {size: self.grids[grid].plan[size] if grid else [self.setting(size, on)] for size in sorted(set(sizes))}

    def group(self, grid: str | None) -> str:
        return self.grids[grid].group if grid else self.label

    def respondent(self, configuration: Configuration) -> str:
        """A name such as `asti 2x2:rows 3x3:rows+columns+rotation`."""
        return " ".join([self.name, *(f"{size}x{size}:{'+'.join(on)}" for size, on in configuration.items())])


def configurations(plan: Plan) -> list[Configuration]:
    return [dict(zip(plan, settings, strict=True)) for settings in product(*plan.values())]


def choose(similarities: Sequence[float], options: Sequence[Image]) -> Answer:
    """The most similar option. A tie is settled by a hash of the pixels, since position would bias the errors."""
    tied = [at for at, value in enumerate(similarities) if value == max(similarities)]
    best = tied[0] if len(tied) == 1 else min(tied, key=lambda at: digest(options[at]))
    return Answer(best + 1, tuple(similarities))
