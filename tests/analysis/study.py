"""A small made-up study with no pictures: 24 items of 6 options, and seeded respondents."""

import numpy as np

from analysis.respondents import RespondentKind, Respondents
from analysis.stats.coding import Coding
from core.codebook import NONE
from core.codes import OptionCodes
from core.tables import csv_text

NAMES = [f"{letter}{number}" for letter in "AB" for number in range(1, 13)]
KEYS = [(5 * at + at // 6) % 6 + 1 for at in range(len(NAMES))]
KINDS = [(1, NONE), (5, NONE), (9, NONE), (10, 13), (2, 15)]
"""The codes of an item's five distracters, in order: R, D, WP, and two that overlap."""


def distracters(at):
    return [option for option in range(1, 7) if option != KEYS[at]]


CODES = [
    OptionCodes(name, option, True, 7, NONE)
    if option == KEYS[at]
    else OptionCodes(name, option, False, *KINDS[distracters(at).index(option)])
    for at, name in enumerate(NAMES)
    for option in range(1, 7)
]
CODING = Coding(CODES)
ITEMS = CODING.items


def choices(count, seed=0, leaning=(1, 1, 1, 1, 1), ability=(0.4, 0.9)):
    """Each respondent has an ability of their own, and errs on the five distracters in the ratio `leaning`."""
    rng = np.random.default_rng(seed)
    picks = rng.choice(5, size=(count, len(NAMES)), p=np.array(leaning) / sum(leaning))
    wrong = np.array([distracters(at) for at in range(len(NAMES))])[np.arange(len(NAMES)), picks]
    return np.where(rng.random(wrong.shape) < rng.uniform(*ability, (count, 1)), KEYS, wrong).astype(np.uint8)


def respondents(groups, kind=RespondentKind.PERSON, **attributes):
    """`groups` maps each name to its choices."""
    labels = [name for name, own in groups.items() for _ in own]
    ids = [f"{number:03}" for number in range(1, len(labels) + 1)]
    stacked = np.concatenate(list(groups.values())).astype(np.uint8)
    return Respondents(ids, [kind] * len(ids), stacked, {"group": labels, **attributes})


def two_groups(count=15, **options):
    return respondents({"control": choices(count, 1), "clinical": choices(count, 2, (9, 1, 1, 1, 1))}, **options)


def wide(people, spell=str, names=NAMES):
    rows = zip(people.ids, *people.attributes.values(), people.choices.tolist(), strict=True)
    return csv_text(["id", *people.attributes, *names], ([*cells, *map(spell, own)] for *cells, own in rows))


def long(people):
    rows = zip(people.ids, people.attributes["group"], people.choices.tolist(), strict=True)
    trials = ((name, group, *trial) for name, group, own in rows for trial in zip(NAMES, own, strict=True))
    return csv_text(["respondent", "group", "item", "choice"], trials)
