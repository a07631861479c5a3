"""The two blind passes. Here an option is an item's number and a neutral letter, and nothing more."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count, F, QuerySet
from django.utils import timezone

from core.codebook import CODES, Kind
from core.errors import UserError
from core.images import data_url
from core.names import listing
from raters.booklets.models import Option, Picture
from raters.booklets.selectors import has_pictures, missing_keys, options_of
from raters.booklets.services import require_booklet_at_rest, shuffle_labels
from raters.coding.codebooks import current_version
from raters.coding.history import change_for_code
from raters.coding.models import Change, Code, Layer
from raters.studies.models import Membership, Phase, Study, User
from raters.studies.services import disclose_sight_of_key, move_to, record


@transaction.atomic
def open_coding(*, study: Study, by: User, shuffle_options: bool = True) -> None:
    require_booklet_at_rest(study)
    if not has_pictures(study):
        raise UserError("Upload a booklet first.")
    if missing := missing_keys(study):
        raise UserError(f"Enter the key of {listing(missing)} first.")
    study.shuffle_options = shuffle_options
    study.save(update_fields=["shuffle_options"])
    if shuffle_options:
        shuffle_labels(study)
    for rater in study.members.raters():
        rater.saw_key |= rater.is_owner and not study.is_demo
        rater.save(update_fields=["saw_key"])
        disclose_sight_of_key(rater, by)
    order = "a shuffled order" if shuffle_options else "booklet order"
    move_to(study, Phase.CODING, by, f"The blind passes were opened, with options in {order}.")


def options_to_code(study: Study, kind: Kind) -> QuerySet[Option]:
    options = Option.objects.filter(item__study=study)
    return options if kind is Kind.ONE else options.distracters()


def require_open_pass(rater: Membership, kind: Kind) -> None:
    if rater.open_pass is not kind:
        raise UserError(closed_reason(rater, kind))


def closed_reason(rater: Membership, kind: Kind) -> str:
    if rater.study.phase == Phase.SETUP:
        return "The owner has not opened the coding yet."
    if rater.open_pass is Kind.ONE:
        return "Kind II shows the key, so it opens once you have submitted Kind I."
    return f"Your {kind.label} pass is locked."


def check_queue(rater: Membership, queue: str) -> None:
    """A desk names whose it is, in case someone else has since signed in at the same computer."""
    if queue and queue != rater.queue_name:
        raise PermissionDenied("That desk was opened by someone else. Reload the page.")


def pass_items(rater: Membership, kind: Kind) -> list[dict[str, Any]]:
    """All that a rater may know in this pass: no key in Kind I, and no matrix in Kind II."""
    require_open_pass(rater, kind)
    own = rater.codes.filter(kind=kind).values_list("option", "initial", "unsure", "note", "revision")
    codes = {option: state for option, *state in own}
    options = defaultdict(list)
    rows = (
        options_of(rater.study).order_by("label").values_list("pk", "item", "label", "picture", "number", "item__key")
    )
    for pk, item, label, picture, number, key in rows:
        code, unsure, note, revision = codes.get(pk, (None, False, "", ""))
        options[item].append(
            {"label": label, "picture": picture, "code": code, "unsure": unsure, "note": note, "revision": revision}
            | ({"is_key": number == key} if rater.sees_key else {})
        )
    return [
        {"number": item.number, "options": options[item.pk]}
        | ({"cells": item.cells, "matrix": item.matrix} if rater.sees_matrix else {})
        for item in rater.study.items.all()
    ]


@dataclass(frozen=True)
class Entry:
    """The whole state of one code as a rater left it."""

    revision: str
    after: str
    """The revision that the rater was looking at. Anything newer on the server is a conflict."""
    item: int
    label: str
    code: int | None
    unsure: bool = False
    note: str = ""


@dataclass(frozen=True)
class Receipt:
    revision: str
    outcome: Literal["saved", "conflict", "refused"]
    reason: str = ""


@transaction.atomic
def save_entries(*, rater: Membership, kind: Kind, entries: Sequence[Entry]) -> list[Receipt]:
    """Store entries in order. One that was stored before is acknowledged again, even after the pass is locked."""
    rater.lock_pass()
    resent = Change.objects.filter(rater=rater.pk, revision__in=[one.revision for one in entries])
    stored = set(resent.order_by().values_list("revision", flat=True))
    version = current_version(rater.study)
    receipts = []
    for entry in entries:
        receipt = Receipt(entry.revision, "saved") if entry.revision in stored else _save(rater, kind, entry, version)
        if receipt.outcome == "saved":
            stored.add(entry.revision)
        receipts.append(receipt)
    return receipts


def _save(rater: Membership, kind: Kind, entry: Entry, version: int) -> Receipt:
    if rater.open_pass is not kind:
        return Receipt(entry.revision, "refused", closed_reason(rater, kind))
    if entry.code is not None and entry.code not in CODES[kind]:
        return Receipt(entry.revision, "refused", f"{entry.code} is not a {kind.label} code.")
    options = options_to_code(rater.study, kind).filter(item__number=entry.item, label=entry.label)
    option = next(iter(options.order_by().values_list("pk", flat=True)), None)
    if option is None:
        return Receipt(entry.revision, "refused", "This pass has no such option to code.")
    whose = {"rater_id": rater.pk, "option_id": option, "kind": kind}
    code = next(iter(Code.objects.filter(**whose)), None) or Code(**whose)
    if code.revision != entry.after:
        return Receipt(
            entry.revision, "conflict", "It was changed in another tab or window, or its picture was corrected."
        )
    code.initial, code.unsure, code.note = entry.code, entry.unsure, entry.note
    code.revision, code.initial_version = entry.revision, version
    code.save()
    change_for_code(rater.study, code, Layer.INITIAL, rater.user).save()
    return Receipt(entry.revision, "saved")


@transaction.atomic
def submit_pass(*, rater: Membership, kind: Kind) -> None:
    """Freeze the initial codes. Negotiation will start from a copy of them."""
    rater.lock()
    require_open_pass(rater, kind)
    codes = rater.codes.filter(kind=kind)
    uncoded = options_to_code(rater.study, kind).exclude(pk__in=codes.exclude(initial=None).values("option"))
    if places := uncoded.order_by("item__number", "label").values_list("item__number", "label"):
        raise UserError(f"Still to code: {listing(f'item {item} {label}' for item, label in places)}.")
    codes.filter(negotiated=None).update(negotiated=F("initial"), negotiated_version=F("initial_version"))
    setattr(rater, f"kind{kind}_submitted_at", timezone.now())
    rater.save(update_fields=[f"kind{kind}_submitted_at"])
    record(rater.study, rater.user, f"{rater} submitted the {kind.label} pass.")


@dataclass(frozen=True)
class PassProgress:
    kind: Kind
    coded: int
    total: int
    submitted: bool


def progress(study: Study) -> dict[Membership, list[PassProgress]]:
    """How far each rater is, in counts that say nothing about any code, nor about which options are keys."""
    options, items = options_of(study).count(), study.items.count()
    coded = Code.objects.counted(study).exclude(initial=None).values_list("rater", "kind").annotate(Count("pk"))
    counts = {(rater, kind): count for rater, kind, count in coded}
    return {
        rater: [
            PassProgress(kind, total if submitted else counts.get((rater.pk, kind), 0), total, submitted is not None)
            for kind, total, submitted in [
                (Kind.ONE, options, rater.kind1_submitted_at),
                (Kind.TWO, options - items, rater.kind2_submitted_at),
            ]
        ]
        for rater in study.members.raters()
    }


def pass_pictures(rater: Membership, kind: Kind, items: Sequence[int]) -> dict[str, str]:
    """Some items' pictures as data URLs. One request for many keeps the desk ahead of the rater on a slow link."""
    require_open_pass(rater, kind)
    digests = set(options_of(rater.study).filter(item__number__in=items).values_list("picture", flat=True))
    if rater.sees_matrix:
        for cells, matrix in rater.study.items.filter(number__in=items).values_list("cells", "matrix"):
            digests.update([*cells, matrix])
    pictures = Picture.objects.visible_to(rater).filter(digest__in=digests).order_by("digest")
    return {digest: data_url(png) for digest, png in pictures.values_list("digest", "png")}
