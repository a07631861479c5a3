"""Taking in scans and loose files, and a person's corrections to how they will be cut."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from django.core.files import File
from django.db import transaction

from core.archive import open_files
from core.booklet import MAX_OPTIONS, set_of
from core.booklet_folder import is_booklet
from core.cutting.layout import Layout, Order, Rect, alike, in_order
from core.cutting.naming import Role, Sorting, sort_files
from core.cutting.sources import Source
from core.errors import UserError
from core.names import fold, listing
from raters.booklets.models import Intake, Proof
from raters.booklets.services import booklet_jobs, require_open_to_booklet, start_import, start_job
from raters.jobs.models import Job
from raters.jobs.services import cancel
from raters.jobs.uploads import discard_upload, save_upload, upload_folder
from raters.studies.models import Study, User


def upload_files(*, study: Study, files: Sequence["File[bytes]"], names: Sequence[str], by: User) -> Intake | None:
    """A zip in the booklet format is imported at once. Anything else is cut for review, and its intake returned."""
    upload = save_upload(study, files)
    is_standard = len(names) == 1 and _is_booklet_zip(upload_folder(upload) / "0", names[0])
    try:
        with transaction.atomic():
            require_open_to_booklet(study)
            discard_intake(study=study)
            if is_standard:
                start_import(study=study, upload=upload, name=names[0], by=by)
                return None
            intake = Intake.objects.create(study=study, upload=upload, names=list(names))
            start_job(study, by, f"Cutting {intake.title}", "examine_files")
            return intake
    except UserError:
        discard_upload(upload)
        raise


def _is_booklet_zip(path: Path, name: str) -> bool:
    """A zip that cannot be opened counts as one, since importing it says what is wrong."""
    if not name.lower().endswith(".zip"):
        return False
    try:
        with open_files(path, name) as files:
            return is_booklet(files)
    except UserError:
        return True


@transaction.atomic
def discard_intake(*, study: Study) -> None:
    for intake in Intake.objects.filter(study=study):
        _stop_jobs(study)
        transaction.on_commit(partial(discard_upload, intake.upload))
        intake.delete()


def _stop_jobs(study: Study) -> None:
    for job in booklet_jobs(study).active():
        cancel(job=job)


def sorted_by(intake: Intake, pattern: str) -> Sorting:
    return sort_files([Source(**source) for source in intake.sources or ()], pattern.strip())


@transaction.atomic
def set_pattern(*, intake: Intake, pattern: str, by: User) -> None:
    """Sort the files afresh, and cut them again."""
    if not sorted_by(intake, pattern).plans:
        raise UserError("That pattern makes no item of these files.")
    _stop_jobs(intake.study)
    require_open_to_booklet(intake.study)
    intake.pattern = pattern.strip()
    intake.save(update_fields=["pattern"])
    intake.proofs.all().delete()
    start_job(intake.study, by, f"Cutting {intake.title}", "examine_files")


@transaction.atomic
def turn(*, proof: Proof, by: User) -> None:
    """Turn a page a quarter clockwise, and look for its item again."""
    require_open_to_booklet(proof.intake.study)
    payload = {"number": proof.number, "turns": (proof.parts[0]["turns"] + 1) % 4}
    start_job(proof.intake.study, by, f"Turning {proof.source}", "turn_page", payload)


@transaction.atomic
def correct(*, proof: Proof, name: str, boxes: Sequence[dict[str, list[Rect]]]) -> None:
    """Keep an item, with each of its files' `cells`, `options` and `matrix` boxes as a person left them."""
    require_open_to_booklet(proof.intake.study)
    if len(boxes) != len(proof.parts):
        raise UserError("These files have been sorted again. Reload the page.")
    for part, drawn in zip(proof.parts, boxes, strict=True):
        if part["role"] not in (Role.OPTION, Role.CELL):
            _check_boxes([box for group in drawn.values() for box in group], *part["size"])
            part["layout"] |= {**drawn, "matrix": next(iter(drawn["matrix"]), None)}
    if not proof.is_complete:
        raise UserError(f"An item needs 3 or 8 cells, and 2 to {MAX_OPTIONS} options.")
    _check_names(
        [name, *proof.intake.proofs.exclude(pk=proof.pk).filter(is_dropped=False).values_list("name", flat=True)]
    )
    proof.name, proof.is_dropped, proof.is_checked = name, False, True
    proof.save()


def _check_boxes(boxes: list[Rect], width: float, height: float) -> None:
    for left, top, right, bottom in boxes:
        is_near = -width / 2 < left and right < 1.5 * width and -height / 2 < top and bottom < 1.5 * height
        if not (is_near and right - left >= 2 and bottom - top >= 2):
            raise UserError("A box is too small, or lies off the page.")


def _check_names(names: list[str]) -> None:
    seen = set()
    for name in names:
        if not fold(name) or len(name) > 200:
            raise UserError("An item's name needs a letter or a digit, and 200 characters at most.")
        if fold(name) in seen:
            raise UserError(f"Two items would be named {name}.")
        seen.add(fold(name))


@transaction.atomic
def drop(*, proof: Proof) -> None:
    require_open_to_booklet(proof.intake.study)
    proof.is_dropped = proof.is_checked = True
    proof.save()


def rest_of_set(proof: Proof) -> list[Proof]:
    """The others in its set that have the same kinds of file, and that nobody has checked."""
    others = proof.intake.proofs.filter(is_checked=False).exclude(pk=proof.pk)
    roles = [part["role"] for part in proof.parts]
    return [one for one in others if set_of(one.name) == set_of(proof.name) and [p["role"] for p in one.parts] == roles]


@transaction.atomic
def apply_to_set(*, proof: Proof) -> int:
    require_open_to_booklet(proof.intake.study)
    others = rest_of_set(proof)
    for other in others:
        for ours, theirs in zip(proof.parts, other.parts, strict=True):
            theirs["layout"] = asdict(_carried_over(ours, theirs))
        unlike = other.is_dropped or not all(map(alike, _pages(proof), _pages(other)))
        other.doubts = [f"It has the layout of {proof.name}, which may not fit it."] if unlike else []
        other.is_dropped = False
    Proof.objects.bulk_update(others, ["parts", "doubts", "is_dropped"], batch_size=200)
    return len(others)


def _pages(proof: Proof) -> list[Rect]:
    return [(0, 0, part["size"][0], part["size"][1]) for part in proof.parts]


def _carried_over(ours: dict[str, Any], theirs: dict[str, Any]) -> Layout:
    """No two scans lie in quite the same place, so the boxes move as far as the ink has."""
    layout = Layout(**ours["layout"])
    here, there = ours["bounds"], theirs["bounds"]
    return (
        layout.moved(there[0] - here[0], there[1] - here[1]) if here and there and alike(here, there, 0.02) else layout
    )


@transaction.atomic
def renumber(*, intake: Intake, order: Order) -> None:
    require_open_to_booklet(intake.study)
    proofs = list(intake.proofs.all())
    for part in (part for proof in proofs for part in proof.parts):
        part["layout"]["options"] = in_order(part["layout"]["options"], order)
    Proof.objects.bulk_update(proofs, ["parts"], batch_size=200)


@transaction.atomic
def rename(*, intake: Intake, text: str) -> None:
    """Name the items that are kept, in order, from a list in which `A1-A12` stands for twelve names."""
    require_open_to_booklet(intake.study)
    names = []
    for word in re.findall(r"[^\s,;]+", text):
        run = re.fullmatch(r"(\D*)(\d{1,3})[-–]\1(\d{1,3})", word)
        names += [f"{run[1]}{at:0{len(run[2])}}" for at in range(int(run[2]), int(run[3]) + 1)] if run else [word]
    proofs = list(intake.proofs.filter(is_dropped=False))
    if len(names) != len(proofs):
        raise UserError(f"That gives {len(names)} names, but {len(proofs)} items are kept.")
    _check_names(names)
    for proof, name in zip(proofs, names, strict=True):
        proof.name = name
    Proof.objects.bulk_update(proofs, ["name"], batch_size=200)


@transaction.atomic
def use(*, intake: Intake, by: User) -> Job:
    """Cut the items that are kept, and make them the booklet."""
    require_open_to_booklet(intake.study)
    kept = list(intake.proofs.filter(is_dropped=False))
    if not kept:
        raise UserError("Every page is dropped, so there is no booklet.")
    if incomplete := [proof.name for proof in kept if not proof.is_complete]:
        raise UserError(f"Draw the boxes of {listing(incomplete)} first.")
    _check_names([proof.name for proof in kept])
    return start_job(intake.study, by, f"Making the booklet from {intake.title}", "import_proofs")


def preview_path(folder: Path, number: int, part: int) -> Path:
    return folder / f"preview-{number}-{part}.jpg"
