import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from core.images import png_bytes
from raters.booklets.models import Proof
from raters.booklets.selectors import booklet_digest, has_pictures, load_item
from raters.booklets.services import booklet_jobs
from tests.core.cutting.pages import as_pdf, is_cut_right, laid_out
from tests.lab import booklet_contents, drawn, run_jobs, zipped


def upload(lab, files):
    uploads = [SimpleUploadedFile(name, content) for name, content in files.items()]
    response = lab.client(lab.owner).post(lab.url("booklet/"), {"files": uploads})
    run_jobs()
    return response


def post(lab, path, **data):
    response = lab.client(lab.owner).post(lab.url(f"booklet/{path}"), data, follow=True)
    run_jobs()
    return response.text


def page(at, style="framed"):
    return png_bytes(laid_out(drawn()[at].item, style, style))


def test_a_standard_zip_goes_straight_in_and_exports_the_same(lab):
    assert upload(lab, {"b.zip": zipped(booklet_contents())}).url == lab.url("booklet/")
    before = booklet_digest(lab.study)
    exported = b"".join(lab.client(lab.owner).get(lab.api("booklet/")).streaming_content)
    response = lab.client(lab.owner).post(lab.api("booklet/"), {"file": SimpleUploadedFile("again.zip", exported)})
    run_jobs()
    assert (response.status_code, booklet_jobs(lab.study).last().state) == (202, "done")
    assert (lab.study.items.count(), booklet_digest(lab.study)) == (5, before)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"C1/4.png": None}, "C1 lacks 4.png"),
        ({"E1/2.png": b"junk"}, "E1/2.png is not an image"),
        ({"key.csv": b"item,answer\nA1,1\n"}, "no key for B1, C1, D1 and E1"),
    ],
)
def test_a_faulty_standard_zip_is_explained_and_imports_nothing(lab, change, message):
    upload(lab, {"b.zip": zipped({name: one for name, one in (booklet_contents() | change).items() if one})})
    assert message in lab.client(lab.owner).get(lab.url("booklet/")).text
    assert (lab.study.items.count(), lab.study.pictures.count()) == (0, 0)


def test_a_pdf_is_reviewed_named_and_keyed_while_a_damaged_file_is_named(lab):
    items = [one.item for one in drawn()[:2]]
    upload(lab, {"scan.PDF": as_pdf(items), "torn.pdf": b"%PDF-1.4 and no more"})
    assert "torn.pdf is a damaged PDF" in post(lab, "review/", action="rename", names="A01-A02")
    post(lab, "review/", action="use")
    assert "2 items have no key yet: A01, A02" in lab.client(lab.owner).get(lab.url("booklet/")).text
    assert all(map(is_cut_right, map(load_item, lab.study.items.all()), items))
    assert "3 answers, but there are 2 items" in post(lab, "key/", line="1 2 3")
    post(lab, "key/", line="c, 5")
    post(lab, "review/", action="use")
    assert list(lab.study.items.values_list("name", "set", "key")) == [("A01", "A", 3), ("A02", "A", 5)]


def test_a_key_file_beside_the_pages_is_used(lab):
    upload(lab, {"B1.png": page(1), "key.csv": b"Item;Answer\nb01;D\n"})
    post(lab, "review/", action="use")
    assert lab.study.items.get().key == 4


def test_one_pages_layout_is_applied_to_the_rest_of_its_set_only(lab):
    upload(lab, {"C1.png": page(2), "C2.png": page(3), "D1.png": page(3)})
    layout = Proof.objects.get(name="C1").parts[0]["layout"]
    boxes = [{"cells": layout["cells"], "options": layout["options"][:5], "matrix": []}]
    post(lab, "review/1/", action="apply", name="C1", boxes=json.dumps(boxes))
    assert [proof.option_count for proof in Proof.objects.all()] == [5, 5, 8]
    boxes[0]["options"][0][2] = 1e9
    assert "lies off the page" in post(lab, "review/1/", action="keep", name="C1", boxes=json.dumps(boxes))


def test_only_an_owner_fetches_scans(lab):
    upload(lab, {"B1.png": page(1)})
    members = (lab.owner, lab.rater1, lab.viewer, lab.adjudicator)
    for path in ("review/", "review/1/", "review/1/0.jpg", "review/matches/"):
        assert [lab.client(one).get(lab.url(f"booklet/{path}")).status_code for one in members] == [200, 403, 403, 403]


def test_imported_codes_take_their_pictures_later(lab):
    lab.with_final_codes()
    options = list(lab.study.items.values_list("options", flat=True))
    upload(lab, {"b.zip": zipped(booklet_contents())})
    assert has_pictures(lab.study)
    assert lab.study.is_final
    assert list(lab.study.items.values_list("options", flat=True)) == options


def test_a_correction_needs_a_reason_and_changes_the_booklets_digest(lab):
    lab.with_booklet().with_final_codes()
    before = booklet_digest(lab.study)
    form = {"what": "picture", "picture-place": "2"}
    new = booklet_contents()["C1/A.png"]
    assert "is required" in post(lab, "items/2/", **form, **{"picture-file": io.BytesIO(new)})
    assert booklet_digest(lab.study) == before
    post(lab, "items/2/", **form, **{"picture-file": SimpleUploadedFile("a.png", new), "picture-reason": "Smudged"})
    assert booklet_digest(lab.study) != before
    assert not lab.study.is_final


def test_boxes_are_corrected_by_mouse_and_keyboard_and_the_key_is_clicked(transactional_db, lab, page_of):
    upload(lab, {"B1.png": page(1)})
    first, second = Proof.objects.get().parts[0]["layout"]["options"][:2]
    browser = page_of(lab.owner)
    browser.goto(lab.url("booklet/review/1/"))
    browser.get_by_role("button", name="Option 1", exact=True).press("2")
    browser.keyboard.press("Shift+ArrowRight")
    browser.get_by_role("button", name="Cell A").drag_to(browser.get_by_role("button", name="Cell C"))
    browser.get_by_role("button", name="Save as checked").click()
    expect(browser.get_by_text("Checked", exact=True)).to_be_visible()
    layout = Proof.objects.get().parts[0]["layout"]
    assert layout["options"][0] == second
    assert layout["options"][1] == pytest.approx([first[0], first[1], first[2] + 2.25, first[3]])
    assert layout["cells"][0] == pytest.approx(layout["cells"][2], abs=5)
    post(lab, "review/", action="use")
    browser.goto(lab.url("booklet/key/"))
    browser.get_by_role("radio", name="4").check()
    browser.get_by_role("button", name="Save the key").click()
    expect(browser.get_by_text("4 · key")).to_be_visible()


def test_dropped_files_are_sorted_by_a_pattern_that_shows_its_matches(transactional_db, lab, page_of):
    stems = {"A": "p", "B": "q", "C": "r", "1": "v1", "2": "v2"}
    files = {f"B1-{new}.png": list(booklet_contents()[f"B1/{old}.png"]) for old, new in stems.items()}
    browser = page_of(lab.owner)
    browser.goto(lab.url("booklet/"))
    browser.evaluate(
        """files => {
          const dataTransfer = new DataTransfer();
          for (const name in files) dataTransfer.items.add(new File([new Uint8Array(files[name])], name));
          dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }""",
        files,
    )
    browser.wait_for_url("**/review/")
    run_jobs()
    expect(browser.get_by_text("and 5 dropped")).to_be_visible()
    browser.get_by_label("How the option files are named").fill("{item}-v{option}.png")
    expect(browser.get_by_text("B1 has 3 cells, 2 options")).to_be_visible()
    browser.get_by_role("button", name="Sort and cut again").click()
    expect(browser.get_by_role("progressbar")).to_be_visible()
    run_jobs()
    expect(browser.get_by_role("heading", name="B1", exact=True)).to_be_visible()
