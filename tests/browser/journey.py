"""The steps of a study as people take them in a browser, on a real server."""

import csv
import io
from pathlib import Path

from playwright.sync_api import expect

PASSWORD = "a long enough password"


def press(page, name):
    """Click a button or a link in the page's content."""
    main = page.locator("main")
    main.get_by_role("button", name=name).or_(main.get_by_role("link", name=name)).first.click()


def go(page, section):
    page.get_by_role("navigation", name="Study").get_by_role("link", name=section).click()


def upload(field, name, content):
    field.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def download_table(page, link):
    with page.expect_download() as started:
        press(page, link)
    return list(csv.DictReader(io.StringIO(Path(started.value.path()).read_text("utf-8-sig"))))


def sign_up(page, link, name):
    page.goto(link)
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Username").fill(name.replace(" ", ""))
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    press(page, "Create my account")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    return page


def create_study(page, name, booklet_zip, first_item):
    press(page, "New study")
    page.get_by_label("Name", exact=True).fill(name)
    press(page, "Create the study")
    press(page, "Upload the booklet")
    upload(page.locator("main input[type=file]").first, "booklet.zip", booklet_zip)
    page.get_by_role("button", name="Upload", exact=True).click()
    expect(page.get_by_role("heading", name=first_item)).to_be_visible()


def invite(page, role):
    go(page, "Team")
    page.get_by_label("Rater:").uncheck()
    page.get_by_label(f"{role}:").check()
    press(page, "Make an invitation link")
    return page.get_by_label("Invitation link").input_value()


def options_on_desk(page):
    """(Item number, option) for each option to code, in the order that the cursor takes."""
    items = page.evaluate("JSON.parse(document.getElementById('pass').textContent).items")
    return [(item["number"], option) for item in items for option in item["options"] if not option.get("is_key")]


def code_pass(page, code_of):
    """Code a whole pass from the keyboard and submit it. `code_of` gets an item's number and an option's picture."""
    expect(page.locator("#place")).to_contain_text("Item 1 ")
    page.keyboard.type("".join(str(code_of(item, option["picture"]) % 10) for item, option in options_on_desk(page)))
    press(page, "Submit and lock")
    expect(page.get_by_text("submitted and locked")).to_be_visible()


def judge(page, code, text, button):
    if code is not None:
        page.locator(f"input[name=code][value='{code}']").check()
    page.locator("#id_text").fill(text)
    with page.expect_navigation():
        press(page, button)


def run_sweep(page):
    go(page, "Model")
    press(page, "Start the sweep")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_text("Finished", exact=True).first).to_be_visible()


def import_responses(page, content):
    go(page, "Participants")
    upload(page.get_by_label("Response files"), "responses.csv", content)
    press(page, "Upload and preview")
    page.get_by_role("button", name="Import").click()
