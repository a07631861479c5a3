"""Starting and cancelling jobs."""

import logging
import threading
from collections.abc import Sequence
from typing import Any

from celery import current_app
from django.db import transaction

from raters.jobs.models import Job, State
from raters.studies.models import Study, User

logger = logging.getLogger(__name__)
RUN_JOB = "run_job"


@transaction.atomic
def enqueue(
    *,
    study: Study,
    by: User,
    label: str,
    task: str,
    payload: dict[str, Any] | None = None,
    part_task: str = "",
    parts: Sequence[dict[str, Any]] = (),
) -> Job:
    """Have a worker call `task`.

    With `parts`, workers first call `part_task` once for each of those payloads, in parallel. `task` runs when
    all of them have ended, well or badly, and can read `job.parts`. A task may run twice, so it must be idempotent.
    """
    shared = {"study": study, "created_by": by, "label": label[:200]}
    state = State.WAITING if parts else State.QUEUED
    job = Job.objects.create(**shared, task=task, payload=payload or {}, state=state, total=len(parts))
    children = Job.objects.bulk_create(Job(**shared, parent=job, task=part_task, payload=part) for part in parts)
    wake_workers([ready.pk for ready in children or [job]])
    return job


@transaction.atomic
def cancel(*, job: Job) -> None:
    job.parts.active().update(state=State.CANCELLED)
    Job.objects.active().filter(pk=job.pk).update(state=State.CANCELLED)


def wake_workers(job_ids: list[int]) -> None:
    """Announce jobs after the commit, from a thread, so that a slow or dead broker holds up nobody's page."""
    transaction.on_commit(lambda: threading.Thread(target=announce, args=[job_ids], daemon=True).start())


def announce(job_ids: Sequence[int]) -> None:
    try:
        for job_id in job_ids:
            current_app.send_task(RUN_JOB, args=[job_id], retry=False)
    except Exception as error:  # each transport has errors of its own
        logger.warning("The broker cannot be reached (%s). Queued jobs will start when it is back.", error)
