import io
from dataclasses import replace

import numpy as np
import openpyxl
import pandas
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.reading.responses import read_responses
from analysis.respondents import NOT_ADMINISTERED, NOT_REACHED, OMITTED, ItemKey, RespondentKind
from core.tables import csv_text
from tests.analysis.study import ITEMS, KEYS, NAMES, choices, long, respondents, two_groups, wide

PEOPLE = two_groups()


def reading(*texts, items=ITEMS, **answers):
    files = [(f"file{at}.csv", text if isinstance(text, bytes) else text.encode()) for at, text in enumerate(texts, 1)]
    return read_responses(files, items, answers)


def read(*texts, **options):
    result = reading(*texts, **options)
    assert result.ready, (result.error, result.decisions.open)
    return result.respondents


def questions(*texts, **options):
    return {decision.key: decision.problem for decision in reading(*texts, **options).decisions.open}


def assert_same(people, expected=PEOPLE):
    assert people.ids == expected.ids
    assert people.attribute("group") == expected.attributes["group"]
    assert people.choices.tolist() == expected.choices.tolist()


def shuffled_columns(text):
    return "\n".join(",".join(line.split(",")[::-1]) for line in text.splitlines())


@pytest.mark.parametrize(
    "text",
    [
        wide(PEOPLE),
        long(PEOPLE),
        shuffled_columns(wide(PEOPLE)),
        shuffled_columns(long(PEOPLE)),
        wide(PEOPLE, " ABCDEF".__getitem__),
        wide(PEOPLE, "{}.0".format),
        wide(PEOPLE, "{:.18e}".format) + "Checked against the paper forms",
        wide(PEOPLE, "Option {}".format),
        wide(PEOPLE, "img/opt_{}.PNG".format),
        wide(PEOPLE, names=[f"spm_{name[0].lower()}{int(name[1:]):02}" for name in NAMES]),
        wide(PEOPLE).replace("\n", "\nID,Group" + ",Which piece fits?" * 24 + "\n", 1),
        wide(PEOPLE) + "Total," + ",90" * 24,
        "Matrices study;;\n\n" + wide(PEOPLE).replace(",", ";"),
    ],
    ids=range(13),
)
def test_responses_read_the_same_however_they_are_laid_out(text):
    assert_same(read(text))


def test_of_several_columns_for_an_item_the_one_with_choices_is_taken():
    header = ["id", "group", *(f"{name}_{part}" for name in NAMES for part in ("rt", "acc", "resp"))]
    rows = [
        [
            name,
            group,
            *(cell for choice, key in zip(own, KEYS, strict=True) for cell in (900 + choice, choice == key, choice)),
        ]
        for name, group, own in zip(PEOPLE.ids, PEOPLE.attributes["group"], PEOPLE.choices.tolist(), strict=True)
    ]
    people = read(csv_text(header, rows))
    assert_same(people)
    assert list(people.attributes) == ["group", "file"]


def test_jspsych_files_of_one_person_each_lose_their_other_rows():
    def file(own):
        rows = [["instructions", "<p>Welcome to part 1</p>", "", 5], ["button", "<img src='practice/A1.png'>", 0, 9]]
        for name, choice in zip(NAMES, own.tolist(), strict=True):
            rows += [
                ["fixation", "+", "null", ""],
                ["button", f'<img src="img/v2/{name}.png" width=300>', choice - 1, 7],
            ]
        return csv_text(["trial_type", "stimulus", "response", "rt"], rows)

    files = list(map(file, PEOPLE.choices[:4]))
    assert list(questions(*files)) == ["value:0"]
    people = read(*files, **{"value:0": "first-option"})
    assert people.ids == ["file1", "file2", "file3", "file4"]
    assert people.choices.tolist() == PEOPLE.choices[:4].tolist()


def test_a_psychopy_file_gives_its_participant_and_key_presses():
    header = [
        "picture",
        "corrAns",
        "intro.keys",
        "key_resp.keys",
        "key_resp.corr",
        "trials.thisN",
        "participant",
        "age",
    ]
    rows = [["", "", "space", "", "", "", "007", 9]] + [
        [f"stimuli\\{name}.jpg", key, "", f"num_{choice}" if at else "None", choice == key, at, "007", 9]
        for at, (name, key, choice) in enumerate(zip(NAMES, KEYS, PEOPLE.choices[0].tolist(), strict=True))
    ]
    person = read(csv_text(header, rows))
    assert (person.ids, person.attribute("age")) == (["007"], ["9"])
    assert person.choices[0].tolist() == [OMITTED, *PEOPLE.choices[0, 1:]]


def test_practice_on_the_tests_own_items_is_filtered_out():
    header, *rows = long(PEOPLE).splitlines()
    practice = [row.rpartition(",")[0] + ",1,practice" for row in rows[::24]]
    assert_same(read("\n".join([f"{header},phase", *practice, *(f"{row},test" for row in rows)])))


def test_spss_groups_are_labels_and_its_choices_are_values(tmp_path):
    frame = pandas.DataFrame(PEOPLE.choices.astype(float), columns=NAMES).assign(
        id=PEOPLE.ids, group=[1] * 15 + [2] * 15
    )
    labels = {"group": {1: "control", 2: "clinical"}, "A1": {n: f"Piece {7 - n}" for n in range(1, 7)}}
    pyreadstat.write_sav(frame, tmp_path / "r.sav", variable_value_labels=labels)
    assert_same(read((tmp_path / "r.sav").read_bytes()))


def test_a_demographics_sheet_is_joined_by_id_even_if_excel_dropped_the_zeros():
    book, out = openpyxl.Workbook(), io.BytesIO()
    for line in wide(replace(PEOPLE, attributes={})).splitlines():
        book.active.append(line.split(","))
    sheet = book.create_sheet("People")
    for row in [["Participant", "Group"], *list(zip(range(1, 31), PEOPLE.attributes["group"], strict=True))[::-1]]:
        sheet.append(row)
    book.save(out)
    assert_same(read(out.getvalue()))


def test_demographics_that_contradict_the_responses_are_refused():
    assert "line 2: group is “clinical” for 001" in reading(wide(PEOPLE), "id,group\n001,clinical\n").error


def test_files_for_different_items_add_up():
    parts = (wide(replace(PEOPLE, choices=PEOPLE.choices[:, at]), names=NAMES[at]) for at in (slice(12), slice(12, 24)))
    assert_same(read(*parts))


def test_numbered_columns_find_numbered_items_and_the_declared_codes_apply():
    items = [ItemKey(f"mx{number}", 6, 2) for number in (45, 46, 47)]
    text = '"",reason.4,matrix.45,matrix.46,matrix.47\n5,1,10,0,NA\n6,1,3,-9,88\n'
    assert set(questions(text, items=items)) == {"value:10", "value:0", "value:-9", "value:88"}
    codes = {"value:10": "correct", "value:0": "omitted", "value:-9": "not-reached", "value:88": "not-administered"}
    people = read(text, items=items, **codes)
    assert people.ids == ["5", "6"]
    assert people.choices.tolist() == [[2, OMITTED, OMITTED], [3, NOT_REACHED, NOT_ADMINISTERED]]


def test_columns_that_only_count_the_items_are_not_taken_on_trust():
    text = wide(PEOPLE, names=[f"Q{number}" for number in range(1, 25)])
    assert list(questions(text)) == ["items"]
    assert_same(read_responses([("f", text.encode())], ITEMS, {"items": "Q"}).respondents)


def test_items_numbered_from_zero_are_not_shifted_onto_items_numbered_from_one():
    items = [replace(item, name=str(number)) for number, item in enumerate(ITEMS, 1)]
    assert list(questions(wide(PEOPLE, names=list(map(str, range(24)))), items=items)) == ["items"]


def test_a_letter_among_numbers_is_asked_about():
    assert list(questions(wide(PEOPLE, lambda choice: "a.png" if choice == 6 else f"{choice}.png"))) == ["value:a"]


def test_a_slip_on_a_short_item_does_not_change_the_same_value_on_a_long_one():
    items = [ItemKey("A1", 6, 1), ItemKey("C1", 8, 1)]
    assert read("id,A1,C1\nx,7,7\n", items=items, **{"value:7": "omitted"}).choices.tolist() == [[OMITTED, 7]]


@pytest.mark.parametrize("marks", [("0", "1"), ("FALSE", "TRUE"), ("incorrect", "correct")])
def test_a_scored_sheet_is_refused(marks):
    scored = replace(PEOPLE, choices=(PEOPLE.choices == KEYS).astype(np.uint8))
    assert "scored already" in reading(wide(scored, marks.__getitem__)).error


def test_choices_off_by_one_are_caught_even_when_zero_was_declared_an_omission():
    assert list(questions(wide(PEOPLE, lambda choice: choice - 1), **{"value:0": "omitted"})) == ["check:off-by-one"]


def test_items_in_another_order_are_caught():
    as_text_sorts_them = [NAMES.index(name) for name in sorted(NAMES)]
    text = wide(replace(PEOPLE, choices=PEOPLE.choices[:, as_text_sorts_them]))
    assert list(questions(text)) == ["check:item-order"]
    assert len(read(text, **{"check:item-order": "accept"})) == 30


@pytest.mark.parametrize("count", [1, 10, 200])
def test_a_hard_test_raises_no_false_alarm(count):
    for seed in range(10):
        assert not questions(wide(respondents({"all": choices(count, seed, ability=(0.1, 0.4))})))


@pytest.mark.parametrize("layout", [wide, long])
def test_duplicate_ids_are_asked_about(layout):
    text = layout(replace(PEOPLE, ids=["001", "001", *PEOPLE.ids[2:]]))
    assert "The ID 001 is a duplicate: see file1.csv, line 2 and file1.csv, line" in questions(text)["duplicates"]
    assert read(text, duplicates="first").choices[0].tolist() == PEOPLE.choices[0].tolist()
    assert read(text, duplicates="last").choices[0].tolist() == PEOPLE.choices[1].tolist()
    assert read(text, duplicates="separate").ids[:3] == ["001 (1)", "001 (2)", "003"]


def test_an_unknown_item_and_a_missing_id_are_placed():
    assert (
        "line 2: the booklet has no item Z9"
        in questions(long(PEOPLE).replace(",A1,", ",Z9,", 1))["check:unknown-items"]
    )
    assert "line 3 has responses but no ID" in reading(wide(PEOPLE).replace("\n002", "\n")).error


def test_a_person_in_two_groups_is_placed():
    text = long(PEOPLE).replace("control", "clinical", 1)
    assert "line 2: group is “clinical”, but on line 25 it is “control”" in reading(text).error


def test_the_odd_missing_row_is_an_omission_and_half_a_test_was_not_administered():
    header, *rows = long(PEOPLE).splitlines()
    assert read("\n".join([header, *rows[1:]])).choices[0, 0] == OMITTED
    assert read("\n".join([header, *rows[12:]])).choices[0, 0] == NOT_ADMINISTERED


def test_solve_output_is_read_as_a_model_and_must_agree_with_the_key():
    def output(keys):
        trials = zip(NAMES, PEOPLE.choices[0].tolist(), keys, strict=True)
        rows = (["asti rows", "ASTI", name, choice, choice == key] for name, choice, key in trials)
        return csv_text(["respondent", "group", "item", "choice", "correct"], rows)

    assert read(wide(PEOPLE), output(KEYS)).kinds == [RespondentKind.PERSON] * 30 + [RespondentKind.MODEL]
    beside_zeros = read(output(KEYS), wide(PEOPLE, lambda choice: choice - 1), **{"value:0": "first-option"})
    assert beside_zeros.choices.tolist() == [*PEOPLE.choices.tolist(), PEOPLE.choices[0].tolist()]
    assert list(questions(output(KEYS[::-1]))) == ["check:marks"]


CELLS = st.sampled_from(
    ["", "id", "item", "choice", "group", "correct", "A1", "a2", "B1.png", "Q1", "0", "1", "3", "b", "NA"]
)


@settings(max_examples=300)
@given(st.lists(st.lists(CELLS, min_size=4, max_size=4), min_size=1, max_size=5))
def test_any_table_gives_respondents_a_question_or_an_error(rows):
    result = reading("\n".join(map(",".join, rows)), items=[ITEMS[0], ITEMS[1], ITEMS[12]])
    assert result.error or result.decisions.open or result.respondents.choices.shape == (len(result.respondents), 3)
