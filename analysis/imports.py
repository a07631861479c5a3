"""Importing response files: upload, preview, then confirm or cancel. Nothing is stored before the confirmation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from django.core.files import File

from analysis.models import RespondentSet, Upload
from analysis.reading.checks import KEY_CHECKS
from analysis.reading.columns import USUAL_ATTRIBUTES, is_row_number
from analysis.reading.decisions import Decision, Decisions
from analysis.reading.responses import read_responses
from analysis.respondents import NOT_ADMINISTERED, Choices, RespondentKind, Respondents, answered, right
from analysis.selectors import item_keys, load_respondents, outdated_sets
from analysis.services import publish_respondents
from analysis.stats.groups import MEASURES
from core.errors import UserError
from core.names import fold, listing
from core.sheets import MAX_BYTES
from core.tables import column_key
from raters.jobs.uploads import discard_upload, save_upload, upload_folder
from raters.studies.models import Membership
from raters.studies.services import record

_USUAL = set(map(column_key, [*USUAL_ATTRIBUTES, *(title for titles, _, _ in MEASURES.values() for title in titles)]))


def upload_responses(*, member: Membership, files: Sequence["File[bytes]"]) -> Upload:
    item_keys(member.study)
    if not files:
        raise UserError("Choose at least one file.")
    if sum(file.size for file in files) > MAX_BYTES:
        raise UserError(f"One import can hold {MAX_BYTES // 2**20} MB. Upload the files in several lots.")
    folder = save_upload(member.study, files)
    return member.study.response_uploads.create(folder=folder, files=[f.name for f in files], created_by=member.user)


def answer(*, upload: Upload, answers: dict[str, str], columns: list[str] | None) -> None:
    upload.answers, upload.columns = answers, columns
    Upload.objects.filter(pk=upload.pk).update(answers=answers, columns=columns)


def cancel(*, upload: Upload) -> None:
    discard_upload(upload.folder)
    upload.delete()


@dataclass(frozen=True)
class ItemAccuracy:
    name: str
    answered: int
    accuracy: float | None
    chance: float


class Preview:
    """What an upload would store, as far as this member may see it."""

    def __init__(self, upload: Upload, member: Membership) -> None:
        self.upload, self.member, self.items = upload, member, item_keys(member.study)
        # Whether choices fit the key would tell a blinded owner about both. Those checks wait for the report.
        self._deferred = {} if member.sees_results else {f"check:{name}": text for name, text in KEY_CHECKS.items()}
        answers = upload.answers | dict.fromkeys(self._deferred, "accept")
        self._stored = load_respondents(member.study, self.items, outdated_sets(member.study))
        reading = read_responses(self._files(), self.items, answers, self._stored)
        self._decisions, self.error, self.respondents = reading.decisions, reading.error, reading.respondents
        if self.respondents is not None:
            self.respondents = _beside_stored(self.respondents, self._stored, upload, self._decisions)
            _note_changed_columns(self.respondents, self._stored, self.columns, self._decisions)

    def _files(self) -> Iterator[tuple[str, bytes]]:
        folder = upload_folder(self.upload.folder)
        for at, name in enumerate(self.upload.files):
            yield name, (folder / str(at)).read_bytes()

    @property
    def ready(self) -> bool:
        return self.respondents is not None and not self._decisions.open

    @cached_property
    def decisions(self) -> list[Decision]:
        shown = [decision for key, decision in self._decisions.made.items() if key not in self._deferred]
        return shown if self.member.sees_results else [replace(decision, evidence="") for decision in shown]

    @property
    def doubts(self) -> list[str]:
        return [text for key, text in self._deferred.items() if key in self._decisions.made]

    @property
    def notes(self) -> list[str]:
        return [note.text for note in self._decisions.notes if self.member.sees_results or not note.reveals_results]

    @property
    def available_columns(self) -> list[str]:
        return list(self.respondents.attributes) if self.respondents else []

    @property
    def columns(self) -> list[str]:
        """The attributes to store: those picked or, at first, the usual few."""
        if self.upload.columns is None:
            return [title for title in self.available_columns if column_key(title) in _USUAL]
        return [title for title in self.available_columns if title in self.upload.columns]

    @cached_property
    def _choices(self) -> Choices | None:
        """These respondents' choices as they will stand, earlier imports included. None for a blinded member."""
        if self.respondents is None or not self.member.sees_results:
            return None
        whole = self._stored.joined_by(self.respondents)
        return whole.choices[list(_places(self.respondents, whole).values())]

    @cached_property
    def scores(self) -> list[int]:
        return [] if self._choices is None else list(right(self._choices, self.items).sum(axis=1).tolist())

    @property
    def accuracies(self) -> list[ItemAccuracy]:
        if (choices := self._choices) is None:
            return []
        counts = zip(self.items, answered(choices).sum(axis=0), right(choices, self.items).sum(axis=0), strict=True)
        return [ItemAccuracy(item.name, int(n), hits / n if n else None, 1 / item.options) for item, n, hits in counts]

    def confirm(self) -> RespondentSet | None:
        """Store the respondents and delete the files. None if they are all stored already, just as they are."""
        if self.respondents is None or not self.ready:
            raise UserError(self.error or f"{self._decisions.open[0].problem} Answer that before importing.")
        # A model's group is its name, and no personal detail.
        kept = [*self.columns, *["group"] * (RespondentKind.MODEL in self.respondents.kinds)]
        attributes = {
            title: values
            for title, values in self.respondents.attributes.items()
            if column_key(title) in map(column_key, kept)
        }
        respondents, made = replace(self.respondents, attributes=attributes), None
        if _records(self._stored.joined_by(respondents)) != _records(self._stored):
            study, user = self.member.study, self.member.user
            made = publish_respondents(
                study=study,
                by=user,
                name=str(self.upload),
                respondents=respondents,
                items=self.items,
                keyed=self._decisions.keyed,
                doubts=self.doubts,
            )
            record(study, user, f"Responses were imported. Respondents: {len(respondents):,}.")
        cancel(upload=self.upload)
        return made


def _records(respondents: Respondents) -> set[tuple[object, ...]]:
    titles = list(map(column_key, respondents.attributes))
    rows = zip(respondents.identities(), respondents.choices, *respondents.attributes.values(), strict=True)
    return {
        (who, choices.tobytes(), frozenset(pair for pair in zip(titles, values, strict=True) if pair[1]))
        for who, choices, *values in rows
    }


def _places(new: Respondents, stored: Respondents) -> dict[int, int]:
    """For each new row whose respondent is stored, the stored row."""
    places = {who: row for row, who in enumerate(stored.identities())}
    return {row: places[who] for row, who in enumerate(new.identities()) if who in places}


def _beside_stored(new: Respondents, stored: Respondents, upload: Upload, decisions: Decisions) -> Respondents:
    """Settle who among the new respondents is in the study already, so that nobody is counted twice."""
    new = _renumbered_like(new, stored)
    if not (known := _places(new, stored)):
        return new
    ours, theirs = new.choices[list(known)], stored.choices[list(known.values())]
    given, had = ours != NOT_ADMINISTERED, theirs != NOT_ADMINISTERED
    # A row's number is no proof that other items were answered by the same person.
    numbered = np.array([[is_row_number(new.ids[row])] for row in known])
    clashes = given & (had | numbered) & (ours != theirs)
    changed = [new.ids[row] for row, clash in zip(known, clashes.any(axis=1), strict=True) if clash]
    decision = Decision(
        "existing",
        "IDs that are in the study already are",
        {"replace": "The same people: merge, preferring these responses", "separate": "Different people: keep both"},
        None if changed else "replace",
        f"The study already has other responses under the ID {listing(changed)}." if changed else "",
    )
    outcome = decisions.decide(decision) if given.any() else "replace"
    if outcome == "separate":
        return replace(
            new, ids=[f"{name} (import {upload.pk})" if row in known else name for row, name in enumerate(new.ids)]
        )
    if outcome:
        decisions.note(
            f"Already in the study, and not counted twice: {len(known):,} of these {len(new):,} respondents. "
            f"Their rows are merged. Responses added: {(given & ~had).sum():,}; replaced: {(clashes & had).sum():,}. "
            "They keep every stored response and column that these files do not give."
        )
    return new


def _note_changed_columns(new: Respondents, stored: Respondents, titles: list[str], decisions: Decisions) -> None:
    known = _places(new, stored)
    for title in titles:
        ours, theirs = new.attributes[title], stored.attribute(title) or [""] * len(stored)
        pairs = ((new.ids[row], ours[row], theirs[old]) for row, old in known.items())
        if changed := [name for name, now, before in pairs if now and before and fold(now) != fold(before)]:
            decisions.note(f"These files give another {title} for {listing(changed)}, which replaces the stored one.")


def _renumbered_like(new: Respondents, stored: Respondents) -> Respondents:
    """A file with no IDs, renamed or exported again with more rows, is known by starting with the same responses."""
    if not is_row_number(new.ids[0]):
        return new
    numbers = [name.rpartition(" row ")[2] for name in new.ids]
    earlier: dict[str, dict[str, int]] = {}
    for row, name in enumerate(stored.ids):
        if is_row_number(name):
            label, _, number = name.rpartition(" row ")
            earlier.setdefault(label, {})[number] = row
    for label, rows in earlier.items() if len(set(numbers)) == len(numbers) else ():
        pairs = [(row, rows[number]) for row, number in enumerate(numbers) if number in rows]
        if len(pairs) > 2 and all(np.array_equal(new.choices[row], stored.choices[old]) for row, old in pairs):
            return replace(new, ids=[f"{label} row {number}" for number in numbers])
    return new
