import pytest
from django.core.files.base import ContentFile
from PIL import Image

from core.codebook import NONE, ErrorType, Kind, OverlapRule
from core.errors import UserError
from raters.coding import corrections, negotiation
from raters.coding.agreement import headline_agreement
from raters.coding.codebooks import codebook_of, revisions, reword
from raters.coding.imports import import_codes_file
from raters.coding.layers import final_codes, load_units
from raters.coding.models import Code
from raters.studies.models import Phase
from raters.studies.services import disclosures, join
from tests.lab import Lab, person, true_codes


def concede(lab, item, kind, after=None):
    unit = lab.unit(item, kind)
    after = after or unit.positions[lab.rater2.pk].revision
    code = unit.positions[lab.rater1.pk].negotiated
    negotiation.take_position(rater=lab.rater2, unit=unit, code=code, rationale="I see it now.", after=after)


def initial_codes():
    return set(Code.objects.exclude(initial=None).values_list("pk", "initial", "initial_version"))


def initial_agreement(lab):
    return [[figure.initial for figure in figures] for figures in headline_agreement(lab.study).values()]


def left(lab):
    return [(unit.item, unit.kind) for unit in negotiation.left_to_rule(load_units(lab.study))]


def test_negotiation_waits_for_every_rater(lab):
    join(study=lab.in_coding().study, user=person("rater3"), roles=["rater"])
    for rater in (lab.rater1, lab.rater2):
        lab.code(rater, 1)
        lab.code(rater, 2)
    with pytest.raises(UserError, match="Rater3 must submit"):
        negotiation.open_negotiation(study=lab.study, by=lab.owner.user)


def test_conceding_changes_only_ones_own_negotiated_code(lab):
    lab.in_negotiation()
    before = initial_codes(), initial_agreement(lab)
    concede(lab, "A1", 1)
    assert (initial_codes(), initial_agreement(lab)) == before
    assert left(lab) == [("B1", 1), ("C1", 2)]
    assert headline_agreement(lab.study)[Kind.ONE][0].negotiated.value == pytest.approx(35 / 36)


def test_a_position_on_a_discrepancy_needs_a_rationale_and_leads_to_the_next_that_waits(lab):
    concede(lab.in_negotiation(), "B1", 1)
    client, (first, *rest) = lab.client(lab.rater1), [topic.units[0] for topic in negotiation.agenda(lab.study)]
    own = first.positions[lab.rater1.pk]
    url, form = lab.url(f"negotiation/1/1/{first.label}/"), {"code": own.initial, "after": own.revision}
    assert "Give a rationale." in client.post(url, form).text
    assert client.post(url, form | {"text": "Mine."}).url == lab.url(f"negotiation/2/3/{rest[-1].label}/")


def test_a_stale_tab_cannot_overwrite_a_position(lab):
    revision = lab.in_negotiation().unit("A1", 1).positions[lab.rater2.pk].revision
    concede(lab, "A1", 1)
    with pytest.raises(UserError, match="another tab"):
        concede(lab, "A1", 1, after=revision)


def test_the_agenda_puts_the_commonest_confusion_first(lab):
    lab.in_coding()
    for rater, code in ((lab.rater1, 5), (lab.rater2, 6)):
        lab.code(rater, 1, always=code)
        lab.code(rater, 2)
    lab.rater2.codes.filter(kind=1, option__item__name="A1").update(initial=1)
    negotiation.open_negotiation(study=lab.study, by=lab.owner.user)
    assert [(topic.confused, len(topic.units)) for topic in negotiation.agenda(lab.study)] == [
        ((5, 6), 30),
        ((1, 5), 6),
    ]
    assert len(left(lab)) == 31  # the five keys need no ruling


def test_notes_and_flags_change_no_figure(lab):
    before = headline_agreement(lab.in_negotiation().study)
    lab.rater1.codes.update(unsure=True, note="Hmm")
    assert headline_agreement(lab.study) == before


def test_rewording_makes_a_version_and_offers_agreed_codes_for_a_recheck(lab):
    lab.in_negotiation()
    before = initial_codes(), initial_agreement(lab)
    reword(
        study=lab.study,
        criterion=1,
        wording="An exact copy of the cell to the left of the blank.",
        seen=1,
        by=lab.owner.user,
    )
    book = codebook_of(lab.study)
    assert (book.version, initial_codes(), initial_agreement(lab)) == (2, *before)
    assert revisions(lab.study)[0][1][:2] == [("removed", "A"), ("added", "An exact")]

    def offered():
        units = [unit for topic in negotiation.agenda(lab.study) for unit in topic.units if unit.agreed is not None]
        return [unit for unit in units if negotiation.awaits(unit, lab.rater1, book)]

    first, *rest = offered()
    assert {unit.option_id for unit in [first, *rest]} == {u.option_id for u in load_units(lab.study) if u.agreed == 1}
    after = first.positions[lab.rater1.pk].revision
    negotiation.take_position(rater=lab.rater1, unit=first, code=1, rationale="", after=after)
    assert len(offered()) == len(rest)
    assert lab.rater1.codes.values_list("initial_version", "negotiated_version").get(
        option=first.option_id, kind=1
    ) == (1, 2)


def test_the_codebook_is_fixed_during_the_blind_passes(lab):
    reword(study=lab.study, criterion=4, wording="Blank.", seen=1, by=lab.owner.user)
    with pytest.raises(UserError, match=r"reworded this meanwhile, to: “Blank\.”"):
        reword(study=lab.study, criterion=4, wording="Empty.", seen=1, by=lab.owner.user)
    assert "Blank." in lab.in_coding().client(lab.rater1).get(lab.url("coding/1/")).text
    with pytest.raises(UserError, match="only in the set-up or negotiation phase"):
        reword(study=lab.study, criterion=4, wording="Empty.", seen=2, by=lab.owner.user)


def test_the_adjudicator_rules_only_on_what_is_left_and_gives_a_reason(lab):
    lab.in_adjudication()
    with pytest.raises(UserError, match="still differ"):
        negotiation.adjudicate(adjudicator=lab.adjudicator, unit=lab.unit("D1", 1), code=4, reason="Why not")
    with pytest.raises(UserError, match="Give a reason"):
        negotiation.adjudicate(adjudicator=lab.adjudicator, unit=lab.unit("A1", 1), code=4, reason=" ")
    with pytest.raises(UserError, match="yet to settle A1 option"):
        negotiation.finalise(study=lab.study, by=lab.owner.user)


def test_final_codes_are_frozen_until_a_logged_reopening(lab):
    assert final_codes(lab.finalised().study) == true_codes()
    with pytest.raises(UserError, match="only in the negotiation phase"):
        concede(lab, "A1", 1)
    negotiation.reopen(study=lab.study, reason="A reviewer asked.", by=lab.owner.user)
    concede(lab, "A1", 1)
    assert (lab.unit("A1", 1).ruling, lab.unit("B1", 1).ruling.reason) == (None, "The first is right.")
    assert disclosures(lab.study) == ["The coding was reopened after it was final: A reviewer asked."]


def test_a_corrected_key_reopens_that_items_kind_two_in_the_later_layers_only(lab):
    lab.finalised()
    before = initial_codes(), initial_agreement(lab)
    corrections.correct_key(
        item=lab.study.items.get(name="D1"), key=lab.distracter("D1").number, reason="Typo", by=lab.owner.user
    )
    assert (initial_codes(), initial_agreement(lab)) == before
    assert (lab.study.phase, left(lab)) == (Phase.NEGOTIATION, [("D1", 2)] * 7)
    for unit in negotiation.left_to_rule(load_units(lab.study)):
        for rater in (lab.rater1, lab.rater2):
            after = unit.positions[rater.pk].revision
            negotiation.take_position(rater=rater, unit=unit, code=NONE, rationale="Again", after=after)
    assert left(lab) == []


def test_a_corrected_picture_is_coded_again_by_a_rater_who_has_not_submitted(lab):
    lab.in_coding().code(lab.rater1, 1, submit=False)
    lab.code(lab.rater2, 1)
    option = lab.distracter("B1")
    corrections.correct_option(
        item=option.item, number=option.number, image=Image.new("L", (9, 9)), reason="Smudge", by=lab.owner.user
    )
    assert list(lab.rater1.codes.filter(initial=None).values_list("option", "kind")) == [(option.pk, 1)]
    assert not lab.rater2.codes.filter(kind=1, initial=None).exists()
    assert list(lab.rater2.codes.filter(kind=1, negotiated=None).values_list("option", "kind")) == [(option.pk, 1)]


def test_initial_codes_made_against_different_keys_are_kept_but_not_compared(lab):
    lab.in_coding()
    for rater, kind in ((lab.rater1, 1), (lab.rater2, 1), (lab.rater1, 2)):
        lab.code(rater, kind)
    item = lab.study.items.get(name="D1")
    corrections.correct_key(item=item, key=lab.distracter("D1").number, reason="Typo", by=lab.owner.user)
    lab.code(lab.rater2, 2)
    negotiation.open_negotiation(study=lab.study, by=lab.owner.user)
    assert [figures[0].n for figures in initial_agreement(lab)] == [36, 31 - 7]
    assert lab.rater1.codes.filter(kind=2).exclude(initial=None).count() == 31
    assert "leave out 7 codes" in lab.client(lab.owner).get(lab.url("agreement/")).text


def test_a_ruling_on_an_imported_error_type_replaces_it_in_both_kinds(lab):
    import_text(lab, "item,option,correct,error_type\nQ1,1,1,\nQ1,2,0,IC\nQ1,3,0,R\n")
    negotiation.reopen(study=lab.study, reason="A slip", by=lab.owner.user)
    assert lab.url("adjudication/2/1/b/") in lab.client(lab.adjudicator).get(lab.url("adjudication/")).text
    negotiation.adjudicate(adjudicator=lab.adjudicator, unit=lab.unit("Q1", 2), code=NONE, reason="Not near")
    assert left(lab) == [("Q1", 1)]
    negotiation.adjudicate(adjudicator=lab.adjudicator, unit=lab.unit("Q1", 1), code=4, reason="Blank")
    assert [one.shares(OverlapRule.IC_FIRST) for one in final_codes(lab.study)] == [{}, {"D": 1}, {"R": 1}]


def test_the_key_of_imported_codes_can_be_corrected_without_pictures(lab):
    import_text(lab, "item,option,correct,error_type\nQ1,1,1,\nQ1,2,0,IC\nQ1,3,0,R\n")
    lab.client(lab.owner).post(lab.url("booklet/items/1/"), {"what": "key", "key-key": 2, "key-reason": "Typo"})
    assert (lab.study.phase, left(lab)) == (Phase.ADJUDICATION, [("Q1", 1), ("Q1", 2)] * 2)


def import_text(lab, text):
    import_codes_file(study=lab.study, file=ContentFile(text.encode(), "codes.csv"), by=lab.owner.user)


@pytest.mark.parametrize("with_pictures", [False, True])
def test_exported_codes_import_into_another_study_unchanged(lab, with_pictures):
    exported = lab.finalised().client(lab.owner).get(lab.url("codes/final.csv")).text
    other = Lab().with_booklet() if with_pictures else Lab()
    import_text(other, exported)
    assert other.study.is_final
    assert other.client(other.owner).get(other.url("codes/final.csv")).text == exported


def test_a_published_coding_of_error_types_imports_and_its_gaps_go_to_the_adjudicator(lab):
    import_text(lab, "Item;Option;Correct;Error type\nQ1;1;1;\nQ1;2;0;wp\nQ1;3;0;\n")
    assert [one.error_type for one in final_codes(lab.study)] == [None, ErrorType.WP, None]
    assert (lab.study.phase, left(lab)) == (Phase.ADJUDICATION, [("Q1", 1)])


def test_the_model_coders_table_cannot_pass_for_a_final_coding(lab):
    with pytest.raises(UserError, match="is model-labelled"):
        import_text(lab, "item,option,correct,kind1,kind2,source\nQ1,1,1,1,,model-labelled\nQ1,2,0,2,,\n")


def test_codes_for_another_booklet_are_refused_whole(lab):
    with pytest.raises(UserError, match="rows that the booklet lacks: Q1 option 1 and Q1 option 2"):
        import_text(lab.with_booklet(), "item,option,correct,kind1,kind2\nQ1,1,1,1,\nQ1,2,0,2,\n")
    assert lab.study.phase == Phase.SETUP


def test_a_closed_negotiation_is_nobodys_turn(lab):
    client = lab.in_negotiation().client(lab.rater1)
    assert "your turn" in client.get(lab.url("negotiation/")).text
    negotiation.close_negotiation(study=lab.study, by=lab.owner.user)
    assert "your turn" not in client.get(lab.url("negotiation/")).text
