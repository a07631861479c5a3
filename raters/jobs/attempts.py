"""Running a job so that, however often it is delivered, only its latest attempt can write."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import close_old_connections, transaction
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from core.errors import UserError
from raters.jobs.models import Job, JobQuerySet, State
from raters.jobs.services import wake_workers
from raters.studies.outages import explain_outage

logger = logging.getLogger(__name__)
MAX_ATTEMPTS = 3
HEARTBEAT = timedelta(seconds=3)
PRESUMED_DEAD = timedelta(seconds=20)
PRESUMED_LOST = timedelta(seconds=5)


class Superseded(Exception):
    """The job was cancelled, deleted or given to another worker."""


@dataclass(frozen=True)
class Attempt:
    job: Job

    def _current(self) -> JobQuerySet:
        return Job.objects.filter(pk=self.job.pk, state=State.RUNNING, attempts=self.job.attempts)

    def touch(self, **changes: Any) -> None:
        if not self._current().update(heartbeat_at=timezone.now(), **changes):
            raise Superseded

    def progress(self, done: int, total: int) -> None:
        self.touch(done=done, total=total)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that opens only while this is the job's live attempt. Compute first, and keep it short."""
        with transaction.atomic():
            self.touch()
            yield

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """A last `writing` that also marks the job done, for a write that must not happen twice."""
        with self.writing():
            yield
            self.end(State.DONE)

    @transaction.atomic
    def end(self, state: State, error: str = "") -> None:
        self.touch(state=state, error=error)
        if self.job.parent_id:
            parent = Job.objects.filter(pk=self.job.parent_id, state=State.WAITING)
            parent.update(done=F("done") + 1)
            if parent.filter(done=F("total")).update(state=State.QUEUED, heartbeat_at=timezone.now()):
                wake_workers([self.job.parent_id])

    @transaction.atomic
    def give_up(self, reason: str) -> None:
        """Queue the job again, or fail it if it has had its attempts."""
        if self.job.attempts >= MAX_ATTEMPTS:
            self.end(State.FAILED, reason)
        else:
            self.touch(state=State.QUEUED)


@transaction.atomic
def claim(job_id: int) -> Attempt | None:
    """None if the job is not there to be taken, as when a message arrives twice."""
    queued = Job.objects.filter(pk=job_id, state=State.QUEUED)
    if not queued.update(state=State.RUNNING, attempts=F("attempts") + 1, heartbeat_at=timezone.now()):
        return None
    return Attempt(Job.objects.select_related("study", "created_by").get(pk=job_id))


def perform(attempt: Attempt) -> None:
    with suppress(Superseded):
        try:
            import_string(attempt.job.task)(attempt)
            attempt.end(State.DONE)
        except UserError as error:
            attempt.end(State.FAILED, str(error))
        except Superseded:
            raise
        except Exception as error:
            logger.exception("Job %s (%s) failed", attempt.job.pk, attempt.job.task)
            if outage := explain_outage(error):
                close_old_connections()
                attempt.give_up(outage)
            else:
                attempt.end(State.FAILED, "This failed unexpectedly. The server's log has the details.")


def sweep() -> list[int]:
    """Take jobs back from dead workers, and return the queued jobs whose messages seem lost."""
    now = timezone.now()
    for job in Job.objects.filter(state=State.RUNNING, heartbeat_at__lt=now - PRESUMED_DEAD):
        with suppress(Superseded):
            Attempt(job).give_up(f"The worker stopped {MAX_ATTEMPTS} times on this. It may have run out of memory.")
    # While workers are busy, a queued job is most likely just waiting its turn.
    patience = PRESUMED_LOST * (12 if Job.objects.filter(state=State.RUNNING).exists() else 1)
    overdue = Job.objects.filter(state=State.QUEUED, heartbeat_at__lt=now - patience)
    lost = list(overdue.values_list("pk", flat=True))
    if lost:
        overdue.update(heartbeat_at=now)
    return lost


def requeue_all() -> None:
    """For when no worker can be alive and no message is left: have the next sweep announce every unfinished job."""
    unfinished = Job.objects.filter(state__in=[State.QUEUED, State.RUNNING])
    unfinished.update(state=State.QUEUED, heartbeat_at=timezone.now() - PRESUMED_DEAD)
