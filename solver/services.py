"""Starting, repeating and removing runs. A run is cancelled through its job."""

from collections.abc import Collection

from django.db import transaction

from analysis.models import RespondentSet
from analysis.selectors import item_keys
from analysis.services import remove_set
from core.errors import UserError
from core.names import listing
from raters.booklets.selectors import booklet_digest, has_pictures
from raters.jobs.models import ACTIVE, Job, State
from raters.jobs.services import cancel, enqueue
from raters.studies.models import Study, User
from raters.studies.services import record
from solver.catalogue import MODELS
from solver.models import Run


@transaction.atomic
def start_run(
    *, study: Study, by: User, model: str = "asti", grid: str = "table2", switches: Collection[str] | None = None
) -> Run:
    """Sweep a grid or, with a blank `grid`, run one configuration: these switches, or all of them.

    When every item is answered, the respondents replace those of any earlier run with the same settings.
    """
    study.lock()
    if not has_pictures(study):
        raise UserError("The model needs the booklet's pictures. Upload a booklet first.")
    item_keys(study)
    chosen = MODELS[model]
    if grid and grid not in chosen.grids:
        raise UserError(f"{chosen.label} has no grid called “{grid}”. It has {listing(chosen.grids)}.")
    items = list(study.items.all())
    plan = chosen.plan((item.size for item in items if item.size), grid, switches)
    on = [] if grid else list(chosen.switched_on(switches))
    source = f"{model} {grid or '+'.join(on)}"

    earlier = study.runs.filter(source=source)
    if under_way := earlier.filter(job__state__in=ACTIVE).first():
        return under_way
    Job.objects.filter(pk__in=earlier.exclude(job__state=State.DONE).values("job")).delete()
    job = enqueue(
        study=study,
        by=by,
        label=f"{chosen.label}: {chosen.grids[grid].label.lower() if grid else ', '.join(on)}",
        task="solver.tasks.publish_run",
        part_task="solver.tasks.solve_item",
        parts=[{"item": item.pk, "name": item.name} for item in items],
    )
    record(study, by, f"A model run was started ({job.label}).")
    return study.runs.create(
        job=job,
        model_name=model,
        version=chosen.version,
        grid=grid,
        switches=on,
        source=source,
        settings={str(size): settings for size, settings in plan.items()},
        booklet=booklet_digest(study),
    )


def repeat_run(*, run: Run, by: User) -> Run:
    return start_run(study=run.study, by=by, model=run.model_name, grid=run.grid, switches=run.switches)


def remove_run(*, run: Run, by: User) -> None:
    """Drop a run and its respondents. It is stopped first, as it may be about to publish them."""
    cancel(job=run.job)
    for published in RespondentSet.objects.filter(pk__in=Run.objects.filter(pk=run.pk).values("respondent_set")):
        remove_set(respondent_set=published, by=by)
    with transaction.atomic():
        record(run.study, by, f"A model run was removed ({run}).")
        run.job.delete()
