"""Reading a study's runs."""

from typing import TypeVar

from django.db.models import QuerySet

from analysis.models import RespondentSet
from core.codebook import OverlapRule
from raters.coding.layers import final_codes
from raters.jobs.attempts import Superseded
from raters.jobs.models import Job, State
from raters.studies.models import Study
from solver.models import CoderRun, Run
from solver.sweep import SolvedItem, Sweep, TypeShares

_Run = TypeVar("_Run", Run, CoderRun)


def runs_of(study: Study) -> QuerySet[Run]:
    return study.runs.select_related("job__created_by")


def run_of(table: type[_Run], job_id: int | None) -> _Run:
    """For a task, whose run may have been removed since it started."""
    if run := table.objects.filter(job=job_id).first():
        return run
    raise Superseded


def is_from_an_older_model(respondents: RespondentSet) -> bool:
    return any(run.version != run.model.version for run in Run.objects.filter(respondent_set=respondents))


def load_sweep(run: Run) -> Sweep:
    rows = run.answers.values("name", "set", "size", "key", "choices", "tied", "confidences")
    return Sweep(run.model, run.plan, [SolvedItem(**row) for row in rows])


def failed_items(job: Job) -> dict[str, str]:
    """Why each item failed, by name."""
    parts = job.parts.filter(state=State.FAILED).values_list("payload", "error")
    return {payload["name"]: error for payload, error in parts}


def type_shares(study: Study, **option_filter: int) -> TypeShares:
    """Empty until the coding is final: before then, the model's errors would give raters' codes away."""
    rule = OverlapRule(study.overlap_rule)
    final = final_codes(study, **option_filter) if study.is_final else []
    return {(codes.item, codes.option): codes.shares(rule) for codes in final}
