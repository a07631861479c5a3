from collections import Counter

import pytest

from core.codebook import Kind
from core.errors import UserError
from raters.booklets.models import Item, Option
from raters.booklets.services import shuffle_labels
from raters.coding import passes
from raters.coding.models import Change
from raters.coding.passes import Entry
from raters.studies.models import Study


def save(rater, *entries, kind=Kind.ONE):
    return [receipt.outcome for receipt in passes.save_entries(rater=rater, kind=kind, entries=entries)]


def first_code(rater):
    return passes.pass_items(rater, Kind.ONE)[0]["options"][0]["code"]


def test_changes_sent_again_are_stored_once_and_in_order(lab):
    first, second = Entry("r1", "", 1, "a", 3), Entry("r2", "r1", 1, "a", 4)
    assert save(lab.in_coding().rater1, first, first, second) == ["saved"] * 3
    assert save(lab.rater1, first) == ["saved"]
    assert first_code(lab.rater1) == 4
    assert list(Change.objects.values_list("criterion", "actor__username")) == [(3, "rater1"), (4, "rater1")]


def test_a_stale_change_and_those_that_follow_it_overwrite_nothing(lab):
    save(lab.in_coding().rater1, Entry("r1", "", 1, "a", 3))
    stale = Entry("s1", "", 1, "a", 5), Entry("s2", "s1", 1, "a", 6), Entry("s3", "", 1, "b", 7)
    assert save(lab.rater1, *stale) == ["conflict", "conflict", "saved"]
    assert first_code(lab.rater1) == 3


@pytest.mark.parametrize("entry", [Entry("r", "", 1, "a", 11), Entry("r", "", 1, "a", 0), Entry("r", "", 9, "a", 1)])
def test_a_code_that_does_not_fit_is_refused(lab, entry):
    assert save(lab.in_coding().rater1, entry) == ["refused"]


def test_kind_two_stays_shut_until_kind_one_is_submitted(lab):
    rater = lab.in_coding().rater1
    assert save(rater, *(Entry(label, "", 1, label, 11) for label in "abcdef"), kind=Kind.TWO) == ["refused"] * 6
    with pytest.raises(UserError, match="opens once you have submitted Kind I"):
        passes.pass_items(rater, Kind.TWO)


def test_a_pass_with_gaps_cannot_be_submitted(lab):
    lab.in_coding().code(lab.rater1, 1, submit=False)
    revision = passes.pass_items(lab.rater1, Kind.ONE)[1]["options"][2]["revision"]
    save(lab.rater1, Entry("clear", revision, 2, "c", None))
    with pytest.raises(UserError, match=r"Still to code: item 2 c\."):
        passes.submit_pass(rater=lab.rater1, kind=Kind.ONE)


def test_a_submitted_pass_is_locked_but_still_acknowledges_what_it_holds(lab):
    sent = Entry("r1", "", 1, "a", 3)
    stale_rater = lab.in_coding().rater1
    save(stale_rater, sent)
    lab.code(lab.rater1, 1)
    revision = lab.rater1.codes.get(option__item__number=1, option__label="a").revision
    assert save(stale_rater, sent, Entry("late", revision, 1, "a", 5)) == ["saved", "refused"]


def test_one_persons_queue_cannot_be_sent_by_another(lab):
    entry = {"revision": "r", "after": "", "item": 1, "label": "a", "code": 1}
    body = {"queue": lab.in_coding().rater1.queue_name, "entries": [entry]}
    assert lab.client(lab.rater2).post(lab.api("passes/1/"), body, "application/json").status_code == 403
    assert not Change.objects.exists()


def test_a_key_that_is_always_first_falls_under_every_letter(lab):
    Study.objects.update(seed="fixed")
    items = Item.objects.bulk_create(Item(study=lab.study, number=n, name=str(n), key=1) for n in range(1, 301))
    Option.objects.bulk_create(Option(item=item, number=n, label="a") for item in items for n in range(1, 7))
    shuffle_labels(lab.study)
    letters = Counter(Option.objects.filter(number=1).values_list("label", flat=True))
    assert set(letters) == set("abcdef")
    assert max(letters.values()) < 75
    assert Option.objects.values("item", "label").distinct().count() == 1800


def test_the_owner_can_keep_booklet_order(lab):
    lab.in_coding(shuffle_options=False)
    assert all(option.label == "abcdefgh"[option.number - 1] for option in Option.objects.all())
