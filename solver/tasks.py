"""A run's jobs: one for each item, then one that turns the answers into respondents."""

from dataclasses import asdict

from analysis.models import RespondentSet
from analysis.respondents import RespondentKind, Respondents
from analysis.selectors import item_keys
from analysis.services import publish_respondents
from core.errors import UserError
from core.names import listing
from raters.booklets.selectors import booklet_digest, load_item
from raters.jobs.attempts import Attempt
from raters.jobs.models import Job, State
from solver.models import Run
from solver.selectors import failed_items, load_sweep, run_of
from solver.sweep import SolvedItem

_CHANGED = "The booklet or the model changed during the run. Repeat it."


def solve_item(attempt: Attempt) -> None:
    run = run_of(Run, attempt.job.parent_id)
    stored = attempt.job.study.items.filter(pk=attempt.job.payload["item"]).first()
    if stored is None or run.version != run.model.version:
        raise UserError(_CHANGED)
    item = load_item(stored)
    solved = SolvedItem.of(item, run.model.solve(item, run.plan[item.size]))
    with attempt.finishing():
        run.answers.create(number=stored.number, **asdict(solved))


def publish_run(attempt: Attempt) -> None:
    job = attempt.job
    run = run_of(Run, job.pk)
    if run.booklet != booklet_digest(job.study):
        raise UserError(_CHANGED)
    if failed := failed_items(job):
        raise UserError(f"{listing(failed)} could not be solved, so no report includes this run.")
    sweep = load_sweep(run)
    count = len(sweep.respondents)

    def finish(published: RespondentSet) -> None:
        Job.objects.filter(pk__in=job.study.runs.filter(source=run.source, pk__lt=run.pk).values("job")).delete()
        run.respondent_set = published
        run.save(update_fields=["respondent_set"])
        attempt.end(State.DONE)

    publish_respondents(
        study=job.study,
        by=job.created_by,
        name=job.label,
        respondents=Respondents(
            sweep.respondents, [RespondentKind.MODEL] * count, sweep.choices, {"group": [run.group] * count}
        ),
        items=item_keys(job.study),
        source=run.source,
        booklet=run.booklet,
        staleness_check="solver.selectors.is_from_an_older_model",
        writing=attempt.writing,
        on_publishing=finish,
    )
