"""What runs inside a Celery worker: the one task, its heartbeat, and the sweeper."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from celery import shared_task
from celery.signals import worker_ready
from django.conf import settings
from django.db import connection
from django.utils.module_loading import import_string

from raters.jobs import attempts
from raters.jobs.services import RUN_JOB, announce

logger = logging.getLogger(__name__)


def repeat(action: Callable[[], object], every: timedelta) -> threading.Event:
    """Call `action` from a thread until the returned event is set. A failure waits for the next turn."""
    stop = threading.Event()

    def loop() -> None:
        while not stop.wait(every.total_seconds()):
            try:
                with suppress(attempts.Superseded):
                    action()
            except Exception as error:
                logger.warning("Background upkeep failed, and will be tried again: %r", error)
            finally:
                connection.close()

    threading.Thread(target=loop, daemon=True).start()
    return stop


@shared_task(name=RUN_JOB)  # type: ignore[untyped-decorator]
def run_job(job_id: int) -> None:
    connection.close_if_unusable_or_obsolete()
    if attempt := attempts.claim(job_id):
        heartbeat = repeat(attempt.touch, attempts.HEARTBEAT)
        try:
            attempts.perform(attempt)
        finally:
            heartbeat.set()


@worker_ready.connect  # type: ignore[untyped-decorator]
def start_upkeep(**_: Any) -> None:
    repeat(lambda: announce(attempts.sweep()), timedelta(seconds=2))
    for name in settings.HOUSEKEEPING:
        repeat(import_string(name), timedelta(minutes=1))


def show_life(path: Path) -> None:
    """Keep a file fresh for a health check, once the worker is ready and while the database answers."""

    def touch() -> None:
        connection.ensure_connection()
        path.touch()

    worker_ready.connect(lambda **_: repeat(touch, timedelta(seconds=5)), weak=False)
