"""The coding desk in Chromium: its keys, and codes that must not be lost."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from raters.coding.models import Change
from tests.browser import journey
from tests.browser.journey import press
from tests.lab import add_results

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
SAVES = "**/passes/1/"


def open_desk(page, lab, kind=1):
    page.goto(lab.url(f"coding/{kind}/"))
    expect(page.locator(".choice img").first).to_be_visible()
    return page


@pytest.fixture
def desk(lab, page_of):
    return open_desk(page_of(lab.in_coding().rater1), lab)


def saved(page):
    expect(page.locator("#status")).to_have_text("Saved")


def history(rater):
    changes = Change.objects.filter(rater=rater).values_list("option__item__number", "option__label", "criterion")
    return [f"{item}{label}={code}" for item, label, code in changes]


def sign_in_as(page, lab, member):
    cookies = lab.client(member).cookies.values()
    page.context.add_cookies(
        [{"name": one.key, "value": one.value, "domain": "localhost", "path": "/"} for one in cookies]
    )


def test_a_rater_codes_flags_notes_undoes_and_resumes_by_keyboard(lab, desk):
    desk.keyboard.type("10u3z4t")
    desk.keyboard.type("1 or 2?\n")
    desk.keyboard.type("5")
    desk.keyboard.press("ArrowDown")
    desk.keyboard.type("6")
    saved(desk)
    codes = lab.rater1.codes.order_by("option__item__number", "option__label").values_list("initial", "unsure", "note")
    assert list(codes) == [(1, False, ""), (10, False, ""), (4, True, ""), (5, False, "1 or 2?"), (6, False, "")]
    desk.reload()
    expect(desk.locator("#place")).to_have_text("Item 2 of 5, option b")
    desk.keyboard.type("o")
    expect(desk.locator("#summary")).to_contain_text("31 options still to code. 1 option flagged")
    expect(desk.locator("#submit")).to_be_disabled()
    press(desk, "1 2 left, 1 unsure")
    expect(desk.locator("#place")).to_have_text("Item 1 of 5, option e")


@pytest.mark.standalone
def test_touch_works_on_a_tablet_and_everything_fits(lab, page_of):
    page = open_desk(page_of(lab.in_coding().rater1, has_touch=True), lab)
    page.get_by_role("button", name="Option c").tap()
    page.get_by_role("button", name="7 Foreign").tap()
    saved(page)
    assert history(lab.rater1) == ["1c=7"]
    for _ in range(2):
        page.get_by_role("button", name="Next item").tap()
    for width, height in ((1366, 768), (1366, 650), (1024, 768), (768, 1024)):
        page.set_viewport_size({"width": width, "height": height})
        for part in page.locator(".choice, .criterion, .matrix, canvas").all():
            expect(part).to_be_in_viewport(ratio=0.99)


def test_the_compare_tool_changes_what_is_drawn(lab, desk):
    desk.keyboard.press("ArrowDown")
    # The shuffle can put a blank option first, and turning that changes nothing. The key has a figure.
    item = lab.study.items.get(number=2)
    for _ in range("abcdef".index(item.options.get(number=item.key).label)):
        desk.keyboard.press("ArrowRight")
    drawn = set()
    for key in "cri+":
        desk.keyboard.press(key)
        drawn.add(
            desk.evaluate("new Promise(requestAnimationFrame).then(() => document.querySelector('canvas').toDataURL())")
        )
    assert len(drawn) == 4
    expect(desk.locator("#compare p")).to_have_text("The option, turned 45°, inverted, at 110% over the cell above")


def test_codes_entered_offline_and_across_a_reload_arrive_once_and_in_order(lab, desk):
    desk.route(SAVES, lambda route: route.abort())
    desk.keyboard.type("12z3")
    expect(desk.locator("#status")).to_have_text("4 changes not saved (offline), kept on this computer")
    desk.reload()
    expect(desk.get_by_role("button", name="Option b: 3")).to_be_visible()
    desk.keyboard.type("4")
    desk.unroute(SAVES)
    saved(desk)
    assert history(lab.rater1) == ["1a=1", "1b=2", "1b=None", "1b=3", "1c=4"]


def test_a_lost_acknowledgement_doubles_nothing(lab, desk):
    desk.route(SAVES, lambda route: (route.fetch(), route.abort()), times=2)
    desk.keyboard.type("12")
    saved(desk)
    assert history(lab.rater1) == ["1a=1", "1b=2"]


def test_codes_wait_out_an_expired_sign_in_and_the_next_person_neither_sees_nor_sends_them(lab, desk):
    Session.objects.all().delete()
    desk.keyboard.type("12")
    expect(desk.get_by_role("link", name="Sign in again as Rater1")).to_be_visible()

    sign_in_as(desk, lab, lab.rater2)
    with desk.expect_response(lambda answer: answer.status == 403):
        pass
    next_person = open_desk(desk.context.new_page(), lab)
    expect(next_person.locator("#count")).to_have_text("0 of 36 coded")
    saved(next_person)
    assert not Change.objects.exists()

    sign_in_as(desk, lab, lab.rater1)
    saved(desk)
    assert history(lab.rater1) == ["1a=1", "1b=2"]


def test_a_stale_tab_gets_a_conflict_that_stays_until_it_is_dealt_with(lab, desk):
    stale = open_desk(desk.context.new_page(), lab)
    desk.keyboard.type("1")
    saved(desk)
    stale.keyboard.type("5")
    expect(stale.locator("#status")).to_have_text("1 change not saved")
    expect(stale.get_by_role("button", name="Option a: 1")).to_be_visible()
    stale.reload()
    expect(stale.locator("#rejected")).to_contain_text("Item 1, option a: 5. It was changed in another tab")
    assert history(lab.rater1) == ["1a=1"]
    press(stale, "Use this code")
    saved(stale)
    assert history(lab.rater1) == ["1a=1", "1a=5"]


def test_a_code_for_a_pass_that_was_locked_elsewhere_stays_visible(lab, desk):
    lab.code(lab.rater1, 1)
    desk.keyboard.type("9")
    expect(desk.get_by_role("heading", name="Blind passes")).to_be_visible()
    expect(desk.locator(".rejected").first).to_contain_text("Item 1, option a: 9. Your Kind I pass is locked.")


def test_submitting_waits_for_the_queue(lab, desk):
    desk.route(SAVES, lambda route: route.abort())
    desk.keyboard.type("2" * 36)
    expect(desk.locator("#summary")).to_contain_text("Waiting for your last changes")
    expect(desk.locator("#submit")).to_be_disabled()
    desk.unroute(SAVES)
    press(desk, "Submit and lock")
    expect(desk.get_by_text("submitted and locked")).to_be_visible()
    assert lab.rater1.codes.filter(initial=2).count() == 36


def test_practice_shows_the_right_code_and_why_and_saves_nothing(lab, page_of):
    page = page_of(lab.rater1)
    page.goto(lab.url("coding/1/practice/"))
    first, second = (option for _, option in journey.options_on_desk(page)[:2])
    page.keyboard.type(f"{first['answer'] % 10}")
    expect(page.locator("#feedback")).to_contain_text("Yes, this is")
    page.keyboard.type(f"\n{(second['answer'] + 1) % 10}")
    expect(page.locator("#feedback")).to_contain_text(f"No, this is “{second['answer']} ")
    expect(page.locator("#feedback")).to_contain_text(second["reason"])
    assert not Change.objects.exists()


def test_a_rater_sees_the_others_position_arrive_without_losing_their_own_draft(lab, page_of):
    unit = lab.in_negotiation().unit("A1", 1)
    first, second = page_of(lab.rater1), page_of(lab.rater2)
    for page in (first, second):
        page.goto(lab.url(f"negotiation/1/1/{unit.label}/"))
    first.locator("#id_text").fill("Half a thought")
    journey.judge(second, unit.positions[lab.rater1.pk].initial, "You are right.", "Save and stay")
    expect(first.locator("#positions")).to_contain_text("You are right.")
    expect(first.locator("#positions")).to_contain_text("Agreed")
    expect(first.locator("#id_text")).to_have_value("Half a thought")


def violations(page):
    return [(one["id"], one["nodes"][0]["html"]) for one in Axe().run(page, options=WCAG).response["violations"]]


@pytest.mark.standalone
def test_the_desk_meets_wcag_aa(lab, desk):
    desk.keyboard.type("1u2")
    assert violations(desk) == []
    desk.keyboard.type("o")
    assert violations(desk) == []
    lab.code(lab.rater2, 1)
    sign_in_as(desk, lab, lab.rater2)
    assert violations(open_desk(desk, lab, 2)) == []


@pytest.mark.standalone
def test_the_other_pages_meet_wcag_aa(lab, page_of):
    page = page_of(add_results(lab.in_negotiation()).rater1)
    found = {}
    for path in ("", "coding/", "coding/2/practice/", "agreement/", "negotiation/", "negotiation/1/1/a/", "codebook/"):
        page.goto(lab.url(path))
        found[path] = violations(page)
    assert not any(found.values()), found
