"""A study's own wording of the codebook, version by version."""

import difflib
from dataclasses import dataclass, replace

from django.db import transaction
from PIL.Image import Image

from core.codebook import CODES, CRITERIA, NONE, Kind
from core.errors import UserError
from core.images import png_bytes
from raters.coding.models import Rewording
from raters.studies.models import Phase, Study, User
from raters.studies.services import record, require_phase

KEYS = {code: str(code % 10) for code in (*CRITERIA, NONE)}
"""The key that gives each code is its last digit: 0 is criterion 10 in Kind I, and "none" in Kind II."""


@dataclass(frozen=True)
class Entry:
    code: int
    name: str
    wording: str
    heading: str
    reworded_in: int = 1
    example_from: int | None = None
    """The version whose own example replaces the drawn one."""

    @property
    def key(self) -> str:
        return KEYS[self.code]


_STANDARD = {
    **{code: Entry(code, one.name, one.wording, one.error_type.label) for code, one in CRITERIA.items()},
    NONE: Entry(NONE, "None", "Not a near miss of the key in any of these ways.", "No Kind II code"),
}


@dataclass(frozen=True)
class Codebook:
    version: int
    entries: dict[int, Entry]

    def of_kind(self, kind: Kind) -> list[Entry]:
        return [self.entries[code] for code in CODES[kind]]


def codebook_of(study: Study) -> Codebook:
    version, entries = 1, dict(_STANDARD)
    for version, code, wording, example in study.rewordings.values_list("version", "criterion", "wording", "example"):
        entries[code] = replace(entries[code], wording=wording, reworded_in=version)
        if example:
            entries[code] = replace(entries[code], example_from=version)
    return Codebook(version, entries)


def current_version(study: Study) -> int:
    return max(study.rewordings.order_by().values_list("version", flat=True), default=1)


@transaction.atomic
def reword(
    *, study: Study, criterion: int, wording: str, seen: int, by: User, reason: str = "", example: Image | None = None
) -> None:
    """`seen` is the version of the criterion that the author started from."""
    require_phase(study, Phase.SETUP, Phase.NEGOTIATION)
    codebook = codebook_of(study)
    if codebook.entries[criterion].reworded_in != seen:
        raise UserError(f"Someone reworded this meanwhile, to: “{codebook.entries[criterion].wording}”")
    if wording == codebook.entries[criterion].wording and example is None:
        raise UserError("That is the wording it has already.")
    version = codebook.version + 1
    png = png_bytes(example) if example else None
    study.rewordings.create(
        version=version, criterion=criterion, wording=wording, example=png, reason=reason, author=by
    )
    record(study, by, f"Criterion {criterion} was reworded, which made version {version} of the codebook.")


def revisions(study: Study) -> list[tuple[Rewording, list[tuple[str, str]]]]:
    """Each rewording, newest first, with its words marked `kept`, `removed` or `added`."""
    wordings = {code: entry.wording for code, entry in _STANDARD.items()}
    found = []
    for rewording in study.rewordings.select_related("author"):
        found.append((rewording, _diff(wordings[rewording.criterion].split(), rewording.wording.split())))
        wordings[rewording.criterion] = rewording.wording
    return found[::-1]


def _diff(old: list[str], new: list[str]) -> list[tuple[str, str]]:
    runs = []
    for change, old_start, old_end, new_start, new_end in difflib.SequenceMatcher(a=old, b=new).get_opcodes():
        before, after = " ".join(old[old_start:old_end]), " ".join(new[new_start:new_end])
        runs += [("kept", after)] if change == "equal" else [("removed", before), ("added", after)]
    return [(mark, words) for mark, words in runs if words]
