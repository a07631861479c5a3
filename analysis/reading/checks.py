"""Catching files that read without a fault and still mean something else."""

from collections.abc import Sequence

import numpy as np

from analysis.reading.decisions import Decisions
from analysis.reading.grid import ABSENT, Grid
from analysis.respondents import Choices, ItemKey, RespondentKind, Respondents, answered, right, tally
from core.booklet import MAX_OPTIONS
from core.names import listing
from core.tables import decimal_number

KEY_CHECKS = {
    "marks": "the file's own marking disagrees with the key.",
    "off-by-one": "its choices look off by one.",
    "item-order": "its choices do not fit the key, so its items or options may be in another order.",
}
"""The checks whose outcome depends on the key, and what each finds."""
CHECKS = (*KEY_CHECKS, "scored", "unknown-items")

_ENOUGH_PEOPLE = 10
_ENOUGH_ITEMS = 8


def check_marks(grid: Grid, choices: Choices, items: Sequence[ItemKey], decisions: Decisions) -> None:
    """Where a file scores its own responses, our scoring must agree."""
    for part, start in zip(grid.parts, grid.starts, strict=False):
        if part.marks is not None:
            own = choices[start : start + len(part.ids)]
            differs = (part.marks != ABSENT) & answered(own) & (part.marks != right(own, items))
            if differs.any():
                row, item = map(int, np.argwhere(differs)[0])
                decisions.doubt(
                    "marks",
                    f"{grid.place(start + row, item)}: the file's own marking of item {items[item].name} disagrees "
                    "with the key. It may use another key, or number the options differently.",
                    f"Responses marked differently in this file: {differs.sum():,}.",
                )


def check_pattern(respondents: Respondents, items: Sequence[ItemKey], files: str, decisions: Decisions) -> None:
    """People mostly agree on the right answer. If they agree on something else, the file is probably misread."""
    choices = respondents.choices[[kind is not RespondentKind.MODEL for kind in respondents.kinds]]
    counts = tally(choices)[:, : MAX_OPTIONS + 2].copy()
    counts[:, [0, -1]] = 0
    seen = np.flatnonzero(counts.sum(axis=1)).tolist()
    if not seen:
        return
    items, counts = [items[at] for at in seen], counts[seen]
    rows, totals = np.arange(len(items)), counts.sum(axis=1)
    keys, options = np.array([item.key for item in items]), np.array([item.options for item in items])
    accuracy, chance = counts[rows, keys].sum() / totals.sum(), (totals / options).sum() / totals.sum()
    favourite = counts.argmax(axis=1)
    if totals.sum() >= 200 and options.min() > 3 and np.count_nonzero(counts.sum(axis=0)) == 2:
        decisions.doubt("scored", f"{files} uses only two values, so it may hold marks and not the options chosen.")

    if accuracy < 1.5 * chance:
        for shift, unused in ((-1, options), (1, np.ones_like(options))):
            shifted = counts[rows, keys + shift].sum() / totals.sum()
            # With the key always in one place, a popular neighbour proves nothing unless an end option is never used.
            telling = len(items) >= _ENOUGH_ITEMS and len(set(keys)) > 2
            telling |= totals.min() >= 5 * _ENOUGH_PEOPLE and not counts[rows, unused].any()
            if telling and shifted > accuracy + 0.15 and (favourite == keys + shift).mean() > 0.5:
                problem = f"{files}: the choices look off by one. Check whether options are counted from 0 or from 1."
                evidence = f"As read, {accuracy:.0%} of choices are right. Moved by one, {shifted:.0%} would be."
                decisions.doubt("off-by-one", problem, evidence)
                return

    shares = counts / totals[:, None]
    odd = (totals >= _ENOUGH_PEOPLE) & (shares[rows, keys] <= 1.25 / options)
    # The favourite must stand three standard errors above guessing.
    odd &= shares.max(axis=1) >= np.maximum(0.4, (1 + 3 * np.sqrt((options - 1) / totals)) / options)
    names = listing(item.name for item, flagged in zip(items, odd, strict=True) if flagged)
    evidence = f"On {names}, people agree on one wrong option, and few choose the key."
    if len(items) >= _ENOUGH_ITEMS and odd.sum() >= max(3, 0.2 * len(items)):
        problem = f"{files}: the choices do not fit the key. The items or their options may be in another order."
        decisions.doubt("item-order", problem, evidence)
    elif odd.any():
        decisions.note(f"{evidence} Check the key and the order of the items.", reveals_results=True)
    elif accuracy < 1.2 * chance:
        text = f"{accuracy:.0%} of choices are right, and guessing gives {chance:.0%}. Check the key and the items."
        decisions.note(text, reveals_results=True)


def compare_totals(respondents: Respondents, items: Sequence[ItemKey], decisions: Decisions) -> None:
    totals = respondents.attribute("score", "total score", "raw score", "total")
    if totals is None:
        return
    scores = right(respondents.choices, items).sum(axis=1).tolist()
    pairs = zip(respondents.ids, map(decimal_number, totals), scores, strict=True)
    differs = {name: total != score for name, total, score in pairs if total is not None}
    if names := [name for name, different in differs.items() if different]:
        text = f"Our scores differ from the file's own for {len(names):,} of {len(differs):,} people: {listing(names)}."
        decisions.note(text, reveals_results=True)
    elif differs:
        decisions.note(f"Our scores equal the file's own for all {len(differs):,} people.", reveals_results=True)
