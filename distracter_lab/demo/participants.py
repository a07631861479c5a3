"""Simulated participants. They show what a report looks like, and say nothing about real people."""

from collections.abc import Sequence

import numpy as np

from analysis.respondents import OMITTED, RespondentKind, Respondents
from core.codebook import ErrorType, OverlapRule
from core.drawing import DrawnItem

OMISSION_RATE = 0.015
_GROUPS = {
    # How many, their mean ability, and their pull toward R, D, WP and IC distracters.
    "Group A": (54, 0.5, (9.0, 5.0, 7.0, 13.0)),
    "Group B": (66, 0.1, (13.0, 5.0, 7.0, 10.0)),
}


def simulate_participants(drawn: Sequence[DrawnItem], rng: np.random.Generator) -> Respondents:
    """Success follows a Rasch model. An error falls on a distracter in proportion to the person's pull to its type."""
    groups = [name for name, (size, _, _) in _GROUPS.items() for _ in range(size)]
    ability = rng.normal([_GROUPS[name][1] for name in groups], 1.0)
    pull = rng.gamma([_GROUPS[name][2] for name in groups])
    choices = np.empty((len(groups), len(drawn)), dtype=np.uint8)
    for column, item in enumerate(drawn):
        shares = [[codes.shares(OverlapRule.IC_FIRST).get(kind, 0.0) for kind in ErrorType] for codes in item.codes]
        weights = pull @ np.transpose(shares)
        wrong = rng.multinomial(1, weights / weights.sum(axis=1, keepdims=True)).argmax(axis=1) + 1
        solved = rng.logistic(ability - 5 * (item.difficulty - 0.6)) > 0
        choices[:, column] = np.where(solved, item.item.key or OMITTED, wrong)
    choices[rng.random(choices.shape) < OMISSION_RATE] = OMITTED
    return Respondents(
        ids=[f"sim-{number:03}" for number in range(1, len(groups) + 1)],
        kinds=[RespondentKind.SIMULATED] * len(groups),
        choices=choices,
        attributes={
            "group": groups,
            "age": [f"{age:.1f}" for age in rng.normal(11 + ability, 1.8).clip(6, 16.5)],
            "iq": [f"{iq:.0f}" for iq in rng.normal(98 + 8 * ability, 11)],
        },
    )
