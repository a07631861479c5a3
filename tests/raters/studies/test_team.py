import pytest

from core.errors import UserError
from raters.coding.layers import load_units
from raters.coding.negotiation import open_negotiation
from raters.studies.models import Event
from raters.studies.services import disclosures, join, remove_member, set_roles, update_study
from tests.lab import Lab, add_results, person


def test_a_study_keeps_an_owner(lab):
    with pytest.raises(UserError, match="needs an owner"):
        remove_member(member=lab.owner, by=lab.owner.user)


def test_a_rater_who_drops_out_is_replaced_and_no_longer_counts(lab):
    lab.in_coding().code(lab.rater2, 1)
    remove_member(member=lab.rater2, by=lab.owner.user)
    assert lab.client(lab.rater2).get(lab.url()).status_code == 404
    join(study=lab.study, user=person("rater3"), roles=["rater"])
    for rater in (lab.rater1, lab.rater3):
        lab.code(rater, 1)
        lab.code(rater, 2)
    open_negotiation(study=lab.study, by=lab.owner.user)
    assert set(load_units(lab.study)[0].positions) == {lab.rater1.pk, lab.rater3.pk}
    assert "Rater2" in lab.client(lab.owner).get(lab.url("codes/history.csv")).text


def test_a_rater_who_leaves_after_both_passes_still_counts(lab):
    remove_member(member=lab.in_negotiation().rater2, by=lab.owner.user)
    assert set(load_units(lab.study)[0].positions) == {lab.rater1.pk, lab.rater2.pk}
    assert lab.client(lab.rater2).get(lab.url()).status_code == 404


@pytest.mark.django_db
def test_an_owner_cannot_step_out_of_a_pass_to_look_and_come_back():
    lab = Lab(owner_roles=["rater"]).in_coding()
    set_roles(member=lab.owner, roles=["owner"], by=lab.owner.user)
    with pytest.raises(UserError, match="cannot rate blind again"):
        set_roles(member=lab.owner, roles=["owner", "rater"], by=lab.owner.user)


@pytest.mark.django_db
def test_an_owner_who_rates_is_recorded_as_having_supplied_the_key():
    lab = Lab(owner_roles=["rater"]).in_coding()
    assert disclosures(lab.study) == ["Owner supplied or could see the key before coding as a rater."]


def test_nobody_joins_as_a_rater_once_codes_are_open(lab):
    with pytest.raises(UserError, match="nobody can join as a rater"):
        set_roles(member=lab.in_negotiation().viewer, roles=["rater"], by=lab.owner.user)


@pytest.mark.parametrize(("door", "path"), [("url", "report/"), ("api", "respondents/")])
def test_someone_who_was_shown_results_cannot_become_a_rater(lab, door, path):
    add_results(lab.in_coding()).client(lab.viewer).get(getattr(lab, door)(path))
    with pytest.raises(UserError, match="has been shown this study's results"):
        set_roles(member=lab.viewer, roles=["rater"], by=lab.owner.user)


def test_looking_round_a_study_with_no_results_bars_nobody(lab):
    client = lab.with_booklet().client(lab.owner)
    for path in ("report/", "model/", "participants/", "agreement/"):
        client.get(lab.url(path))
    for path in ("report/", "respondents/", "respondent-sets/", "suggestions/"):
        client.get(lab.api(path))
    set_roles(member=lab.owner, roles=["owner", "rater"], by=lab.owner.user)
    assert lab.owner.is_rater


def test_lifting_the_embargo_opens_results_and_stays_on_record(lab):
    lab.in_negotiation()
    assert not lab.rater1.sees_results
    update_study(study=lab.study, by=lab.owner.user, embargo_lifted=True)
    assert lab.rater1.sees_results
    assert not lab.rater1.sees_suggestions
    update_study(study=lab.study, by=lab.owner.user, embargo_lifted=False)
    assert disclosures(lab.study) == ["An owner let raters and adjudicators see results before the coding was final."]


def test_the_log_cannot_be_rewritten(lab):
    for rewrite in (Event.objects.all().delete, Event.objects.first().delete, lambda: Event.objects.update(text="")):
        with pytest.raises(TypeError, match="append-only"):
            rewrite()
