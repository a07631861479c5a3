"""A whole study in Chromium, with four people and a real worker, checked against sums done here by hand."""

import random
import statistics
from collections import Counter, defaultdict

import pytest
from playwright.sync_api import expect

from core.images import digest
from tests.browser import journey
from tests.browser.journey import go, press
from tests.lab import booklet_contents, drawn, next_code, true_codes, zipped

TRUTH = {(one.item, one.option): one for one in true_codes()}
OPTION_OF = {
    (number, digest(picture)): (one.item.name, option)
    for number, one in enumerate(drawn(), 1)
    for option, picture in enumerate(one.item.options, 1)
}
DISTRACTERS = [name for name, codes in TRUTH.items() if not codes.correct]
# The second rater slips on these. They concede the first of Kind I, and the adjudicator overrules both on the second.
SLIPS = {1: [DISTRACTERS[0], DISTRACTERS[12]], 2: [DISTRACTERS[20]]}
RULED = 4


def given(rater, kind, name):
    code = TRUTH[name].kind1 if kind == 1 else TRUTH[name].kind2
    return next_code(kind, code) if rater == 2 and name in SLIPS[kind] else code


def agreement_by_hand(kind):
    pairs = [(given(1, kind, name), given(2, kind, name)) for name in (TRUTH if kind == 1 else DISTRACTERS)]
    observed = sum(a == b for a, b in pairs) / len(pairs)
    first, second = (Counter(codes) for codes in zip(*pairs, strict=True))
    chance = sum(first[code] * second[code] for code in first) / len(pairs) ** 2
    return f"{observed:.1%}", f"{(observed - chance) / (1 - chance):.2f}".lstrip("0")


def error_type(name):
    kind1 = RULED if name == SLIPS[1][1] else TRUTH[name].kind1
    return "IC" if TRUTH[name].kind2 else "R" if kind1 <= 3 else "D" if kind1 <= 7 else "WP"


def proportions_by_hand(responses):
    errors = defaultdict(list)
    for row in responses:
        if (name := (row["item"], int(row["choice"]))) in DISTRACTERS:
            errors[row["group"], row["respondent"]].append(error_type(name))
    shares = defaultdict(list)
    for (group, _), types in errors.items():
        for one in ("R", "D", "WP", "IC"):
            shares[group, one].append(types.count(one) / len(types))
    return {name: (len(values), statistics.mean(values), statistics.stdev(values)) for name, values in shares.items()}


def test_a_study_runs_from_booklet_to_report(server, open_page):
    owner = journey.sign_up(open_page(server.url), server.first_link, "Owner")
    journey.create_study(owner, "First study", zipped(booklet_contents()), "A1")
    raters = {n: journey.sign_up(open_page(server.url), journey.invite(owner, "Rater"), f"Rater {n}") for n in (1, 2)}
    adjudicator = journey.sign_up(open_page(server.url), journey.invite(owner, "Adjudicator"), "Adjudicator")
    go(owner, "Blind passes")
    press(owner, "Open the blind passes")

    for n, page in raters.items():
        go(page, "Blind passes")
        for kind, label in ((1, "Kind I"), (2, "Kind II")):
            press(page, f"Code {label}")
            expect(page.locator(".choice.key")).to_have_count(kind - 1)
            expect(page.get_by_alt_text("The matrix")).to_have_count(2 - kind)
            journey.code_pass(page, lambda *picture, n=n, kind=kind: given(n, kind, OPTION_OF[picture]))

    press(owner, "Open negotiation")
    for kind in (1, 2):
        expect(owner.locator(f"#kind{kind} dd")).to_have_text(agreement_by_hand(kind))

    for n, page in raters.items():
        go(page, "Negotiation")
        press(page, "Go to my next one")
        for _ in range(3):
            concedes = n == 2 and page.get_by_role("heading", level=1).inner_text().startswith("A1")
            journey.judge(page, TRUTH[SLIPS[1][0]].kind1 if concedes else None, f"Reason {n}", "Save and go on")
    owner.reload()
    expect(owner.locator("#kind1")).to_contain_text(f"Consensus now: {1 - 1 / len(TRUTH):.1%}")

    go(adjudicator, "Negotiation")
    press(adjudicator, "Close the negotiation")
    press(adjudicator, "Settle the first")
    for code in (RULED, TRUTH[SLIPS[2][0]].kind2):
        journey.judge(adjudicator, code, "My reason", "Save the ruling")
    press(adjudicator, "Finalise the coding")

    go(owner, "Codes")
    layers = [
        (row["layer"], row["coder"], int(row["code"]))
        for row in journey.download_table(owner, "all-layers.csv")
        if (row["item"], int(row["option"]), row["kind"]) == (*SLIPS[1][0], "1")
    ]
    right, wrong = (given(n, 1, SLIPS[1][0]) for n in (1, 2))
    assert layers == [
        ("initial", "Rater 1", right),
        ("negotiated", "Rater 1", right),
        ("initial", "Rater 2", wrong),
        ("negotiated", "Rater 2", right),
        ("final", "", right),
    ]

    journey.run_sweep(owner)
    model = journey.download_table(owner, "responses")
    assert len({row["respondent"] for row in model}) == 96

    rng = random.Random(1)
    people = [
        {"respondent": f"p{n}", "group": ["young", "old"][n % 2], "item": one.item.name, "choice": choice}
        for n in range(30)
        for one in drawn()
        for choice in [one.item.key if rng.random() < 0.5 else rng.randint(1, len(one.item.options))]
    ]
    lines = [",".join(people[0]), *(",".join(map(str, row.values())) for row in people)]
    journey.import_responses(owner, "\n".join(lines).encode())

    go(owner, "Report")
    expect(owner.locator("main svg").first).to_contain_text("ASTI")
    reported = {
        (row["group"], row["error_type"]): (int(row["n"]), float(row["mean"]), float(row["sd"]))
        for row in journey.download_table(owner, "Download CSV")
    }
    expected = proportions_by_hand(people + model)
    assert reported.keys() == expected.keys()
    assert {group for group, _ in reported} == {"young", "old", "ASTI"}
    for name, figures in expected.items():
        assert reported[name] == pytest.approx(figures)
