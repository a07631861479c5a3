"""What the coder proposes for one option in one kind, and why."""

from dataclasses import dataclass

from solver.vision.ink import Ink

STRONG = 0.9
"""Only a match of whole pictures reaches this confidence."""
EXACT, MEASURED, LIKELY, BY_ELIMINATION = 0.99, 0.8, 0.65, 0.6
"""The most confidence that each sort of evidence can give. They rank suggestions, and are not probabilities."""


@dataclass(frozen=True, eq=False)
class Finding:
    criterion: int
    confidence: float
    evidence: str
    """It speaks only of what the pass shows: never of the key in Kind I, nor of the matrix in Kind II."""
    pictures: tuple[tuple[str, Ink], ...] = ()
    """With their captions, to be seen beside the option."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "confidence", round(self.confidence, 2))
