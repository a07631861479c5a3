"""Storing and removing respondents, in transactions short enough that nobody else has to wait."""

import time
from collections.abc import Callable, Container, Sequence
from contextlib import AbstractContextManager

from django.db import connection, transaction
from django.utils import timezone

from analysis.models import MAX_ID_LENGTH, Respondent, RespondentSet, Upload
from analysis.respondents import NOT_ADMINISTERED, ItemKey, Respondents
from analysis.selectors import identities
from core.errors import UserError
from raters.jobs.uploads import ABANDONED_AFTER, discard_upload
from raters.studies.models import Study, User
from raters.studies.services import record

_BATCH = 500
_PAUSE = 0.03
"""Seconds between batches. SQLite has no queue: a waiting writer only retries now and then, so it needs a gap."""

Writing = Callable[[], AbstractContextManager[object]]


def publish_respondents(
    *,
    study: Study,
    by: User,
    name: str,
    respondents: Respondents,
    items: Sequence[ItemKey],
    source: str = "",
    booklet: str = "",
    keyed: Container[str] = (),
    staleness_check: str = "",
    doubts: Sequence[str] = (),
    writing: Writing = transaction.atomic,
    on_publishing: Callable[[RespondentSet], None] = lambda _: None,
) -> RespondentSet:
    """Store a set of respondents, wholly or not at all. Do not call this inside a transaction.

    The set replaces any other of the same `source`. With `booklet`, the `booklet_digest` that the responses were made
    for, it goes out of date when that changes. It does too when the key of an item named in `keyed` changes. A job
    passes its `attempt.writing`, and ends itself in `on_publishing`, which shares the last transaction, so that it
    cannot be cancelled once it has published.
    """
    if max(map(len, respondents.ids)) > MAX_ID_LENGTH:
        raise UserError(f"An ID is longer than {MAX_ID_LENGTH} characters. Check which column holds the IDs.")
    given = (respondents.choices != NOT_ADMINISTERED).any(axis=0)
    layout = [[item.name, item.options] for item, kept in zip(items, given, strict=True) if kept]
    choices, who = respondents.choices[:, given], identities(study, respondents)
    with writing():
        made = study.respondent_sets.create(
            name=name[:200],
            source=source,
            items=layout,
            booklet=booklet,
            relied_keys={item.name: item.key for item in items if item.name in keyed},
            staleness_check=staleness_check,
            doubts=list(doubts),
            created_by=by,
        )
    try:
        for start in range(0, len(respondents), _BATCH):
            rows = [
                Respondent(
                    set=made,
                    name=respondents.ids[at],
                    kind=respondents.kinds[at],
                    identity=who[at],
                    attributes={title: values[at] for title, values in respondents.attributes.items()},
                    choices=choices[at].tobytes(),
                )
                for at in range(start, min(start + _BATCH, len(respondents)))
            ]
            with writing():
                Respondent.objects.bulk_create(rows)
            time.sleep(_PAUSE)
        with writing():
            study.lock()
            replaced = list(study.respondent_sets.published().filter(source=source).exclude(source=""))
            study.respondent_sets.filter(pk__in=[old.pk for old in replaced]).update(is_published=False)
            made.is_published = True
            made.save(update_fields=["is_published"])
            on_publishing(made)
    except BaseException:
        _delete(made)
        raise
    for old in replaced:
        _delete(old)
    return made


def remove_set(*, respondent_set: RespondentSet, by: User) -> None:
    """Undo an import, or drop a model run."""
    with transaction.atomic():
        if RespondentSet.objects.published().filter(pk=respondent_set.pk).update(is_published=False):
            count = respondent_set.respondents.count()
            record(respondent_set.study, by, f"A set of respondents was removed. It held {count:,}.")
    _delete(respondent_set)


def _delete(unpublished: RespondentSet) -> None:
    rows = Respondent.objects.filter(set=unpublished.pk)
    while batch := list(rows.values_list("pk", flat=True)[:_BATCH]):
        Respondent.objects.filter(pk__in=batch).delete()
        time.sleep(_PAUSE)
    RespondentSet.objects.filter(pk=unpublished.pk).delete()


def erase_respondent(*, respondent: Respondent, by: User) -> None:
    """Remove every trace of a person: their rows in all sets, their ID in saved analyses, and any waiting upload."""
    study = respondent.set.study
    with transaction.atomic():
        sets = list(
            study.respondent_sets.filter(respondents__identity=respondent.identity).values_list("pk", flat=True)
        )
        Respondent.objects.filter(identity=respondent.identity).delete()
        # A file of one person is often named after them.
        study.respondent_sets.filter(pk__in=sets, respondents=None).delete()
        erased = respondent.name.casefold()
        for saved in study.analyses.all():
            keep, exclude = saved.settings["keep"], saved.settings["exclude"]
            saved.settings["keep"] = [name for name in keep if name.casefold() != erased]
            saved.settings["exclude"] = {name: why for name, why in exclude.items() if name.casefold() != erased}
            saved.save(update_fields=["settings"])
        folders = list(study.response_uploads.values_list("folder", flat=True))
        study.response_uploads.all().delete()
        record(study, by, "A respondent was erased.")
        transaction.on_commit(_empty_journal)
    for folder in folders:
        discard_upload(folder)


def _empty_journal() -> None:
    """SQLite's write-ahead log still holds the pages as they were."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def discard_leftovers() -> None:
    """Housekeeping: sets that a dead process left half written, and uploads that nobody came back to."""
    long_ago = timezone.now() - ABANDONED_AFTER
    for unpublished in RespondentSet.objects.filter(is_published=False, created_at__lt=long_ago):
        _delete(unpublished)
    for upload in Upload.objects.filter(created_at__lt=long_ago):
        discard_upload(upload.folder)
        upload.delete()
