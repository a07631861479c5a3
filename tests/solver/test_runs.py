import csv
import io
from dataclasses import replace

import pytest

from analysis.models import Respondent
from analysis.selectors import outdated_sets
from analysis.services import publish_respondents
from core.errors import UserError
from raters.booklets.models import Picture
from raters.jobs.attempts import claim, perform
from raters.jobs.models import Job, State
from raters.jobs.services import cancel
from raters.studies.models import Role
from solver.asti.ablation import ASTI
from solver.catalogue import MODELS
from solver.models import ItemAnswers, Run
from solver.services import remove_run, repeat_run, start_run
from solver.status import status
from tests.lab import Lab, drawn, run_jobs


@pytest.fixture
def lab(lab):
    return lab.with_booklet()


def finished(lab, **options):
    run = start_run(study=lab.study, by=lab.owner.user, **options)
    run_jobs()
    return Run.objects.get(pk=run.pk)


def respondents(lab):
    return Respondent.objects.current(lab.study)


def test_a_sweep_is_one_job_an_item_and_publishes_what_the_model_answers_alone(lab):
    run = finished(lab)

    assert run.job.parts.count() == 5
    assert respondents(lab).count() == 96
    assert {one.attributes["group"] for one in respondents(lab)} == {"ASTI"}
    settings = {2: ("rows", "addition"), 3: ("rows", "columns", "rotation")}
    stored = respondents(lab).get(name="asti 2x2:rows+addition 3x3:rows+columns+rotation")
    assert list(bytes(stored.choices)) == [ASTI.solve(one.item, [settings[one.item.size]])[0].choice for one in drawn()]
    assert status(lab.rater1) == "ASTI: standard sweep, finished."


def test_a_repeat_replaces_its_respondents_and_removal_takes_them_away(lab):
    first = finished(lab, grid="", switches=["rows"])
    again = repeat_run(run=first, by=lab.owner.user)
    assert repeat_run(run=first, by=lab.owner.user) == again
    run_jobs()

    assert list(Run.objects.all()) == [again]
    assert [(one.name, one.attributes["group"]) for one in Respondent.objects.all()] == [
        ("asti 2x2:rows 3x3:rows", "ASTI chosen mechanisms")
    ]
    remove_run(run=Run.objects.get(), by=lab.owner.user)
    assert not Respondent.objects.exists()
    assert not ItemAnswers.objects.exists()


def test_a_cancelled_run_publishes_nothing_even_from_a_worker_that_was_busy(lab):
    run = start_run(study=lab.study, by=lab.owner.user)
    busy = claim(run.job.parts.first().pk)
    page = lab.client(lab.owner).post(lab.url(f"model/runs/{run.pk}/cancel/"), follow=True)
    perform(busy)
    run_jobs()

    assert "was cancelled" in page.text
    assert not ItemAnswers.objects.exists()
    assert not respondents(lab).exists()


def test_an_unreadable_item_fails_alone_by_name_and_keeps_the_run_out_of_reports(lab):
    Picture.objects.filter(digest=lab.study.items.get(name="C1").cells[0]).update(png=b"damaged")
    run = finished(lab)
    client = lab.client(lab.owner)

    assert run.job.state == State.FAILED
    assert list(run.answers.values_list("name", flat=True)) == ["A1", "B1", "D1", "E1"]
    assert not respondents(lab).exists()
    assert "C1 could not be solved" in client.get(run.get_absolute_url()).text
    assert client.get(lab.url(f"model/runs/{run.pk}/responses.csv")).status_code == 404
    result = client.get(lab.api(f"runs/{run.pk}/result/")).json()
    assert (list(result["failed_items"]), result["scores"]) == (["C1"], {})


def test_a_run_goes_stale_with_the_model_or_the_booklet(lab, monkeypatch):
    run = finished(lab, grid="", switches=["rows"])
    client = lab.client(lab.owner)
    assert "Out of date" not in client.get(lab.url("model/")).text

    monkeypatch.setitem(MODELS, "asti", replace(ASTI, version=ASTI.version + 1))
    assert f"used version {ASTI.version}" in client.get(run.get_absolute_url()).text
    assert "is left out: it is out of date" in client.get(lab.url("report/")).text
    monkeypatch.undo()
    assert outdated_sets(lab.study) == []

    item = lab.study.items.first()
    lab.study.items.filter(pk=item.pk).update(key=item.key % 6 + 1)
    assert "The booklet has changed" in client.get(run.get_absolute_url()).text
    assert outdated_sets(lab.study) == [run.respondent_set]
    assert "Out of date" not in lab.client(lab.adjudicator).get(lab.url("model/")).text


def test_a_run_is_finished_in_the_same_step_that_publishes_it(lab, monkeypatch):
    def then_cancelled(**details):
        published = publish_respondents(**details)
        cancel(job=Run.objects.get().job)
        return published

    monkeypatch.setattr("solver.tasks.publish_respondents", then_cancelled)
    run = finished(lab, grid="", switches=["rows"])
    assert (run.job.state, run.respondent_set) == (State.DONE, respondents(lab).get().set)


def test_removing_a_run_that_finished_meanwhile_removes_its_respondents(lab):
    as_started = start_run(study=lab.study, by=lab.owner.user, grid="", switches=["rows"])
    run_jobs()
    remove_run(run=as_started, by=lab.owner.user)
    assert not respondents(lab).exists()


def test_a_booklet_replaced_during_a_run_fails_it(lab):
    run = start_run(study=lab.study, by=lab.owner.user)
    lab.study.items.filter(number=5).delete()
    run_jobs()

    assert "changed during the run" in Job.objects.get(pk=run.job_id).error
    assert not respondents(lab).exists()


def test_a_run_needs_pictures_and_a_direction(lab):
    with pytest.raises(UserError, match="Upload a booklet first"):
        start_run(study=Lab().study, by=lab.owner.user)
    page = lab.client(lab.owner).post(lab.url("model/"), {"model": "asti", "on": ["diagonals", "rotation"]})

    assert "A 2×2 item needs a direction" in page.text
    assert not Run.objects.exists()


def test_an_owner_under_the_embargo_starts_and_follows_a_run_but_sees_no_output(db):
    lab = Lab(owner_roles=[Role.RATER]).with_booklet()
    client = lab.client(lab.owner)
    assert "<progress" in client.post(lab.url("model/"), {"model": "asti", "on": "rows"}, follow=True).text
    run_jobs()
    run = Run.objects.get()

    page = client.get(run.get_absolute_url()).text
    assert "Finished" in page
    assert "out of 5" not in page
    assert run.booklet not in page + client.get(lab.api("runs/")).text
    closed = [lab.url(f"model/{path}") for path in ("seen/", "asti/items/1/", f"runs/{run.pk}/responses.csv")]
    closed += [lab.api(f"runs/{run.pk}/{path}/") for path in ("result", "responses")]
    assert {client.get(url).status_code for url in closed} == {403}
    assert not lab.owner.saw_results


def test_only_an_owner_starts_or_stops_a_run(lab):
    run = start_run(study=lab.study, by=lab.owner.user)
    urls = [lab.url(f"model/runs/{run.pk}/{verb}/") for verb in ("cancel", "repeat", "remove")]
    urls += [lab.url("model/"), lab.api("runs/"), lab.api(f"runs/{run.pk}/cancel/")]

    assert {lab.client(lab.viewer).post(url).status_code for url in urls} == {403}


def test_the_api_runs_one_configuration_and_agrees_with_the_download(lab):
    client = lab.client(lab.owner)
    started = client.post(lab.api("runs/"), {"switches": ["columns"]}, content_type="application/json")
    run_jobs()
    number = started.json()["id"]

    (row,) = client.get(lab.api(f"runs/{number}/responses/")).json()["results"]
    table = list(csv.DictReader(io.StringIO(client.get(lab.url(f"model/runs/{number}/responses.csv")).text)))
    assert row["choices"] == {line["item"]: int(line["choice"]) for line in table}
    assert row["score"] == sum(row["choices"][one.item.name] == one.item.key for one in drawn())
    assert client.post(lab.api("runs/"), {"grid": "other"}, content_type="application/json").status_code == 400
    assert client.delete(lab.api(f"runs/{number}/")).status_code == 204


def test_errors_are_typed_only_once_the_coding_is_final(lab):
    url = finished(lab).get_absolute_url()
    assert "Wrong, not coded yet" in lab.client(lab.owner).get(url).text

    page = lab.with_final_codes().client(lab.owner).get(url)
    assert "Wrong, not coded yet" not in page.text
    assert all(effect.score == pytest.approx(-sum(effect.errors.values())) for effect in page.context["effects"])

    lab.study.items.filter(number=1).update(name="Renamed")
    assert lab.client(lab.owner).get(url).context["error_types"] == []


def test_the_prepared_pictures_are_shown_beside_the_booklet(lab):
    page = lab.client(lab.viewer).get(lab.url("model/seen/")).text

    assert page.count("data:image/png") == sum(len(one.item.cells) + len(one.item.options) for one in drawn())


def test_in_the_browser_a_sweep_finishes_and_a_square_of_its_map_is_explained(lab, page_of):
    page = page_of(lab.owner)
    page.goto(lab.url("model/"))
    page.get_by_role("button", name="Start the sweep").click()
    page.get_by_role("progressbar").wait_for()
    run_jobs()

    squares = page.locator("#map")
    box = squares.bounding_box()
    squares.click(position={"x": box["width"] - 5, "y": 3})
    page.get_by_role("heading", name="How ASTI answers E1").wait_for()
    on = tuple(one.get_attribute("value") for one in page.locator("input:checked").all())
    assert f"option {ASTI.solve(drawn()[-1].item, [on])[0].choice}" in page.locator(".notice strong").inner_text()
