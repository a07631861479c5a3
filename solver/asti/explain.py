"""ASTI's reasoning on one item, in pictures."""

from itertools import islice

from PIL.Image import Image

from core.booklet import Item
from solver.asti.induction import Fit, Induction
from solver.asti.rules import ADDITION, Rule
from solver.interface import Candidate, Explanation, Setting, Step, choose
from solver.vision.ink import Offset, similarity
from solver.vision.prepare import prepare

RUNNERS_UP = 5


def explain(item: Item, setting: Setting) -> Explanation:
    seen = prepare(item.cells, item.options)
    induction = Induction(seen)
    fits = list(islice(induction.ranking(setting), 1 + RUNNERS_UP))
    candidates = []
    for fit in fits:
        prediction = induction.prediction(fit, with_remainder=ADDITION in setting)
        answer = choose([similarity(prediction, option) for option in seen.options], item.options)
        candidates.append(Candidate(_describe(fit.rule), fit.mean, seen.image(prediction), answer))
    return Explanation(
        cells=[seen.image(cell) for cell in seen.cells],
        options=[seen.image(option) for option in seen.options],
        evidence=_evidence(induction, fits[0]),
        steps=[_application(induction, fits[0], candidates[0].prediction, ADDITION in setting)],
        candidates=candidates,
        answer=candidates[0].answer,
    )


def _evidence(induction: Induction, fit: Fit) -> list[Step]:
    steps = []
    for analogy, match in zip(fit.rule.over.analogies, fit.matches, strict=True):
        title = f"{_arrow(analogy)}: similarity {match.similarity:.3f}"
        pictures = _transforming(induction, fit.rule, analogy[:-1], match.offset)
        pictures.append((f"Compared with {analogy[-1]}", induction.item.image(induction.cell(analogy[-1]))))
        steps.append(Step(f"{title}, the winning analogy" if analogy == fit.best[0] else title, pictures))
    return steps


def _application(induction: Induction, fit: Fit, prediction: Image, with_remainder: bool) -> Step:
    analogy, offset = fit.best
    names = fit.rule.over.applied_to
    pictures = _transforming(induction, fit.rule, names, offset)
    if with_remainder:
        remainder = induction.remainder(fit)
        verb = "Plus what was gained" if remainder.is_added else "Less what was lost"
        pictures.append((f"{verb} in {_arrow(analogy)}", induction.item.image(remainder.ink)))
    return Step(_arrow(f"{names}?"), [*pictures, ("Prediction", prediction)])


def _transforming(induction: Induction, rule: Rule, names: str, offset: Offset) -> list[tuple[str, Image]]:
    down, right = offset
    moves = [(down, "down", "up"), (right, "right", "left")]
    words = [f"{abs(by)} px {forward if by > 0 else back}" for by, forward, back in moves if by]
    caption = ", ".join([rule.transform.name.capitalize(), *words])
    inks = [*((name, induction.cell(name)) for name in names), (caption, induction.transformed(rule, names, offset))]
    return [(title, induction.item.image(ink)) for title, ink in inks]


def _describe(rule: Rule) -> str:
    analogies = ", ".join(map(_arrow, rule.over.analogies))
    return f"{rule.transform.name.capitalize()}, along {rule.over.direction} ({analogies})"


def _arrow(analogy: str) -> str:
    return f"{' with '.join(analogy[:-1])} → {analogy[-1]}"
