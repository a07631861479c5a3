"""Everything that reading a file takes a view on, so that a page, the API or a command can show it and change it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from core.tables import column_key


@dataclass
class Decision:
    key: str
    label: str
    choices: dict[str, str]
    """Each possible answer, and what it means."""
    proposal: str | None = None
    """What the files suggest. With none, the user has to answer."""
    problem: str = ""
    """Why we ask, naming the place."""
    evidence: str = ""
    """Figures that bear on it. These tell of people's choices, so blinded users are not shown them."""
    answer: str | None = None

    @property
    def outcome(self) -> str | None:
        return self.proposal if self.answer is None else self.answer

    @property
    def proposed(self) -> str:
        return self.choices.get(self.proposal or "", "")

    @property
    def options(self) -> list[tuple[str, str]]:
        """The choices other than the proposal."""
        return [choice for choice in self.choices.items() if choice[0] != self.proposal or self.answer]


@dataclass(frozen=True)
class Note:
    text: str
    reveals_results: bool = False


class Unanswered(Exception):
    """Reading cannot go on until the open decisions are answered."""


@dataclass
class Decisions:
    answers: Mapping[str, str]
    made: dict[str, Decision] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    keyed: set[str] = field(default_factory=set)
    """The items on which a value was read as the right answer, so that what was read depends on their keys."""

    def decide(self, decision: Decision) -> str | None:
        """Record a decision and return its outcome. Several files may raise the same one, and share its answer."""
        if (given := self.answers.get(decision.key)) is not None:
            alike = (choice for choice in decision.choices if column_key(choice) == column_key(given))
            decision.answer = given if given in decision.choices else next(alike, None)
        earlier = self.made.get(decision.key)
        if earlier is None or (earlier.outcome is not None and decision.outcome is None):
            self.made[decision.key] = decision
        else:
            earlier.choices = earlier.choices | decision.choices
            earlier.answer = earlier.answer or decision.answer
        return decision.outcome

    def require(self, decision: Decision) -> str:
        if (outcome := self.decide(decision)) is None:
            raise Unanswered
        return outcome

    def doubt(self, key: str, problem: str, evidence: str = "") -> None:
        """Hold the import until the user has looked into something that is probably a mistake."""
        choices = {"accept": "I have checked: read it as it is"}
        self.decide(Decision(f"check:{key}", "Something looks wrong", choices, None, problem, evidence))

    def note(self, text: str, *, reveals_results: bool = False) -> None:
        if (note := Note(text, reveals_results)) not in self.notes:
            self.notes.append(note)

    @property
    def open(self) -> list[Decision]:
        return [decision for decision in self.made.values() if decision.outcome is None]
