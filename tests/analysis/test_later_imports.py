from itertools import count

import numpy as np
import pytest
from django.db import connection

from analysis.models import Respondent, RespondentSet
from analysis.respondents import NOT_ADMINISTERED, RespondentKind, Respondents
from analysis.selectors import item_keys, load_respondents, outdated_sets
from analysis.services import publish_respondents
from raters.booklets.models import Option
from tests.analysis.study import CODES
from tests.analysis.test_pages import bring, page, upload

FIRST, SECOND = "id,group,A1,A2\n007,control,1,2\nb,clinical,3,4\n", "id,A3\nb,6\n007,5\n"
NONE = NOT_ADMINISTERED


@pytest.fixture
def coded(lab):
    return lab.with_final_codes(CODES)


def stored(lab):
    people = load_respondents(lab.study, item_keys(lab.study), outdated_sets(lab.study))
    rows = zip(people.ids, people.choices[:, :3].tolist(), *people.attributes.values(), strict=True)
    return {name: rest for name, *rest in rows}


def preview(lab, text):
    return lab.client(lab.owner).get(upload(lab, text)).text


def undo(lab, respondent_set):
    lab.client(lab.owner).post(lab.url(f"participants/sets/{respondent_set.pk}/remove/"))


def test_a_second_part_of_the_test_adds_to_the_first(coded):
    bring(coded, FIRST)
    assert "Responses added: 2; replaced: 0." in preview(coded, SECOND)
    bring(coded, SECOND, "second.csv")
    assert stored(coded) == {"007": [[1, 2, 5], "control"], "b": [[3, 4, 6], "clinical"]}
    assert "group: clinical" in page(coded, "participants/").text
    listed = coded.client(coded.owner).get(coded.api("respondents/")).json()["results"][0]
    assert (listed["attributes"], listed["responses"]) == ({"group": "clinical"}, {"A1": "3", "A2": "4", "A3": "6"})
    assert "in the study already, so nothing has changed" in bring(coded, FIRST).text


@pytest.mark.parametrize(("part", "left"), [(0, [[NONE, NONE, 6]]), (1, [[3, 4, NONE], "clinical"])])
def test_either_part_can_be_undone_and_erasing_reaches_both(coded, part, left):
    bring(coded, FIRST)
    bring(coded, SECOND)
    erased = Respondent.objects.current(coded.study).get(name="007")
    coded.client(coded.owner).post(coded.url(f"participants/{erased.pk}/erase/"))
    undo(coded, RespondentSet.objects.all()[part])
    assert stored(coded) == {"b": left}


@pytest.mark.parametrize("queries_before", range(4))
def test_a_set_that_is_replaced_during_a_reading_is_read_whole(coded, queries_before):
    study, user, items, queries = coded.study, coded.owner.user, item_keys(coded.study), count()

    def run(choice):
        choices = np.full((3, len(items)), choice, np.uint8)
        people = Respondents(list("abc"), [RespondentKind.MODEL] * 3, choices, {})
        publish_respondents(study=study, by=user, name="Run", respondents=people, items=items, source="run")

    def interrupt(execute, *query):
        if next(queries) == queries_before:
            run(2)
        return execute(*query)

    run(1)
    with connection.execute_wrapper(interrupt):
        read = load_respondents(study, items, [])
    assert read.choices[:, 0].tolist() == [2 if queries_before < 3 else 1] * 3


def test_only_two_responses_to_one_item_are_a_question(coded):
    bring(coded, FIRST)
    later = "id,group,A2,A3\n007,other,2,5\nb,,1,6\n"
    shown = preview(coded, later)
    assert "already has other responses under the ID b." in shown
    assert "another group for 007," in shown
    bring(coded, later, existing="replace")
    assert stored(coded) == {"007": [[1, 2, 5], "other"], "b": [[3, 1, 6], "clinical"]}


def test_a_demographics_sheet_by_itself_joins_the_stored_people(coded):
    bring(coded, FIRST)
    assert "names none of the items" in preview(coded, "id,age\nstranger,40\n")
    bring(coded, "id,age\n7,12\nstranger,40\n")
    assert stored(coded) == {"007": [[1, 2, NONE], "control", "12"], "b": [[3, 4, NONE], "clinical", ""]}
    undo(coded, RespondentSet.objects.first())
    assert stored(coded) == {}


def test_a_code_for_the_right_answer_depends_only_on_the_keys_that_it_stood_for(coded):
    bring(coded, "id,A1,A2\na,99,2\nb,3,4\n", **{"value:99": "correct"})
    Option.objects.update(picture="another")
    coded.study.items.filter(name="A2").update(key=1)
    assert stored(coded)["a"] == [[1, 2, NONE]]
    coded.study.items.filter(name="A1").update(key=2)
    shown = page(coded, "report/").text
    assert "<h1>The responses are out of date</h1>" in shown
    assert "“responses.csv” is left out" in shown
