"""Storing a booklet: its pictures a few at a time, then all its items at once."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.files import File
from django.db import transaction
from PIL.Image import Image

from core import booklet
from core.booklet import OPTION_LETTERS
from core.booklet_folder import read_key
from core.errors import UserError
from core.images import digest, png_bytes
from core.names import fold, listing
from raters.booklets.models import Item, Option, Picture
from raters.booklets.selectors import has_pictures, items_of, options_of
from raters.jobs.attempts import Attempt
from raters.jobs.models import Job, JobQuerySet
from raters.jobs.services import enqueue
from raters.jobs.uploads import save_upload
from raters.studies.models import Phase, Study, User
from raters.studies.services import record, require_phase

_TASKS = "raters.booklets."


@dataclass(frozen=True)
class Draft:
    """An item that is not saved yet, with its options' digests."""

    item: Item
    options: Sequence[str]


def booklet_jobs(study: Study) -> JobQuerySet:
    return Job.objects.filter(study=study, parent=None, task__startswith=_TASKS)


def require_booklet_at_rest(study: Study) -> None:
    """Lock the study, and refuse unless it is being set up and no booklet is on its way in."""
    require_phase(study, Phase.SETUP)
    require_open_to_booklet(study)


def is_open_to_booklet(study: Study) -> bool:
    """In set-up, or where codes were imported and their pictures are still to come."""
    return study.phase == Phase.SETUP or not has_pictures(study)


def require_open_to_booklet(study: Study) -> None:
    study.lock()
    if not is_open_to_booklet(study):
        require_phase(study, Phase.SETUP)
    if booklet_jobs(study).active().exists():
        raise UserError("A booklet is still being read. Wait for it, or cancel it.")


def start_job(study: Study, by: User, label: str, task: str, payload: dict[str, Any] | None = None) -> Job:
    return enqueue(study=study, by=by, label=label, task=f"{_TASKS}tasks.{task}", payload=payload)


def upload_booklet(*, study: Study, file: "File[bytes]", by: User) -> Job:
    """Import a zip in the folder format."""
    return start_import(study=study, upload=save_upload(study, [file]), name=str(file.name), by=by)


@transaction.atomic
def start_import(*, study: Study, upload: str, name: str, by: User) -> Job:
    require_open_to_booklet(study)
    return start_job(study, by, f"Reading {name}", "import_zip", {"upload": upload, "name": name})


@transaction.atomic
def set_keys(*, study: Study, keys: Mapping[str, int], by: User) -> None:
    require_booklet_at_rest(study)
    items = {fold(item.name): item for item in items_of(study)}
    changed = []
    for name, key in keys.items():
        if not (item := items.get(fold(name))):
            raise UserError(f"The booklet has no item {name}.")
        if read_key(f"Item {item}", str(key), len(item.options.all())) != item.key:
            item.key = key
            changed.append(item)
    if changed:
        Item.objects.bulk_update(changed, ["key"], batch_size=500)
        _note_sight_of_key(study, by)
        record(study, by, "The key was entered.")


def _note_sight_of_key(study: Study, by: User) -> None:
    if not study.is_demo:
        study.members.filter(user=by).update(saw_key=True)


def as_picture(study: Study, image: Image) -> Picture:
    return Picture(study=study, digest=digest(image), png=png_bytes(image))


def store_pictures(*, attempt: Attempt, item: booklet.Item) -> Draft:
    """Save one item's pictures. Nothing refers to them until `publish_items`."""
    study = attempt.job.study
    cells = [as_picture(study, image) for image in item.cells]
    options = [as_picture(study, image) for image in item.options]
    matrix = [as_picture(study, item.matrix)] if item.matrix else []
    with attempt.writing():
        Picture.objects.bulk_create([*cells, *options, *matrix], ignore_conflicts=True)
    row = Item(name=item.name, set=item.set, key=item.key, cells=[picture.digest for picture in cells])
    row.matrix = matrix[0].digest if matrix else ""
    return Draft(row, [picture.digest for picture in options])


def store_booklet(*, attempt: Attempt, items: Iterable[booklet.Item], count: int, source: str) -> None:
    """Replace the booklet of a job's study, wholly or not at all. Only one item is in memory at a time."""
    job = attempt.job
    try:
        drafts = []
        for item in items:
            drafts.append(store_pictures(attempt=attempt, item=item))
            attempt.progress(len(drafts), count)
        with attempt.writing():
            publish_items(study=job.study, drafts=drafts, by=job.created_by, source=source)
    finally:
        with attempt.writing():
            prune_pictures(job.study)


@transaction.atomic
def publish_items(*, study: Study, drafts: Sequence[Draft], by: User, source: str) -> None:
    study.lock()
    if study.phase != Phase.SETUP and not has_pictures(study):
        _add_pictures(study, drafts, by, source)
        return
    require_phase(study, Phase.SETUP)
    study.items.all().delete()
    for number, draft in enumerate(drafts, 1):
        draft.item.study, draft.item.number = study, number
        if max(len(draft.item.name), len(draft.item.set)) > 200:
            raise UserError(f"The name or set of item {number} in {source} is longer than 200 characters.")
    Item.objects.bulk_create(draft.item for draft in drafts)
    Option.objects.bulk_create(
        Option(item=draft.item, number=place + 1, label=OPTION_LETTERS[place], picture=picture)
        for draft in drafts
        for place, picture in enumerate(draft.options)
    )
    _note_sight_of_key(study, by)
    record(study, by, f"A booklet of {len(drafts)} items was supplied, from {source}.")


def _add_pictures(study: Study, drafts: Sequence[Draft], by: User, source: str) -> None:
    """Give imported codes their pictures. The items, options and keys must be those that were coded."""
    supplied = {fold(draft.item.name): draft for draft in drafts}
    items = {fold(item.name): item for item in items_of(study)}
    if missing := [item for name, item in items.items() if name not in supplied]:
        raise UserError(f"{source} lacks {listing(missing)}, which the codes have.")
    if extra := [draft.item for name, draft in supplied.items() if name not in items]:
        raise UserError(f"{source} has {listing(extra)}, which the codes lack.")
    for name, item in items.items():
        draft, options = supplied[name], list(item.options.all())
        if len(draft.options) != len(options) or draft.item.key not in (None, item.key):
            raise UserError(
                f"In the codes, {item} has {len(options)} options and the key {item.key}. {source} differs."
            )
        item.cells, item.matrix = draft.item.cells, draft.item.matrix
        item.save(update_fields=["cells", "matrix"])
        for option in options:
            option.picture = draft.options[option.number - 1]
        Option.objects.bulk_update(options, ["picture"])
    record(study, by, f"The items' pictures were added, from {source}.")


def prune_pictures(study: Study) -> None:
    used = set(options_of(study).values_list("picture", flat=True))
    for cells, matrix in study.items.values_list("cells", "matrix"):
        used.update([*cells, matrix])
    unused = [pk for pk, name in study.pictures.values_list("pk", "digest") if name not in used]
    for start in range(0, len(unused), 500):
        Picture.objects.filter(pk__in=unused[start : start + 500]).delete()


def shuffle_labels(study: Study) -> None:
    """Letter each item's options in an order that depends on the study's seed, and not on the key."""
    by_item: dict[int, list[tuple[bytes, int]]] = {}
    for pk, item, number in options_of(study).values_list("pk", "item__number", "number"):
        by_item.setdefault(item, []).append((hashlib.sha256(f"{study.seed} {item} {number}".encode()).digest(), pk))
    orders = [sorted(draws) for draws in by_item.values()]
    for place, label in enumerate(OPTION_LETTERS):
        Option.objects.filter(pk__in=[order[place][1] for order in orders if place < len(order)]).update(label=label)
