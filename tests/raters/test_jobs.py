from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from core.errors import UserError
from raters.jobs.attempts import MAX_ATTEMPTS, Superseded, claim, perform, sweep
from raters.jobs.models import Job, State
from raters.jobs.services import cancel, enqueue
from raters.studies.services import record
from tests.lab import run_jobs


def note(attempt):
    if attempt.job.payload.get("refuse"):
        raise UserError("No such thing.")
    with attempt.writing():
        record(attempt.job.study, None, f"note {attempt.job.payload.get('n', 'last')}")


def crash(attempt):
    raise ZeroDivisionError("a secret")


def start(lab, task="note", **options):
    return enqueue(study=lab.study, by=lab.owner.user, label="Test", task=f"{__name__}.{task}", **options)


def notes(lab):
    return list(lab.study.events.filter(text__startswith="note").values_list("text", flat=True))


def let_time_pass():
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=5))


def test_a_job_delivered_twice_runs_once(lab):
    job = start(lab)
    first, second = claim(job.pk), claim(job.pk)
    perform(first)
    assert second is None
    assert claim(job.pk) is None
    assert notes(lab) == ["note last"]


def test_a_job_runs_after_all_its_parts_even_if_one_fails(lab):
    job = start(lab, part_task=f"{__name__}.note", parts=[{"n": 1}, {"refuse": True}, {"n": 3}])
    run_jobs()
    job.refresh_from_db()
    assert notes(lab) == ["note 1", "note 3", "note last"]
    assert (job.state, job.done, job.total) == (State.DONE, 3, 3)
    assert job.parts.get(state=State.FAILED).error == "No such thing."


def test_a_slow_worker_cannot_overwrite_its_replacement(lab):
    job = start(lab)
    slow = claim(job.pk)
    let_time_pass()
    sweep()
    replacement = claim(job.pk)
    perform(slow)
    assert notes(lab) == []
    perform(replacement)
    assert notes(lab) == ["note last"]


def test_a_cancelled_job_cannot_write_or_revive(lab):
    job = start(lab, part_task=f"{__name__}.note", parts=[{"n": 1}, {"n": 2}])
    running = claim(job.parts.first().pk)
    cancel(job=job)
    with pytest.raises(Superseded):
        running.progress(1, 2)
    perform(running)
    run_jobs()
    assert notes(lab) == []
    assert set(Job.objects.values_list("state", flat=True)) == {State.CANCELLED}


def test_a_job_that_keeps_killing_its_worker_fails_in_the_end(lab):
    job = start(lab)
    for _ in range(MAX_ATTEMPTS):
        assert claim(job.pk)
        let_time_pass()
        sweep()
    job.refresh_from_db()
    assert job.state == State.FAILED
    assert "worker stopped" in job.error


def test_the_sweeper_announces_a_job_whose_message_was_lost(lab):
    job = start(lab)
    assert sweep() == []
    let_time_pass()
    assert sweep() == [job.pk]
    assert sweep() == []


def test_a_job_that_no_worker_takes_says_so(lab):
    job = start(lab, part_task=f"{__name__}.note", parts=[{"n": 1}, {"n": 2}])

    def status():
        return lab.client(lab.owner).get(lab.api(f"jobs/{job.pk}/")).json()["status"]

    assert status() == "Working"
    let_time_pass()
    Job.objects.update(created_at=F("heartbeat_at"))
    assert status().startswith("No worker is answering")
    perform(claim(job.parts.first().pk))
    assert status() == "1 of 2"


def test_an_unexpected_error_fails_the_job_without_showing_its_insides(lab):
    job = start(lab, "crash")
    run_jobs()
    job.refresh_from_db()
    assert job.state == State.FAILED
    assert "secret" not in job.error
