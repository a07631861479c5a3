"""Checks on the site as a whole."""

import io
from pathlib import Path

import pytest
from django.core.management import call_command
from django.db import OperationalError, connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from core.booklet_folder import booklet_files
from core.drawing import draw_booklet
from distracter_lab import views
from raters.booklets.models import Picture
from raters.coding import passes
from raters.coding.models import Change
from raters.coding.negotiation import open_negotiation
from raters.studies.models import Study
from tests.lab import Lab, add_results


@pytest.mark.django_db
def test_no_migration_is_missing():
    call_command("makemigrations", check=True, dry_run=True, stdout=io.StringIO())


@pytest.mark.django_db
def test_the_api_schema_is_valid_and_has_no_warnings(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=str(tmp_path / "schema.yml"))
    assert "/api/studies/{study_id}/report/" in (tmp_path / "schema.yml").read_text()


def test_pages_are_private_and_allow_no_inline_or_foreign_script(lab):
    page = lab.client(lab.owner).get(lab.url())
    assert page["Cache-Control"] == "no-store"
    assert "default-src 'none'; script-src 'self';" in page["Content-Security-Policy"]


def test_what_does_not_exist_is_a_404_in_the_callers_own_format(lab):
    client = lab.client(lab.owner)
    assert client.get(f"/studies/{10**30}/").status_code == 404
    for path in (f"/api/studies/{10**30}/", lab.api("nothing/"), lab.api(f"runs/{10**30}/")):
        assert (client.get(path).status_code, list(client.get(path).json())) == (404, ["detail"])


def test_users_text_stays_text_on_pages_and_in_file_names(lab):
    lab.in_negotiation()
    hostile = '<script>alert("x")</script>\r\n'
    Study.objects.update(name=hostile, description=hostile)
    lab.rater2.codes.update(note=hostile, rationale="=1+1")
    type(lab.outsider).objects.update(name=hostile)
    client = lab.client(lab.owner)
    for path in ("", "team/", "settings/", "agreement/", "negotiation/", "negotiation/1/1/a/", "coding/"):
        page = client.get(lab.url(path)).text
        assert "&lt;script&gt;" in page
        assert "<script>alert" not in page
    export = client.get(lab.url("codes/all-layers.csv"))
    assert export["Content-Disposition"] == 'attachment; filename="scriptalertxscript-all-layers.csv"'
    assert ",'=1+1" in export.text


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (OSError(28, "No space left on device"), "disk is full"),
        (OperationalError("database or disk is full"), "disk is full"),
        (OperationalError("connection refused"), "database cannot be reached"),
    ],
)
def test_an_outage_is_explained(lab, monkeypatch, error, words):
    def fail(member):
        raise error

    monkeypatch.setattr(views, "guidance", fail)
    client = lab.client(lab.owner)
    client.raise_request_exception = False
    assert words in client.get(lab.url()).text
    assert client.get(lab.url()).status_code == 503


@pytest.mark.django_db
def test_an_oversized_upload_is_refused_before_it_is_read():
    answer = Client().post("/sign-in/", CONTENT_LENGTH=str(17 * 2**30))
    assert (answer.status_code, "16 GB at most" in answer.text) == (413, True)


def test_deleting_a_study_needs_its_name_and_spares_another_with_the_same_pictures(
    lab, settings, django_capture_on_commit_callbacks
):
    add_results(lab.finalised())
    other = Lab().in_negotiation()
    kept = other.study.pictures.count(), other.study.changes.count()
    client = lab.client(lab.owner)
    assert client.post(lab.url("settings/delete/"), {"name": "Test"}).status_code == 400
    with django_capture_on_commit_callbacks(execute=True):
        client.post(lab.url("settings/delete/"), {"name": "Test study"})
    assert list(Study.objects.all()) == [other.study]
    assert (Picture.objects.count(), Change.objects.count()) == kept
    assert not list(Path(settings.UPLOADS_DIR).glob(f"{lab.pk}-*"))


@pytest.mark.django_db
def test_query_counts_do_not_grow_with_the_booklet():
    def counts(per_set):
        lab = Lab().with_booklet(dict(booklet_files(one.item for one in draw_booklet(3, per_set))))
        passes.open_coding(study=lab.study, by=lab.owner.user)
        found = {}

        def visit(member, *paths):
            client = lab.client(member)
            for path in paths:
                with CaptureQueriesContext(connection) as queries:
                    assert client.get(lab.url(path)).status_code == 200
                found[lab.study.phase, path] = len(queries)

        visit(lab.rater1, "", "coding/", "coding/1/")
        for kind in (1, 2):
            for rater, code in ((lab.rater1, 1), (lab.rater2, 2)):
                lab.code(rater, kind, always=code + 10 * (kind - 1))
        open_negotiation(study=lab.study, by=lab.owner.user)
        visit(lab.rater1, "", "negotiation/", "negotiation/1/1/a/", "agreement/", "adjudication/", "booklet/")
        visit(lab.owner, "codes/final.csv", "codes/all-layers.csv", "codes/history.csv")
        return found

    assert counts(1) == counts(2)
