"""What every model has in common: its switches, its configurations, its answers and its account of them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from PIL.Image import Image

from core.booklet import Item
from core.errors import UserError
from core.images import digest
from core.tables import decimal_number

Setting = tuple[str, ...]
"""The switches that are on, in the order in which the model lists them. One with a strength reads `salience=1.5`."""

Configuration = Mapping[int, Setting]
"""A setting for each size of matrix that the booklet has."""

Plan = Mapping[int, Sequence[Setting]]
"""The settings to try on each size of matrix."""

MOST_STRENGTH = 10


@dataclass(frozen=True)
class Switch:
    """A mechanism that ablation can take away."""

    name: str
    label: str
    sizes: tuple[int, ...] = (2, 3)
    is_direction: bool = False
    """A model needs at least one direction in which to read the matrix."""
    strength_help: str = ""
    """For a switch that is off unless it is given a strength above 0: what the strength means."""
    is_random: bool = False
    """Its draws differ between settings, so they would blur what another switch adds."""

    @property
    def has_strength(self) -> bool:
        return bool(self.strength_help)

    def entry(self, on: Iterable[str]) -> str | None:
        """How this switch appears among those that are on, if it does."""
        return next((entry for entry in on if self.name in entry and entry.partition("=")[0] == self.name), None)

    def strength(self, on: Iterable[str]) -> float:
        """0 if it is off, and 1 if it is on with no strength given."""
        if (entry := self.entry(on)) is None:
            return 0
        strength = decimal_number(entry.partition("=")[2]) if "=" in entry else 1
        if strength is None or not 0 <= strength <= MOST_STRENGTH:
            raise UserError(f"The strength of {self.name} must be a number from 0 to {MOST_STRENGTH}.")
        return strength

    def at(self, strength: float) -> Setting:
        if not strength:
            return ()
        return (f"{self.name}={strength:g}" if self.has_strength else self.name,)


@dataclass(frozen=True)
class Grid:
    label: str
    group: str
    """What reports call its configurations. Each grid is a population of its own."""
    plan: Plan


@dataclass(frozen=True)
class Answer:
    choice: int
    """Counted from 1."""
    similarities: tuple[float, ...]
    """Each option's standing, from 0 to 1."""
    confidence: float | None = None
    """The chance that the choice is right, from a model that reckons one."""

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
    """The leading rule, then the runners-up."""
    answer: Answer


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
    is_yoked: bool = False
    """Whether a configuration has the same switches on both sizes of matrix, and not every pairing of settings."""

    @property
    def sized_grids(self) -> list[tuple[str, Grid, int]]:
        return [(name, grid, len(self.configurations(grid.plan))) for name, grid in self.grids.items()]

    def switched_on(self, on: Collection[str] | None = None) -> Setting:
        """These switches, checked and in order, or all that need no strength."""
        if on is None:
            return tuple(switch.name for switch in self.switches if not switch.has_strength)
        known = {switch.entry(on) if switch.has_strength else switch.name for switch in self.switches}
        if unknown := set(on) - known:
            raise UserError(f"{self.label} has no mechanism called “{min(unknown)}”.")
        return tuple(entry for switch in self.switches for entry in switch.at(switch.strength(on)))

    def setting(self, size: int, on: Collection[str] | None = None) -> Setting:
        """Those of these switches that apply to a size of matrix."""
        on = self.switched_on(on)
        offered = [switch for switch in self.switches if size in switch.sizes]
        if not any(switch.is_direction and switch.name in on for switch in offered):
            directions = " or ".join(switch.name for switch in offered if switch.is_direction)
            raise UserError(f"A {size}×{size} item needs a direction to be read in. Choose {directions}.")
        return self._narrowed(size, on)

    def plan(self, sizes: Iterable[int], grid: str | None = None, on: Collection[str] | None = None) -> Plan:
        """A grid, or one configuration. Only the booklet's sizes are varied: another's switches would make copies."""
        return {size: self.grids[grid].plan[size] if grid else [self.setting(size, on)] for size in sorted(set(sizes))}

    def configurations(self, plan: Plan) -> list[Configuration]:
        if not self.is_yoked:
            return [dict(zip(plan, settings, strict=True)) for settings in product(*plan.values())]
        return [{size: self._narrowed(size, setting) for size in plan} for setting in plan[max(plan)]]

    def _narrowed(self, size: int, setting: Setting) -> Setting:
        """A setting without the switches that a size of matrix lacks."""
        lacking = {switch.entry(setting) for switch in self.switches if size not in switch.sizes}
        return tuple(entry for entry in setting if entry not in lacking)

    def group(self, grid: str | None) -> str:
        return self.grids[grid].group if grid else self.label

    def respondent(self, configuration: Configuration) -> str:
        """A name such as `asti 2x2:rows 3x3:rows+columns+rotation`."""
        if self.is_yoked:
            return f"{self.name} {'+'.join(configuration[max(configuration)])}"
        return " ".join([self.name, *(f"{size}x{size}:{'+'.join(on)}" for size, on in configuration.items())])


def choose(similarities: Sequence[float], options: Sequence[Image]) -> Answer:
    """The most similar option. A tie is settled by a hash of the pixels, since position would bias the errors."""
    tied = [at for at, value in enumerate(similarities) if value == max(similarities)]
    best = tied[0] if len(tied) == 1 else min(tied, key=lambda at: digest(options[at]))
    return Answer(best + 1, tuple(similarities))
