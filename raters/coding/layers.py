"""Every layer of a study's codes, read together. Callers check `sees_codes` before they show any."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import multimode
from typing import NamedTuple

from django.db.models import QuerySet

from core.codebook import NONE, ErrorType, Kind
from core.codes import OptionCodes
from raters.booklets.selectors import options_of
from raters.coding.models import Code, Layer, Ruling, Suggestion
from raters.studies.models import Phase, Study


class Position(NamedTuple):
    """Where one rater stands on a unit."""

    initial: int | None
    negotiated: int | None
    initial_version: int
    negotiated_version: int
    unsure: bool
    note: str
    rationale: str
    revision: str
    corrections: int


@dataclass(slots=True, eq=False)
class Unit:
    """One option in one kind: the thing that gets a code."""

    kind: Kind
    option_id: int
    item_number: int
    item: str
    set: str
    option: int
    label: str
    is_key: bool
    positions: dict[int, Position] = field(default_factory=dict)
    """By the rater's membership id."""
    ruling: Ruling | None = None

    def codes(self, layer: Layer) -> list[int | None]:
        return [getattr(position, layer) for position in self.positions.values()]

    def comparable(self, raters: Iterable[int], layer: Layer) -> list[int | None]:
        """These raters' codes, without an initial one that was made on another picture or key than the rest."""
        positions = [self.positions.get(rater) for rater in raters]
        since = [position.corrections for position in positions if position]
        if layer is Layer.INITIAL and any(since):
            positions = [one if one and one.corrections == min(multimode(since)) else None for one in positions]
        return [getattr(position, layer, None) for position in positions]

    @property
    def agreed(self) -> int | None:
        """The negotiated code that all raters share."""
        codes = {position.negotiated for position in self.positions.values()}
        return codes.pop() if len(codes) == 1 else None

    @property
    def final(self) -> int | None:
        return self.ruling.criterion if self.ruling else self.agreed

    @property
    def open_to_ruling(self) -> bool:
        """A key is never an error, so its code need not be settled."""
        return not self.is_key and self.agreed is None

    @property
    def needs_ruling(self) -> bool:
        return self.open_to_ruling and self.ruling is None


def load_units(study: Study, **option_filter: int | str) -> list[Unit]:
    """Both kinds of each option, in booklet order. They are empty until the codes are open."""
    options = options_of(study).filter(**option_filter)
    rows = options.values_list("pk", "item__number", "item__name", "item__set", "number", "label", "item__key")
    units = {
        (pk, kind.value): Unit(kind, pk, item_number, item, item_set, number, label, number == key)
        for pk, item_number, item, item_set, number, label, key in rows
        for kind in Kind
    }
    if study.phase >= Phase.NEGOTIATION:
        within = {"option__in": options.values("pk")} if option_filter else {}
        codes = Code.objects.counted(study).filter(**within).order_by("rater")
        for option, kind, rater, *position in codes.values_list("option", "kind", "rater", *Position._fields):
            units[option, kind].positions[rater] = Position._make(position)
        for ruling in Ruling.objects.filter(option__item__study=study, **within).select_related("author"):
            units[ruling.option_id, ruling.kind].ruling = ruling
    return list(units.values())


def find_unit(study: Study, kind: Kind, item_number: int, label: str) -> Unit | None:
    return next((unit for unit in load_units(study, item__number=item_number, label=label) if unit.kind is kind), None)


def final_codes(study: Study, **option_filter: int | str) -> list[OptionCodes]:
    """What is settled so far. It is complete, and frozen, once the study is final."""
    units = load_units(study, **option_filter)
    return [
        OptionCodes(
            item=first.item,
            option=first.option,
            correct=first.is_key,
            kind1=first.final,
            kind2=NONE if first.is_key else second.final,
            error_type=ErrorType(first.ruling.error_type) if first.ruling and first.ruling.error_type else None,
        )
        for first, second in zip(units[::2], units[1::2], strict=True)
    ]


def suggestions_of(study: Study) -> QuerySet[Suggestion]:
    return Suggestion.objects.filter(option__item__study=study)


def suggested_codes(study: Study) -> list[OptionCodes] | None:
    """The model coder's codes, or None if it has made none. Callers check `sees_suggestions`."""
    rows = suggestions_of(study).values_list("option", "kind", "criterion")
    codes = {(option, kind): criterion for option, kind, criterion in rows}
    if not codes:
        return None
    return [
        OptionCodes(
            item, number, number == key, codes.get((pk, Kind.ONE)), NONE if number == key else codes.get((pk, Kind.TWO))
        )
        for pk, item, number, key in options_of(study).values_list("pk", "item__name", "number", "item__key")
    ]
