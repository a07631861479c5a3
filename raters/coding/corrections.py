"""Correcting a picture or a key after coding has opened. Only the codes that rested on it go back to be made."""

from django.db import transaction
from PIL.Image import Image

from core.booklet import CELL_NAMES
from core.codebook import Kind
from core.errors import UserError
from raters.booklets.models import Item, Option, Picture
from raters.booklets.services import as_picture, prune_pictures
from raters.coding.history import change_for_code, drop_rulings, new_revision
from raters.coding.models import Code, Layer, Suggestion
from raters.coding.negotiation import reopen
from raters.studies.models import Phase, Study, User
from raters.studies.services import record


@transaction.atomic
def correct_key(*, item: Item, key: int, reason: str, by: User) -> None:
    """Every Kind II code of the item was made against the old key."""
    _begin(item, reason)
    if key == item.key or not item.options.filter(number=key).exists():
        raise UserError(f"Choose another of the options of {item} as its key.")
    what = f"The key of {item} was corrected from {item.key} to {key}"
    item.key = key
    item.save(update_fields=["key"])
    _send_back(item, {Kind.TWO: list(item.options.all())}, what, reason, by)


@transaction.atomic
def correct_option(*, item: Item, number: int, image: Image, reason: str, by: User) -> None:
    """The option's own codes go back and, if it is the key, every Kind II code of the item."""
    _begin(item, reason)
    option = item.options.get(number=number)
    option.picture = _store(item.study, image, option.picture)
    option.save(update_fields=["picture"])
    affected = {Kind.ONE: [option], Kind.TWO: list(item.options.all()) if option.is_key else [option]}
    _send_back(item, affected, f"An option's picture in {item} was corrected", reason, by)


@transaction.atomic
def correct_matrix(*, item: Item, cells: dict[int, Image], matrix: Image | None, reason: str, by: User) -> None:
    """Replace some cells, by their place from 0, and the whole matrix if given. The item's Kind I codes go back."""
    _begin(item, reason)
    before = [*item.cells, item.matrix]
    if max(cells, default=0) >= len(item.cells):
        raise UserError(f"The cells of {item} are A to {CELL_NAMES[len(item.cells) - 1]}.")
    for place, image in cells.items():
        item.cells[place] = _store(item.study, image)
    item.matrix = _store(item.study, matrix) if matrix else item.matrix
    if before == [*item.cells, item.matrix]:
        raise UserError(_UNCHANGED)
    item.save(update_fields=["cells", "matrix"])
    _send_back(item, {Kind.ONE: list(item.options.all())}, f"The matrix of {item} was corrected", reason, by)


_UNCHANGED = "That is the picture which is there already."


def _begin(item: Item, reason: str) -> None:
    study = item.study
    study.lock()
    item.refresh_from_db(fields=["key", "cells", "matrix"])
    if study.phase != Phase.SETUP and not reason.strip():
        raise UserError("Say why this needs correcting.")


def _store(study: Study, image: Image, in_place_of: str = "") -> str:
    picture = as_picture(study, image)
    if picture.digest == in_place_of:
        raise UserError(_UNCHANGED)
    Picture.objects.bulk_create([picture], ignore_conflicts=True)
    return picture.digest


def _send_back(item: Item, affected: dict[Kind, list[Option]], what: str, reason: str, by: User) -> None:
    study = item.study
    Suggestion.objects.filter(option__item=item).delete()
    prune_pictures(study)
    if study.phase == Phase.SETUP:
        record(study, by, f"{what}.")
        return
    if study.phase > Phase.NEGOTIATION:
        reopen(study=study, reason=f"item {item} was corrected.", by=by)
    record(study, by, f"{what}: {reason}")
    text = f"Item {item} was corrected after the coding had opened."
    if study.phase == Phase.CODING:
        text += " Initial agreement does not compare a code made before that with one made after."
    record(study, by, text, disclose=True)
    note = "Sent back after a correction to this item."
    for rater in study.members.raters():
        rater.lock()
        for kind, options in affected.items():
            submitted = getattr(rater, f"kind{kind}_submitted_at") is not None
            if not submitted and rater.open_pass is not kind:
                continue
            for option in options:
                # An option with no code yet gets a row too, so that a code made on the old picture conflicts.
                code, _ = Code.objects.get_or_create(rater=rater, option=option, kind=kind)
                code.negotiated, code.rationale, code.revision = None, "", new_revision()
                code.initial = code.initial if submitted else None
                code.corrections += submitted
                code.save()
                change_for_code(study, code, Layer.NEGOTIATED if submitted else Layer.INITIAL, by, note).save()
    for kind, options in affected.items():
        drop_rulings(study, [option.pk for option in options], kind, by, note)
