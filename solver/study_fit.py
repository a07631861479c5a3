"""Every group of people in a study against every population of models. Callers have passed the RESULTS gate."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from analysis.reports import Inputs
from analysis.respondents import RespondentKind
from analysis.stats.groups import Group, chosen_groups, form_groups
from analysis.stats.settings import Settings
from core.codebook import OverlapRule
from core.codes import is_model_labelled
from core.errors import UserError
from solver.fit import ChoiceFit, Closeness, choice_fit, proportion_fit

COLUMNS = ("group", "n", "model", "configurations", "measure", "item", "fit", "chance", "ceiling", "note", "caution")


@dataclass(frozen=True)
class Pair:
    group: Group
    model: Group
    proportions: Closeness
    choices: ChoiceFit

    def rows(self) -> Iterator[tuple[object, ...]]:
        who = (self.group.name, len(self.group.rows), self.model.name, len(self.model.rows))
        measures = [
            ("proportion_overlap", "", self.proportions),
            ("distracter_overlap", "", self.choices.overlap),
            ("distracter_correlation", "", self.choices.correlation),
            *(("distracter_overlap", fit.item.name, fit.overlap) for fit in self.choices.items),
        ]
        for measure, item, closeness in measures:
            scores = (closeness.model, closeness.chance, closeness.ceiling)
            note = " ".join(dict.fromkeys(score.reason for score in scores if score.reason))
            yield *who, measure, item, *(score.value for score in scores), note


class StudyFit:
    """The groups, exclusions and seed are the report's. Whole groups are compared, on all their items."""

    def __init__(self, inputs: Inputs, settings: Settings) -> None:
        self.inputs, self.seed = inputs, settings.seed
        self.rule = OverlapRule(inputs.study.overlap_rule)
        groups = form_groups(inputs.respondents, inputs.coding.items, settings)[0]
        self.models = [group for group in groups if group.kind is RespondentKind.MODEL]
        people = [group for group in groups if group.kind is not RespondentKind.MODEL]
        if not people or not self.models:
            lacking = "Run a sweep of a model." if people else "Import participants' responses."
            raise UserError(" ".join(["A fit needs both people and a model.", lacking, *inputs.cautions]))
        self.people = chosen_groups(people, [])

    @cached_property
    def pairs(self) -> list[list[Pair]]:
        """A row for each group, and a column for each model."""
        choices, coding = self.inputs.respondents.choices, self.inputs.coding
        types = coding.by_type(self.rule)

        def pair(group: Group, model: Group) -> Pair:
            both = choices[group.rows], choices[model.rows]
            return Pair(
                group, model, proportion_fit(*both, types, self.seed), choice_fit(*both, coding.items, self.seed)
            )

        return [[pair(group, model) for model in self.models] for group in self.people]

    @property
    def marks(self) -> list[str]:
        inputs = self.inputs
        labelled = is_model_labelled(inputs.coding.codes)
        applies = {
            "provisional": labelled or not inputs.study.is_final or bool(inputs.coding.untyped(self.rule)),
            "model-labelled codes": labelled,
            "simulated raters": any(rater.user.is_simulated for rater in inputs.raters),
            "simulated participants": any(group.kind is RespondentKind.SIMULATED for group in self.people),
        }
        return [mark for mark, holds in applies.items() if holds]

    def rows(self) -> Iterator[tuple[object, ...]]:
        """Of a table with the `COLUMNS`."""
        caution = "; ".join(self.marks)
        return ((*row, caution) for pairs in self.pairs for pair in pairs for row in pair.rows())
