"""What every model has in common: its switches, its configurations, its answers and its account of them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from PIL.Image import Image

from core.booklet import Item
from core.errors import UserError
from core.images import digest

Setting = tuple[str, ...]
"""The switches that are on, in the order in which the model lists them."""

Configuration = Mapping[int, Setting]
"""A setting for each size of matrix that the booklet has."""


@dataclass(frozen=True)
class Switch:
    """A mechanism that ablation can take away."""

    name: str
    label: str
    sizes: tuple[int, ...] = (2, 3)
    is_direction: bool = False
    """A model needs at least one direction in which to read the matrix."""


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
    grids: Mapping[str, Mapping[int, Sequence[Setting]]]
    solve: Callable[[Item, Sequence[Setting]], list[Answer]]
    explain: Callable[[Item, Setting], Explanation]

    def grid(self, name: str, sizes: Iterable[int]) -> list[Configuration]:
        """Only the sizes that a booklet has are varied: the other size's switches would make copies."""
        present = sorted(set(sizes))
        settings = product(*(self.grids[name][size] for size in present))
        return [dict(zip(present, chosen, strict=True)) for chosen in settings]

    def configuration(self, sizes: Iterable[int], on: Collection[str] | None = None) -> Configuration:
        """The configuration with these switches on, or with all of them."""
        if unknown := set(on or ()) - {switch.name for switch in self.switches}:
            raise UserError(f"{self.label} has no mechanism called “{min(unknown)}”.")
        configuration = {}
        for size in sorted(set(sizes)):
            offered = [switch for switch in self.switches if size in switch.sizes]
            chosen = [switch for switch in offered if on is None or switch.name in on]
            if not any(switch.is_direction for switch in chosen):
                directions = " or ".join(switch.name for switch in offered if switch.is_direction)
                raise UserError(f"The {size}×{size} items need a direction to be read in. Choose {directions}.")
            configuration[size] = tuple(switch.name for switch in chosen)
        return configuration

    def respondent(self, configuration: Configuration) -> str:
        """A name such as `asti 2x2:rows 3x3:rows+columns+rotation`."""
        return " ".join([self.name, *(f"{size}x{size}:{'+'.join(on)}" for size, on in configuration.items())])


def choose(similarities: Sequence[float], options: Sequence[Image]) -> Answer:
    """The most similar option. A tie is settled by a hash of the pixels, since position would bias the errors."""
    tied = [at for at, value in enumerate(similarities) if value == max(similarities)]
    best = tied[0] if len(tied) == 1 else min(tied, key=lambda at: digest(options[at]))
    return Answer(best + 1, tuple(similarities))
