import csv

import numpy as np
import pytest

from analysis.selectors import item_keys
from analysis.services import publish_respondents
from core.codebook import Kind
from core.errors import UserError
from distracter_lab.demo.participants import simulate_participants
from raters.coding import negotiation
from raters.coding.agreement import headline_agreement
from raters.coding.corrections import correct_key
from raters.coding.layers import suggested_codes
from raters.coding.models import Suggestion
from raters.jobs.attempts import claim, perform
from raters.jobs.models import Job, State
from raters.jobs.services import cancel
from solver.coder import code_item
from solver.fit import choice_fit
from solver.review import Review
from solver.services import start_run
from solver.suggesting import start_coder
from tests.lab import Lab, drawn, run_jobs, true_codes

PEOPLE = simulate_participants(drawn(), np.random.default_rng(0)).only(range(40, 70))
CODED = {}


@pytest.fixture(autouse=True)
def each_item_is_coded_once(monkeypatch):
    def remembered(item):
        if (item.name, item.key) not in CODED:
            CODED[item.name, item.key] = code_item(item)
        return CODED[item.name, item.key]

    monkeypatch.setattr("solver.suggesting.code_item", remembered)


def start(lab):
    return start_coder(study=lab.study, by=lab.owner.user)


def coded(lab):
    start(lab)
    run_jobs()
    return lab


def with_people(lab):
    study = lab.study
    publish_respondents(study=study, by=lab.owner.user, name="people", respondents=PEOPLE, items=item_keys(study))
    return lab


def state(run):
    return Job.objects.get(pk=run.job_id).state


def test_nothing_is_published_until_every_item_is_coded(lab):
    run = start(lab.with_booklet())
    assert start(lab) == run
    for part in run.job.parts.all():
        perform(claim(part.pk))
    assert not Suggestion.objects.exists()

    run_jobs()
    direct = [code_item(one.item) for one in drawn()]
    expected = [found.criterion for each in direct for (_, kind), found in each.items() if kind is Kind.ONE]
    assert [codes.kind1 for codes in suggested_codes(lab.study)] == expected
    page = lab.client(lab.viewer).get(lab.url("model/coder/items/3/")).text
    assert ", copied: similarity 1.00" in page
    assert "data:image/png" in page


def test_a_cancelled_or_failed_run_leaves_the_earlier_suggestions(lab):
    coded(lab.with_booklet())
    before = set(Suggestion.objects.all())
    cancel(job=start(lab).job)
    run_jobs()
    failing = start(lab)
    claim(failing.job.parts.last().pk).end(State.FAILED, "Unreadable")
    run_jobs()

    assert state(failing) == State.FAILED
    assert set(Suggestion.objects.all()) == before != set()


def test_a_correction_outdates_the_suggestions_and_fails_a_run_under_way(lab):
    run, item = start(coded(lab.with_booklet())), lab.study.items.first()
    correct_key(item=item, key=item.key % 6 + 1, reason="", by=lab.owner.user)
    run_jobs()
    client = lab.client(lab.owner)

    assert state(run) == State.FAILED
    assert "Out of date" in client.get(lab.url("model/coder/")).text
    assert "No suggestions for this item" in client.get(lab.url("model/coder/items/1/")).text
    assert "Out of date" not in lab.client(coded(lab).owner).get(lab.url("model/coder/")).text


def test_it_needs_pictures_and_an_empty_page_bars_nobody_from_rating(lab):
    with pytest.raises(UserError, match="Upload a booklet first"):
        start(lab)
    for page in ("coder", "fit"):
        assert lab.client(lab.owner).get(lab.url(f"model/{page}/")).status_code == 200
    assert not lab.owner.saw_results


def test_an_owner_who_rates_starts_it_and_sees_nothing_of_it(db):
    lab = Lab(owner_roles=["rater"]).in_coding()
    client = lab.client(lab.owner)
    assert "<progress" in client.post(lab.url("model/coder/?report"), follow=True).text
    run_jobs()

    page = client.get(lab.url("model/coder/?report")).text
    assert "has finished" in page
    assert "Suggested criteria" not in page
    closed = [lab.url("model/coder/items/1/"), lab.api("suggestions/"), lab.api("suggestions/review/")]
    assert {client.get(url).status_code for url in closed} == {403}
    assert not lab.owner.saw_results


def test_it_reports_agreement_and_flags_raters_who_agree_against_strong_evidence(lab):
    copy = next(codes for codes in true_codes() if codes.kind1 == 2)
    lab.in_coding()
    for rater in (lab.rater1, lab.rater2):
        lab.code(rater, 1, slips=[(copy.item, copy.option)])
        lab.code(rater, 2)
    coded(lab)
    assert (Review(lab.study).agreement(), Review(lab.study).flags) == ([], [])
    negotiation.open_negotiation(study=lab.study, by=lab.owner.user)

    review = lab.client(lab.owner).get(lab.api("suggestions/review/")).json()
    assert [(flag["item"], flag["option"]) for flag in review["flags"]] == [(copy.item, copy.option)]
    same = [a.kind1 == b.kind1 for a, b in zip(suggested_codes(lab.study), true_codes(), strict=True)]
    assert review["agreement"][0]["percent_agreement"] == pytest.approx((sum(same) - 1) / len(same))
    assert "the raters gave <strong>3 Diagonal cell" in lab.client(lab.owner).get(lab.url("model/coder/")).text
    assert headline_agreement(lab.study)[Kind.ONE][0].initial.value == 1


@pytest.mark.parametrize("coder_first", [False, True])
def test_final_codes_are_compared_only_if_they_came_before_its_first_run(lab, coder_first):
    lab.with_booklet()
    if coder_first:
        coded(lab)
    review = Review(coded(lab.with_final_codes()).study)
    assert [row.codes for row in review.agreement()] == ([] if coder_first else ["Final codes"] * 2)
    assert bool(review.why_not_final) is coder_first


def test_one_click_leads_from_an_uncoded_report_to_a_model_labelled_one(lab):
    client = lab.client(with_people(lab.with_booklet()).owner)
    action = lab.url("model/coder/?report")
    assert f'action="{action}"' in client.get(lab.url("report/")).text
    assert client.post(action).url == action
    run_jobs()
    assert "the codes are model-labelled" in client.get(action, follow=True).text


def test_model_fit_sets_every_group_against_every_model(lab):
    client = lab.client(with_people(lab.with_booklet()).owner)
    assert "Run a sweep" in client.get(lab.url("model/fit/")).text
    for grid in ("table2", ""):
        run = start_run(study=lab.study, by=lab.owner.user, grid=grid, switches=None if grid else ["rows"])
    run_jobs()
    assert "have no type yet" in client.get(lab.url("model/fit/")).text

    text = lab.client(coded(lab).owner).get(lab.url("model/fit.csv?on_suggestions=on&group_by=")).text
    rows = [row for row in csv.DictReader(text.splitlines()) if not row["item"]]
    assert [(row["n"], row["configurations"]) for row in rows] == [("30", "96")] * 3 + [("30", "1")] * 3
    assert {row["caution"] for row in rows} == {"provisional; model-labelled codes; simulated participants"}
    choices = np.array([[one.choices[0] for one in run.answers.all()]], dtype=np.uint8)
    expected = choice_fit(PEOPLE.choices, choices, item_keys(lab.study)).overlap
    assert (float(rows[4]["fit"]), float(rows[4]["ceiling"])) == (expected.model.value, expected.ceiling.value)
    assert client.get(lab.api("model-fit/?group_by=")).json()["results"][1]["fit"] == float(rows[1]["fit"])
    assert lab.client(lab.rater1).get(lab.url("model/fit.csv")).status_code == 403
