from datetime import timedelta
from typing import Self

from django.db import models
from django.utils import timezone

from raters.studies.models import Study, User


class State(models.TextChoices):
    WAITING = "waiting", "Working"  # for its parts
    QUEUED = "queued", "Waiting for a worker"
    RUNNING = "running", "Working"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (State.WAITING, State.QUEUED, State.RUNNING)


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> Self:
        return self.filter(state__in=ACTIVE)


class Job(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="jobs")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    label = models.CharField(max_length=200)
    task = models.CharField(max_length=200, help_text="The dotted name of a function that takes an Attempt.")
    payload = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0, help_text="Also the token of the attempt that may write.")
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    heartbeat_at = models.DateTimeField(default=timezone.now, help_text="When it was last sent, or known to be alive.")

    objects = JobQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    @property
    def status(self) -> str:
        """How it is going, in words."""
        lately = timezone.now() - timedelta(seconds=10)
        any_work = Job.objects.filter(heartbeat_at__gt=lately).exclude(state=State.QUEUED)
        if self.is_active and self.created_at < lately and not any_work.exists():
            return "No worker is answering, so the worker or its broker is down. This will go on when it is back."
        return f"{self.done} of {self.total}" if self.is_active and self.done else self.get_state_display()
