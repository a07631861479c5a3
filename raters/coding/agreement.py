"""A study's agreement figures."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from core.codebook import CODES, CRITERIA, NONE, Kind, code_name
from raters.coding.layers import Unit, load_units
from raters.coding.models import Layer
from raters.coding.statistics import (
    Counts,
    Estimate,
    Statistic,
    cohen_kappa,
    estimate,
    fleiss_kappa,
    percent_agreement,
    statistics_for,
)
from raters.studies.models import Membership, Phase, Study

LAYERS = (Layer.INITIAL, Layer.NEGOTIATED)
NAMES = {
    "percent_agreement": "Percent agreement",
    "cohen_kappa": "Cohen’s κ",
    "fleiss_kappa": "Fleiss’ κ",
    "krippendorff_alpha": "Krippendorff’s α",
    "gwet_ac1": "Gwet’s AC1",
}
Category = Callable[[int], Hashable]


def by_criterion(code: int) -> Hashable:
    return code


def by_error_type(code: int) -> Hashable:
    return code if code == NONE else CRITERIA[code].error_type


@dataclass(frozen=True)
class Figure:
    """One statistic, before and after negotiation. Afterwards it measures consensus, not reliability."""

    statistic: str
    raters: str
    """The pair, for Cohen's κ among more than two raters."""
    initial: Estimate
    negotiated: Estimate

    @property
    def name(self) -> str:
        return NAMES[self.statistic] + (f", {self.raters}" if self.raters else "")

    @property
    def is_percent(self) -> bool:
        return self.statistic == percent_agreement.__name__


def ratings(units: Sequence[Unit], raters: Sequence[Membership], layer: Layer) -> list[list[int | None]]:
    ids = [rater.pk for rater in raters]
    return [unit.comparable(ids, layer) for unit in units]


@dataclass(frozen=True)
class Comparison:
    """Some units of one kind, as a set of raters coded them."""

    units: Sequence[Unit]
    raters: Sequence[Membership]
    counts: dict[Layer, Counts]
    category: Category = by_criterion

    @classmethod
    def of(cls, units: Sequence[Unit], raters: Sequence[Membership]) -> "Comparison":
        return cls(units, raters, {layer: Counts.of(ratings(units, raters, layer)) for layer in LAYERS})

    def by(self, category: Category) -> "Comparison":
        """With criteria merged into wider categories."""
        counts = {layer: own.merged(category) for layer, own in self.counts.items()}
        return replace(self, counts=counts, category=category)

    def figure(self, statistic: Statistic, raters: str = "") -> Figure:
        items = [unit.item_number for unit in self.units]
        return Figure(statistic.__name__, raters, *(estimate(statistic, self.counts[layer], items) for layer in LAYERS))

    def headline(self) -> list[Figure]:
        """Percent agreement, and κ: Cohen's for two raters, and Fleiss' for more."""
        return [self.figure(percent_agreement), self.figure(cohen_kappa if len(self.raters) == 2 else fleiss_kappa)]

    def figures(self) -> list[Figure]:
        figures = [self.figure(statistic) for statistic in statistics_for(len(self.raters))]
        if len(self.raters) > 2:
            figures[1:1] = [
                Comparison.of(self.units, pair).by(self.category).figure(cohen_kappa, f"{pair[0]} and {pair[1]}")
                for pair in combinations(self.raters, 2)
            ]
        return figures


def coded_units(units: Sequence[Unit], kind: Kind) -> list[Unit]:
    return [unit for unit in units if unit.kind is kind and unit.positions]


def scopes(units: Sequence[Unit], raters: Sequence[Membership], kind: Kind) -> dict[str, Comparison]:
    """The whole of one kind, by criterion and by error type. Kind I is given with and without the keys."""
    distracters = [unit for unit in units if not unit.is_key]
    sets = {"all options": units, "true distracters": distracters} if kind is Kind.ONE else {"distracters": units}
    compared = {name: Comparison.of(chosen, raters) for name, chosen in sets.items()}
    return {
        f"By {level}, over {name}": comparison.by(category)
        for level, category in (("criterion", by_criterion), ("error type", by_error_type))
        for name, comparison in compared.items()
    }


def breakdowns(units: Sequence[Unit], raters: Sequence[Membership], kind: Kind) -> dict[str, dict[str, Comparison]]:
    whole, by_type = Comparison.of(units, raters), defaultdict(list)

    def against_the_rest(codes: Container[int]) -> Comparison:
        return whole.by(codes.__contains__)

    for code in CODES[kind]:
        by_type[CRITERIA[code].error_type.label if code != NONE else "None"].append(code)
    return {
        "Each set, by criterion": {
            name or "No set": Comparison.of([unit for unit in units if unit.set == name], raters)
            for name in dict.fromkeys(unit.set for unit in units)
        },
        "Each error type against the rest": {name: against_the_rest(codes) for name, codes in by_type.items()},
        "Each criterion against the rest": {code_name(code): against_the_rest([code]) for code in CODES[kind]},
    }


def confusion(units: Sequence[Unit], pair: Sequence[Membership], layer: Layer) -> Counter[tuple[Hashable, ...]]:
    return Counter(map(tuple, ratings(units, pair, layer)))


def headline_agreement(study: Study) -> dict[Kind, list[Figure]]:
    """Percent agreement and κ by criterion, over all options, as a paper reports them. Empty without raters' codes."""
    if study.phase < Phase.NEGOTIATION:
        return {}
    units, raters = load_units(study), list(study.members.raters())
    return {kind: Comparison.of(coded, raters).headline() for kind in Kind if (coded := coded_units(units, kind))}
