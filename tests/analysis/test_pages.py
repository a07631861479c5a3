import csv
import io
import json
import re
import zipfile
from dataclasses import replace
from datetime import timedelta

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from analysis import services
from analysis.models import Respondent, RespondentSet, Upload
from analysis.respondents import RespondentKind
from analysis.selectors import item_keys
from analysis.status import status
from analysis.views.report import TABS
from core.errors import UserError
from distracter_lab.cli import main
from raters.booklets.models import Option
from raters.booklets.selectors import booklet_digest
from raters.coding.models import Ruling, Suggestion
from raters.jobs.uploads import discard_upload
from raters.studies.models import Phase, Role, Study
from raters.studies.services import record
from tests.analysis.study import CODES, KEYS, choices, respondents, two_groups, wide
from tests.lab import Lab

PEOPLE = two_groups(email=[f"secret{number}@example.org" for number in range(30)])


@pytest.fixture
def coded(lab):
    return lab.with_final_codes(CODES)


def upload(lab, text, name="responses.csv"):
    """The preview's address."""
    files = {"files": SimpleUploadedFile(name, text.encode())}
    return lab.client(lab.owner).post(lab.url("participants/"), files).url


def bring(lab, text, name="responses.csv", **answers):
    client, address = lab.client(lab.owner), upload(lab, text, name)
    client.post(address, {"key": list(answers), "answer": list(answers.values())})
    return client.post(address, {"confirm": ""}, follow=True)


def publish(lab, people, **options):
    study = lab.study
    details = {"name": "A run", "items": item_keys(study)} | options
    return services.publish_respondents(study=study, by=lab.owner.user, respondents=people, **details)


def page(lab, path, who=None):
    response = lab.client(who or lab.owner).get(lab.url(path))
    assert response.status_code == 200, response.text
    return response


def proportions(lab, query=""):
    rows = csv.DictReader(io.StringIO(page(lab, f"report/files/proportions.csv?{query}").text))
    return {(row["group"], row["error_type"]): row for row in rows}


def uploads_on_disk():
    return [
        folder for folder in Upload.objects.values_list("folder", flat=True) if (settings.UPLOADS_DIR / folder).exists()
    ]


def test_a_preview_stores_nothing_and_the_import_keeps_only_the_picked_columns(coded):
    client, address = coded.client(coded.owner), upload(coded, wide(PEOPLE))
    [folder] = uploads_on_disk()
    assert "Import 30 respondents" in client.get(address).text
    assert not Respondent.objects.exists()
    client.post(address, {"confirm": "", "columns_offered": "", "columns": ["group"]})
    assert Respondent.objects.first().attributes == {"group": "control"}
    assert not (settings.UPLOADS_DIR / folder).exists()
    assert status(coded.rater1) == "30 participants."


def test_cancelled_and_abandoned_uploads_are_deleted(coded):
    cancelled, _ = upload(coded, wide(PEOPLE)), upload(coded, wide(PEOPLE))
    folders = uploads_on_disk()
    coded.client(coded.owner).post(cancelled, {"cancel": ""})
    Upload.objects.update(created_at=timezone.now() - timedelta(days=2))
    services.discard_leftovers()
    assert [(settings.UPLOADS_DIR / folder).exists() for folder in folders] == [False, False]
    assert not Upload.objects.exists()


def test_an_upload_whose_files_are_gone_says_so_and_can_be_cancelled(coded):
    client, address = coded.client(coded.owner), upload(coded, wide(PEOPLE))
    discard_upload(Upload.objects.get().folder)
    assert re.search("no longer on the server.*Cancel", client.get(address).text, re.DOTALL)
    client.post(address, {"cancel": ""})
    assert not Upload.objects.exists()


def test_a_choice_that_names_no_option_is_placed_and_nothing_is_imported(coded):
    bad = replace(PEOPLE, choices=PEOPLE.choices.copy())
    bad.choices[4, 2] = 9
    client, address = coded.client(coded.owner), upload(coded, wide(bad))
    assert "responses.csv, line 6: the choice on item A3 is “9”" in client.get(address).text
    assert client.post(address, {"confirm": ""}).status_code == 400
    assert not Respondent.objects.exists()


def test_an_answer_is_previewed_before_it_is_imported(coded):
    client, address = coded.client(coded.owner), upload(coded, wide(PEOPLE, lambda choice: choice - 1))
    answers = {"key": "value:0", "answer": "first-option", "confirm": ""}
    assert client.post(address, answers).url == address
    assert not Respondent.objects.exists()
    client.post(address, answers)
    assert bytes(Respondent.objects.first().choices) == PEOPLE.choices[0].tobytes()


def test_repeating_an_import_does_not_double_it(coded):
    bring(coded, wide(PEOPLE))
    assert "in the study already" in bring(coded, wide(PEOPLE), "copy.csv").text
    assert Respondent.objects.count() == 30


def test_a_file_without_ids_is_recognised_when_renamed_and_longer(coded):
    lines = [line.partition(",")[2] for line in wide(PEOPLE).splitlines()]
    bring(coded, "\n".join(lines[:21]))
    bring(coded, "\n".join(lines), "responses (1).csv")
    assert Respondent.objects.current(coded.study).count() == 30


def test_new_responses_under_old_ids_are_asked_about_and_can_be_undone(coded):
    bring(coded, wide(PEOPLE))
    before, other = proportions(coded), wide(respondents({"control": choices(5, seed=9)}))
    assert "already has other responses under the ID 001" in coded.client(coded.owner).get(upload(coded, other)).text
    bring(coded, other, existing="replace")
    assert Respondent.objects.current(coded.study).count() == 30
    assert proportions(coded) != before
    coded.client(coded.owner).post(coded.url(f"participants/sets/{RespondentSet.objects.last().pk}/remove/"))
    assert proportions(coded) == before
    bring(coded, other, existing="separate")
    assert Respondent.objects.current(coded.study).count() == 35


def test_a_set_that_fails_half_way_leaves_nothing(coded, monkeypatch):
    monkeypatch.setattr(services, "_BATCH", 10)
    steps = iter(range(3))

    def writing():
        if next(steps, None) is None:
            raise UserError("Cancelled.")
        assert not Respondent.objects.current(coded.study).exists()
        return services.transaction.atomic()

    with pytest.raises(UserError):
        publish(coded, PEOPLE, writing=writing)
    assert not RespondentSet.objects.exists()
    assert not Respondent.objects.exists()


def test_a_model_run_replaces_its_predecessor_and_is_left_out_once_the_booklet_changes(coded):
    model = respondents({"ASTI": choices(12, seed=3)}, RespondentKind.MODEL)
    publish(coded, PEOPLE)
    for _ in range(2):
        publish(coded, model, name="Sweep", source="asti", booklet=booklet_digest(coded.study))
    assert proportions(coded)["ASTI", "R"]["n"] == "12"
    assert "designed grid" in page(coded, "report/").text
    erase = coded.url(f"participants/{Respondent.objects.last().pk}/erase/")
    assert coded.client(coded.owner).post(erase).status_code == 404
    Option.objects.update(picture="another")
    assert ("ASTI", "R") not in proportions(coded)
    assert "“Sweep” is left out: it is out of date" in page(coded, "report/").text
    assert "Out of date" in page(coded, "participants/").text


def test_a_blinded_owner_imports_without_seeing_results_and_the_report_gives_the_warning(db):
    lab = Lab(owner_roles=[Role.ADJUDICATOR]).with_final_codes(CODES)
    Study.objects.update(phase=Phase.ADJUDICATION)
    jumbled = wide(replace(PEOPLE, choices=PEOPLE.choices[:, ::-1]))
    preview = lab.client(lab.owner).get(upload(lab, jumbled)).text
    assert "Import 30 respondents" in preview
    assert not re.search("Accuracy|<meter|Score|another order", preview)
    bring(lab, jumbled)
    assert "closed to you" in page(lab, "report/").text
    assert lab.client(lab.owner).get(lab.url("report/files/proportions.csv")).status_code == 403
    assert not lab.owner.saw_results
    assert "may be in another order" in page(lab, "report/", lab.viewer).text


@pytest.mark.parametrize("section", TABS)
def test_every_tab_marks_simulated_people_and_keeps_their_text_as_text(coded, section):
    groups = {"<script>alert(1)</script>": choices(8, 1), "=other": choices(8, 2)}
    publish(coded, respondents(groups, RespondentKind.SIMULATED))
    text = page(coded, f"report/{section}/").text
    assert "This report uses simulated participants" in text
    assert not re.search("<script>|<style| style=", text)


def test_the_report_asks_the_database_the_same_however_many_respondents(coded, django_assert_max_num_queries):
    publish(coded, two_groups(200))
    client = coded.client(coded.owner)
    with django_assert_max_num_queries(22):
        assert "<svg" in client.get(coded.url("report/")).text


def test_a_setting_that_cannot_work_is_explained_beside_the_form(coded):
    publish(coded, PEOPLE)
    assert "There is no item or set called Z9" in page(coded, "report/?items=Z9").text
    assert "Enter a whole number" in page(coded, "report/?seed=x").text
    assert set(proportions(coded, "group_by=")) == {("People", kind) for kind in ("R", "D", "WP", "IC")}


def test_files_that_reveal_the_key_are_the_owners_to_allow(lab):
    lab.with_booklet().with_final_codes()
    people = respondents({"all": choices(6)[:, :5]})
    publish(lab, people)
    assert "data:image/png" not in page(lab, "report/files/report.html", lab.viewer).text
    for name in ("replication.zip", "items.csv", "choices.csv"):
        assert lab.client(lab.viewer).get(lab.url(f"report/files/{name}")).status_code == 404
        assert lab.client(lab.viewer).get(lab.url(f"report/files/{name}?with_key=1")).status_code == 403
    assert lab.client(lab.viewer).get(lab.api("respondents/")).json()["results"][0]["responses"] is None
    Study.objects.update(key_downloads_allowed=True)
    shown = page(lab, "report/files/report.html?with_key=1", lab.viewer).text
    assert "data:image/png" in shown
    assert "reveals the test's answer key" in shown


def test_the_command_gives_the_sites_numbers_from_its_bundle(coded, tmp_path, monkeypatch):
    publish(coded, two_groups(kind=RespondentKind.SIMULATED, age=[str(10 + at % 15) for at in range(30)]))
    publish(coded, respondents({"ASTI": choices(20, seed=3)}, RespondentKind.MODEL))
    query = "match=on&tolerance=2&seed=5&items=A,B1&exclude=003+%3D+ill&with_key=1"
    zipfile.ZipFile(io.BytesIO(page(coded, f"report/files/replication.zip?{query}").content)).extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    main((tmp_path / "README.txt").read_text().split("distracter-lab ")[1].split())
    for name in ("proportions.csv", "tests.csv", "respondents.csv", "methods-and-results.txt"):
        assert (tmp_path / "report" / name).read_bytes() == page(coded, f"report/files/{name}?{query}").content


def test_a_report_on_the_model_coders_suggestions_says_so_everywhere(coded):
    publish(coded, PEOPLE)
    Suggestion.objects.bulk_create(
        Suggestion(option=option, kind=kind, criterion=criterion, confidence=1)
        for option in Option.objects.all()
        for kind, criterion in ((1, 4), (2, 0))
    )
    assert proportions(coded, "on_suggestions=on")["control", "D"]["mean"] == "1.0"
    for path in ("", "files/proportions.svg", "files/tests.csv", "files/report.html", "files/methods-and-results.txt"):
        text = page(coded, f"report/{path}?on_suggestions=on").text.lower()
        assert "provisional" in text
        assert "model-labelled" in text


def test_the_text_for_a_paper_gives_this_studys_agreement(lab):
    publish(lab.finalised(), respondents({"all": choices(6)[:, :5]}))
    for version in (2, 3):
        lab.study.rewordings.create(version=version, criterion=4, wording="Other words", author=lab.owner.user)
    text = page(lab, "report/files/methods-and-results.txt").text
    # The raters differ on 2 of 36 options in Kind I, and on 1 of 31 distracters in Kind II.
    assert "2 raters agreed on 94% of Kind I codes (over all options, including the correct answers; n = 36; " in text
    assert re.search(r"Cohen’s κ = \.9\d\) and 97% of Kind II codes \(over the distracters; n = 31; ", text)
    assert f"Adjudication settled {Ruling.objects.count()} code" in text
    assert "We revised the wording or example of criterion 4 for" in text
    assert "provisional" not in text
    assert "After negotiation (consensus)" in page(lab, "report/sample/").text


def test_the_text_for_a_paper_gives_the_n_of_its_means_and_keeps_notices_out_of_the_method(coded):
    people = two_groups()
    people.choices[:2] = KEYS
    publish(coded, people)
    publish(coded, respondents({"ASTI": choices(2)}, RespondentKind.MODEL), booklet="another")
    record(coded.study, coded.owner.user, "Rater 1 saw the key.", disclose=True)
    above, _, text = page(coded, "report/files/methods-and-results.txt").text.partition("Method\n")
    assert "In control (n = 13), the mean" in text
    assert "Of the 15 in control, 2 made no errors and were left out." in text
    assert "Rater 1 saw the key." in text
    assert "out of date" in above
    assert not re.search("out of date|Adjudication|revised", text)


def test_a_reopened_study_has_one_notice_that_counts_no_missing_types(coded):
    publish(coded, two_groups(kind=RespondentKind.SIMULATED))
    Study.objects.update(phase=Phase.ADJUDICATION)
    [notice] = re.findall('class="report-notice".*', page(coded, "report/").text)
    assert "Every distracter has a type" in notice
    assert "uses simulated participants" in notice


def test_the_page_says_when_a_chosen_group_does_not_exist(coded):
    publish(coded, PEOPLE)
    text = page(coded, "report/?only=nobody&only=CONTROL").text
    assert "There is no group “nobody”. The groups are “control” and “clinical”." in text
    assert "clinical (n =" not in text


def test_a_saved_analysis_keeps_its_settings_and_says_what_has_changed(coded):
    publish(coded, PEOPLE)
    client = coded.client(coded.owner)
    address = client.post(coded.url("report/saved/?match=on&only=control&only=clinical"), {"name": "Main"}).url
    assert "matched on score" in client.get(address).text
    assert "there has been a change" not in client.get(address).text
    Ruling.objects.filter(criterion=1).update(criterion=4)
    assert "there has been a change to the codes." in client.get(address).text
    assert coded.client(coded.viewer).post(coded.url("report/saved/"), {"name": "Main"}).status_code == 400


def test_an_erased_participant_is_gone_from_every_set_and_saved_analysis(coded):
    named = replace(PEOPLE, ids=["P-erase-me", *PEOPLE.ids[1:]])
    publish(coded, named)
    publish(coded, named.only([0]), name="P-erase-me.csv")
    client = coded.client(coded.owner)
    client.post(coded.url("report/saved/?exclude=P-erase-me%3Dill"), {"name": "Main"})
    upload(coded, wide(named))
    client.post(coded.url(f"participants/{Respondent.objects.last().pk}/erase/"))
    rows = [model.objects.values() for model in (Respondent, RespondentSet)]
    assert "erase-me" not in json.dumps(
        [*map(list, [*rows, coded.study.analyses.values(), coded.study.events.values()])], default=str
    )
    assert not Upload.objects.exists()
    reopened = client.get(coded.url(f"report/saved/{coded.study.analyses.get().pk}/"), follow=True)
    assert "there has been a change to the responses" in reopened.text


def test_the_api_imports_reports_and_undoes(coded):
    client = coded.client(coded.owner)
    file = SimpleUploadedFile("r.csv", wide(PEOPLE, lambda choice: choice - 1).encode())
    preview = client.post(coded.api("response-uploads/"), {"files": file}).json()
    assert [decision["key"] for decision in preview["decisions"] if decision["outcome"] is None] == ["value:0"]
    address = coded.api(f"response-uploads/{preview['id']}/")
    assert client.put(address, {"answers": {"value:0": "first-option"}}, "application/json").json()["ready"]
    made = client.post(f"{address}confirm/").json()
    assert made["size"] == 30
    assert client.get(coded.api("respondents/")).json()["results"][0]["responses"]["A1"] == str(PEOPLE.choices[0, 0])
    report = client.get(coded.api("report/")).json()
    assert report["proportions"][0]["mean"] == float(proportions(coded)["control", "R"]["mean"])
    assert client.get(coded.api("report/files/proportions.svg"), headers={"Accept": "image/svg+xml"}).text.startswith(
        "<svg"
    )
    assert coded.client(coded.viewer).delete(coded.api(f"respondent-sets/{made['id']}/")).status_code == 403
    assert client.delete(coded.api(f"respondent-sets/{made['id']}/")).status_code == 204
    assert client.get(coded.api("respondent-sets/")).json()["count"] == 0


def test_a_researcher_imports_matches_and_downloads_in_the_browser(coded, page_of, tmp_path):
    (tmp_path / "zero.csv").write_text(wide(PEOPLE, lambda choice: choice - 1))
    browser = page_of(coded.owner)
    browser.goto(coded.url("participants/"))
    browser.get_by_label("Response files").set_input_files(tmp_path / "zero.csv")
    browser.get_by_role("button", name="Upload and preview").click()
    browser.get_by_label("The value 0 means").select_option("first-option")
    browser.get_by_role("button", name="Update the preview").click()
    browser.get_by_role("button", name="Import 30 respondents").click()
    browser.get_by_role("link", name="Open the report").click()
    browser.get_by_text("Groups, matching and saved analyses").click()
    browser.get_by_label("Match the groups on total score").check()
    browser.get_by_role("button", name="Update the report").click()
    browser.get_by_text("tuples matched on score").wait_for()
    with browser.expect_download() as download:
        browser.get_by_role("link", name="Download CSV").click()
    assert download.value.path().read_text() == page(coded, "report/files/proportions.csv?match=on").text
