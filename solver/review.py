"""The model coder's codes beside the raters'. Callers have passed the SUGGESTIONS gate."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

from core.codebook import Kind
from raters.booklets.selectors import booklet_digest
from raters.coding.agreement import by_error_type
from raters.coding.layers import Unit, load_units, suggestions_of
from raters.coding.models import Layer, Suggestion
from raters.coding.statistics import Counts, Estimate, cohen_kappa, estimate, percent_agreement
from raters.studies.models import Study
from solver.coder.finding import STRONG


@dataclass(frozen=True)
class Suggested:
    """A suggestion with people's codes for the same unit, which are empty until negotiation opens."""

    unit: Unit
    suggestion: Suggestion

    @property
    def is_strong(self) -> bool:
        return self.suggestion.confidence >= STRONG

    @property
    def is_flagged(self) -> bool:
        """All raters agree, against strong evidence. Nobody would look at such a code again."""
        return self.is_strong and self.unit.agreed not in (None, self.suggestion.criterion)


@dataclass(frozen=True)
class Agreement:
    codes: str
    """Whose."""
    kind: Kind
    percent: Estimate
    kappa: Estimate
    percent_by_type: Estimate


class Review:
    def __init__(self, study: Study, **option_filter: int) -> None:
        self.study = study
        stored = suggestions_of(study).filter(**{f"option__{name}": value for name, value in option_filter.items()})
        made = {(one.option_id, one.kind): one for one in stored}
        units = load_units(study, **option_filter)
        self.rows = [Suggested(unit, made[at]) for unit in units if (at := (unit.option_id, unit.kind)) in made]

    @property
    def flags(self) -> list[Suggested]:
        return [row for row in self.rows if row.is_flagged]

    @property
    def staleness(self) -> str:
        latest = self.study.coder_runs.exclude(published_at=None).first()
        return latest.staleness(booklet_digest(self.study)) if latest else ""

    @cached_property
    def why_not_final(self) -> str:
        """Why the final codes are no independent check on the model coder, or nothing if they are."""
        if not self.study.is_final:
            return "Final codes are not compared, as the coding is not final."
        first = self.study.coder_runs.exclude(published_at=None).values_list("published_at", flat=True).last()
        if first is None or self.study.changes.exclude(layer=Layer.INITIAL).filter(at__gt=first).exists():
            return "Final codes are not compared, as some were settled after these suggestions could be seen."
        return ""

    def agreement(self) -> list[Agreement]:
        """Only with codes made before anyone who made them could see a suggestion. Initial codes always are."""
        found = [
            each
            for rater in self.study.members.raters()
            for each in self._against(f"{rater}, initial codes", partial(_initial, rater.pk))
        ]
        return found if self.why_not_final else [*found, *self._against("Final codes", lambda unit: unit.final)]

    def _against(self, name: str, code_of: Callable[[Unit], int | None]) -> Iterator[Agreement]:
        for kind in Kind:
            coded = [
                (row, code) for row in self.rows if row.unit.kind is kind and (code := code_of(row.unit)) is not None
            ]
            if not coded:
                continue
            items = [row.unit.item_number for row, _ in coded]
            criteria = Counts.of([(row.suggestion.criterion, code) for row, code in coded])
            types = criteria.merged(by_error_type)
            figures = ((percent_agreement, criteria), (cohen_kappa, criteria), (percent_agreement, types))
            yield Agreement(name, kind, *(estimate(statistic, counts, items) for statistic, counts in figures))


def _initial(rater: int, unit: Unit) -> int | None:
    return unit.positions[rater].initial if rater in unit.positions else None
