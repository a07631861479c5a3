"""Running the model coder in the app: a job for each item, then one that publishes all their suggestions at once."""

from django.db import transaction
from django.utils import timezone

from core.errors import UserError
from core.names import listing
from raters.booklets.selectors import booklet_digest, has_pictures, load_item, missing_keys, options_of
from raters.coding.layers import suggestions_of
from raters.coding.models import Suggestion
from raters.jobs.attempts import Attempt
from raters.jobs.models import ACTIVE, Job
from raters.jobs.services import enqueue
from raters.studies.models import Study, User
from raters.studies.services import record
from solver.coder import VERSION, code_item
from solver.models import CoderRun
from solver.selectors import failed_items, run_of

_CHANGED = "The booklet or the model coder changed while it ran. Run it again."


@transaction.atomic
def start_coder(*, study: Study, by: User) -> CoderRun:
    """Earlier suggestions stay until the new ones replace them."""
    study.lock()
    if not has_pictures(study):
        raise UserError("The model coder needs the booklet's pictures. Upload a booklet first.")
    if missing := missing_keys(study):
        raise UserError(f"The model coder needs a key for {listing(missing)}.")
    if under_way := study.coder_runs.filter(job__state__in=ACTIVE).first():
        return under_way
    Job.objects.filter(pk__in=study.coder_runs.filter(published_at=None).values("job")).delete()
    job = enqueue(
        study=study,
        by=by,
        label="The model coder",
        task="solver.suggesting.publish_suggestions",
        part_task="solver.suggesting.suggest_for_item",
        parts=[{"item": pk, "name": name} for pk, name in study.items.values_list("pk", "name")],
    )
    record(study, by, "The model coder was started.")
    return study.coder_runs.create(job=job, version=VERSION, booklet=booklet_digest(study))


def suggest_for_item(attempt: Attempt) -> None:
    run = run_of(CoderRun, attempt.job.parent_id)
    stored = attempt.job.study.items.filter(pk=attempt.job.payload["item"]).first()
    if stored is None or run.version != VERSION:
        raise UserError(_CHANGED)
    suggestions = [
        {
            "option": option,
            "kind": kind,
            "criterion": found.criterion,
            "confidence": found.confidence,
            "evidence": found.evidence,
        }
        for (option, kind), found in code_item(load_item(stored)).items()
    ]
    with attempt.finishing():
        run.drafts.create(name=attempt.job.payload["name"], suggestions=suggestions)


def publish_suggestions(attempt: Attempt) -> None:
    job, study = attempt.job, attempt.job.study
    run = run_of(CoderRun, job.pk)
    drafts, failed = dict(run.drafts.values_list("name", "suggestions")), failed_items(job)
    with attempt.finishing():
        # A correction takes this lock too, so none can land between the check and the write.
        study.lock()
        if run.booklet != booklet_digest(study):
            raise UserError(_CHANGED)
        if failed:
            raise UserError(f"{listing(failed)} could not be coded, so no suggestions were published.")
        options = {
            (name, number): pk for pk, name, number in options_of(study).values_list("pk", "item__name", "number")
        }
        suggestions_of(study).delete()
        Suggestion.objects.bulk_create(
            Suggestion(option_id=options[name, row.pop("option")], **row)
            for name, rows in drafts.items()
            for row in rows
        )
        run.drafts.all().delete()
        run.published_at = timezone.now()
        run.save(update_fields=["published_at"])
