"""An analysis together with where its codes came from."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from analysis.respondents import RespondentKind
from analysis.stats.analysis import Analysis

Pictures = dict[tuple[str, int | None], list[str]]
"""Addresses by item and option. The option None is the matrix: one picture, or its cells."""


@dataclass(frozen=True)
class Agreement:
    kind: str
    """`Kind I` or `Kind II`."""
    negotiated: bool
    percent: float
    """From 0 to 1."""
    kappa: float | None
    kappa_name: str
    n: int
    """How many options were compared: all of them in Kind I, and the distracters in Kind II."""


@dataclass(frozen=True)
class Provenance:
    title: str = "Error report"
    unfinished: bool = False
    model_labelled: bool = False
    simulated_raters: bool = False
    raters: int = 0
    agreement: list[Agreement] = field(default_factory=list)
    reworded: list[int] = field(default_factory=list)
    """The criteria whose wording or example the study changed."""
    adjudicated: int = 0
    disclosures: list[str] = field(default_factory=list)
    """Sentences on how the coding was done, such as that the owner saw results before it was final."""
    cautions: list[str] = field(default_factory=list)
    """What the analyst should put right, such as an import that is out of date. No part of the method."""

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Provenance":
        """The reverse of `dataclasses.asdict`."""
        return replace(cls(**saved), agreement=[Agreement(**figures) for figures in saved["agreement"]])


@dataclass(frozen=True)
class Report:
    analysis: Analysis
    provenance: Provenance
    with_key: bool = False
    """Whether the report may show the items, and anything from which their key can be read."""
    pictures: Callable[[], Pictures] = dict

    @property
    def provisional(self) -> bool:
        untyped = self.analysis.coding.untyped(self.analysis.settings.rule)
        return bool(untyped) or self.provenance.unfinished or self.provenance.model_labelled

    @property
    def marks(self) -> list[str]:
        """What every figure and file carries, so that it cannot be mistaken once it is passed on."""
        applies = {
            "provisional": self.provisional,
            "model-labelled codes": self.provenance.model_labelled,
            "simulated raters": self.provenance.simulated_raters,
            "simulated participants": self.analysis.has(RespondentKind.SIMULATED),
        }
        return [mark for mark, holds in applies.items() if holds]
