from dataclasses import replace

import pytest

from core.codebook import Kind
from distracter_lab.demo import studies
from distracter_lab.guidance import guidance
from raters.coding import negotiation, passes
from raters.coding.agreement import headline_agreement
from raters.coding.history import new_revision
from raters.coding.layers import final_codes, load_units
from raters.studies.models import Phase
from raters.studies.services import disclosures
from tests.lab import Lab, person, run_jobs

pytestmark = pytest.mark.django_db


def start(name, monkeypatch):
    monkeypatch.setitem(studies.DEMOS, name, replace(studies.DEMOS[name], per_set=2))
    client = Lab.client(person("newcomer"))
    url = client.post("/demo/", {"demo": name}).url
    assert "Drawing the demo booklet" in client.get(url).text
    run_jobs()
    return client, url, person("newcomer").memberships.get()


def test_the_demos_to_code_share_no_seed_with_the_others():
    seeds = [demo.seed for demo in studies.DEMOS.values()]
    assert all(seeds.count(demo.seed) == 1 for demo in studies.DEMOS.values() if demo.stops_at == Phase.CODING)


def test_a_newcomer_can_finish_the_demo_alone(monkeypatch):
    client, url, me = start("code", monkeypatch)
    assert guidance(me).button == "Start Kind I"
    assert client.get(f"{url}booklet/").status_code == 403
    for kind, code in ((Kind.ONE, 7), (Kind.TWO, 0)):
        options = passes.options_to_code(me.study, kind).values_list("item__number", "label")
        passes.save_entries(
            rater=me, kind=kind, entries=[passes.Entry(new_revision(), "", *one, code) for one in options]
        )
        passes.submit_pass(rater=me, kind=kind)
    client.post(f"{url}negotiation/open/")
    agenda = client.get(f"{url}negotiation/")
    assert {str(rater): bool(units) for rater, units in agenda.context["waiting"].items()} == {
        "Newcomer": True,
        "Rater 2 (simulated)": False,
    }
    client.post(f"{url}negotiation/close/")
    me.study.refresh_from_db()
    for unit in negotiation.left_to_rule(load_units(me.study)):
        negotiation.adjudicate(adjudicator=me, unit=unit, code=unit.codes("negotiated")[1], reason="They are right.")
    client.post(f"{url}adjudication/finalise/")
    report = client.get(f"{url}report/").text
    assert "Group A (simulated)" in report
    assert "ASTI" in report


def test_the_negotiation_demo_says_whose_codes_are_simulated(monkeypatch):
    _, _, me = start("negotiate", monkeypatch)
    assert guidance(me).button == "Negotiate"
    assert disclosures(me.study) == ["The initial codes under the name of Newcomer are simulated."]


def test_the_finished_demo_is_fully_coded_by_raters_who_came_closer(monkeypatch):
    client, url, me = start("finished", monkeypatch)
    assert me.study.is_final
    assert all(one.correct or None not in (one.kind1, one.kind2) for one in final_codes(me.study))
    for percent, _ in headline_agreement(me.study).values():
        assert 0.65 < percent.initial.value < percent.negotiated.value
    discussed = [unit for topic in negotiation.agenda(me.study) for unit in topic.units]
    assert 0 < len(discussed) < len(load_units(me.study)) / 3
    assert "Rater 1 (simulated)" in client.get(f"{url}codes/all-layers.csv").text
