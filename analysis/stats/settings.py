"""The choices that an analyst makes."""

from dataclasses import dataclass, field, fields
from typing import Any

from core.codebook import OverlapRule
from core.errors import UserError

MAX_TOLERANCE = 5
MAX_SEED = 2**31 - 1


@dataclass(frozen=True)
class Settings:
    group_by: list[str] | None = None
    """The columns whose values, crossed, make the groups. With None, `group` if there is such a column."""
    age_cutoff: float | None = None
    only: list[str] = field(default_factory=list)
    """The groups to compare, or all."""
    match: bool = False
    tolerance: int = 1
    rule: OverlapRule = OverlapRule.IC_FIRST
    items: list[str] = field(default_factory=list)
    """The items or sets whose errors are analysed, or all. Scores still count every item."""
    common_items: bool = False
    """Leave out, from scores too, any item that someone was not given."""
    margin: float = 0.05
    seed: int = 2013
    keep: list[str] = field(default_factory=list)
    """IDs for whom the exclusion rule is overruled."""
    exclude: dict[str, str] = field(default_factory=dict)
    """IDs to leave out, each with its reason."""

    def __post_init__(self) -> None:
        if not 0 <= self.tolerance <= MAX_TOLERANCE:
            raise UserError(f"The matching tolerance should be from 0 to {MAX_TOLERANCE} points.")
        if not 0 < self.margin < 1:
            raise UserError("The equivalence margin is a proportion, so it should be between 0 and 1.")
        if not 0 <= self.seed <= MAX_SEED:
            raise UserError(f"The seed should be from 0 to {MAX_SEED}.")
        if self.age_cutoff is not None and not 0 < self.age_cutoff < 120:
            raise UserError("The age cutoff should be between 0 and 120 years.")

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Settings":
        """The reverse of `dataclasses.asdict`."""
        known = {part.name: saved[part.name] for part in fields(cls) if part.name in saved}
        known["rule"] = OverlapRule(known.get("rule", cls.rule))
        for name, value in known.items():
            default = getattr(cls(), name)
            if default is not None and not isinstance(value, type(default)):
                raise UserError(f"The setting {name} cannot be {value!r}.")
        return cls(**known)
