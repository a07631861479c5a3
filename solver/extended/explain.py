"""The extended model's reasoning on one item, in pictures."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PIL.Image import Image

from core.booklet import Item
from solver.asti.explain import RUNNERS_UP
from solver.extended.answers import Reasoning
from solver.extended.evidence import fit, places
from solver.extended.mechanisms import ELIMINATION, NOISE, NUMBER, SALIENCE
from solver.extended.rules import BLANK
from solver.interface import Candidate, Explanation, Setting, Step, choose

_NEGLIGIBLE = 0.01


def explain(item: Item, setting: Setting) -> Explanation:
    reasoning = Reasoning(item)
    seen, answer = reasoning.seen, reasoning.answer(setting)
    accounts = list(_accounts(reasoning, item, setting, answer.choice - 1))
    options = [seen.image(option) for option in seen.options]
    steps = [account.application() for account in accounts[:1]]
    added = {SALIENCE: reasoning.salience * SALIENCE.strength(setting), NOISE: reasoning.noise(setting)}
    for switch, pulls in added.items():
        if switch.entry(setting):
            captions = [f"{number}: {pull:+.2f}".replace("-", "−") for number, pull in enumerate(pulls, 1)]
            pictures = list(zip(captions, options, strict=True))
            steps.append(Step(f"{switch.label}, which is added to each option's log odds", pictures))
    return Explanation(
        cells=[seen.image(cell) for cell in seen.cells],
        options=options,
        evidence=[step for account in accounts[:1] for step in account.evidence()],
        steps=steps,
        candidates=[account.candidate() for account in accounts],
        answer=answer,
    )


def _accounts(reasoning: Reasoning, item: Item, setting: Setting, chosen: int) -> Iterator["_Account"]:
    """The rules that do most to put the chosen option ahead, both of the field and of its nearest rival."""
    votes = reasoning.votes(setting)
    others = np.delete(votes, chosen, axis=1)
    lead = 2 * votes[:, chosen] - others.mean(axis=1) - others[:, others.sum(axis=0).argmax()]
    completed = reasoning.evidence.completed.max(axis=2) * reasoning.allowed(setting)
    rules = completed.argmax(axis=1) if ELIMINATION in setting else reasoning.induced(setting)
    telling = [at for at in np.argsort(-lead, kind="stable") if np.ptp(votes[at]) > _NEGLIGIBLE]
    for at in telling[: 1 + RUNNERS_UP]:
        yield _Account(reasoning, item, int(at), int(rules[at]), chosen)


class _Account:
    """One attribute following one rule."""

    def __init__(self, reasoning: Reasoning, item: Item, attribute: int, rule: int, chosen: int) -> None:
        evidence = reasoning.evidence
        self._among, self._rule, self._image = evidence.compared[attribute], evidence.rules[rule], reasoning.seen.image
        self._attribute = self._among.attribute
        odds = evidence.completed[attribute, rule]
        best = choose((odds / odds.sum()).round(6).tolist(), item.options)
        # Several options can meet one rule, and the one to show is then the one that was chosen.
        self._answer = replace(best, choice=chosen + 1) if odds[chosen] > odds.max() / 2 else best
        self._blank = len(item.cells) + self._answer.choice - 1

    def candidate(self) -> Candidate:
        text = f"The {self._attribute.name} of {self._attribute.view.name} {self._rule.text}"
        fits = [self._fit(group) for group in self._rule.shown or self._rule.asked]
        return Candidate(text, float(np.mean(fits)), self._prediction()[1], self._answer)

    def evidence(self) -> list[Step]:
        """In a 2×2 matrix a change has nothing to bear it out, so the change itself is shown."""
        if not self._rule.shown:
            change = self._rule.asked[0][:2]
            return [Step(self._title(change, self._rule.asked[0]), self._pictures(change))]
        return [
            Step(f"{self._title(group, group)}: fit {self._fit(group):.3f}", self._pictures(group))
            for group in self._rule.shown
        ]

    def application(self) -> Step:
        group = self._asked()
        return Step(self._title(group, group), [*self._pictures(group[:-1]), self._prediction()])

    def _asked(self) -> str:
        return max(self._rule.asked, key=self._fit)

    def _prediction(self) -> tuple[str, Image]:
        """A measurement cannot be drawn, so an option that meets the rule stands in."""
        if self._attribute.is_pictorial:
            return "Prediction", self._image(self._rule.relation.draw(self._among, places(self._asked(), self._blank)))
        return f"The {self._attribute.name} of option {self._answer.choice}", self._pictures(BLANK)[0][1]

    def _fit(self, group: str) -> float:
        return float(fit(self._rule.relation.misfit(self._among, np.array([places(group, self._blank)])))[0])

    def _title(self, names: str, group: str) -> str:
        half = len(names) // 2
        joint = " → " if half == 2 else " "
        sides = f"{joint.join(names[:half])} as {joint.join(names[half:])}" if half > 1 else " → ".join(names)
        detail = self._rule.relation.detail(self._among, places(group, self._blank))
        return f"{sides} ({detail})" if detail else sides

    def _pictures(self, names: str) -> list[tuple[str, Image]]:
        attribute = self._attribute
        is_count = attribute.is_amount and NUMBER in attribute.needs
        return [
            (
                f"{name}: {attribute.values[at] * attribute.unit:.0f}" if is_count else name,
                self._image(attribute.view.figures[at].picture),
            )
            for name, at in zip(names, places(names, self._blank), strict=True)
        ]
