"""ASTI's answer to an item under each setting."""

from collections.abc import Sequence
from functools import cache

from core.booklet import Item
from solver.asti.induction import Fit, Induction
from solver.asti.rules import ADDITION
from solver.interface import Answer, Setting, choose
from solver.vision.ink import similarity
from solver.vision.prepare import Prepared, prepare


def solve(item: Item, settings: Sequence[Setting]) -> list[Answer]:
    scores = option_similarities(prepare(item.cells, item.options), settings)
    answers = {similarities: choose(similarities, item.options) for similarities in set(scores)}
    return [answers[similarities] for similarities in scores]


def option_similarities(item: Prepared, settings: Sequence[Setting]) -> list[tuple[float, ...]]:
    """For each setting, how similar each option is to the predicted picture, compared in place."""
    induction = Induction(item)

    @cache
    def compare(fit: Fit, with_remainder: bool) -> tuple[float, ...]:
        prediction = induction.prediction(fit, with_remainder=with_remainder)
        return tuple(similarity(prediction, option) for option in item.options)

    scores = {setting: compare(induction.winner(setting), ADDITION in setting) for setting in dict.fromkeys(settings)}
    return [scores[setting] for setting in settings]
