from dataclasses import asdict
from pathlib import Path

from django.db.models import F

from core.booklet_folder import open_booklet
from core.cutting.items import Part, assemble, examine
from core.cutting.layout import Finding, Layout
from core.cutting.naming import Plan, Role, guess_pattern
from core.cutting.sources import Source, survey
from core.errors import UserError
from core.keys import keys_from_table
from core.names import listing
from raters.booklets.intake import preview_path, sorted_by
from raters.booklets.models import Intake, Proof
from raters.booklets.services import store_booklet
from raters.jobs.attempts import Attempt
from raters.jobs.uploads import discard_upload, upload_folder


def import_zip(attempt: Attempt) -> None:
    upload, name = attempt.job.payload["upload"], attempt.job.payload["name"]
    try:
        with open_booklet(upload_folder(upload) / "0", name) as items:
            store_booklet(attempt=attempt, items=(item.load() for item in items), count=len(items), source=name)
    except UserError:
        discard_upload(upload)
        raise
    with attempt.finishing():
        discard_upload(upload)


def examine_files(attempt: Attempt) -> None:
    """List an intake's pages, sort them into items, and find each one's layout. A second attempt carries on."""
    intake = Intake.objects.get(study=attempt.job.study)
    folder = upload_folder(intake.upload)
    if intake.sources is None:
        found = survey(((name, folder / str(place)) for place, name in enumerate(intake.names)), folder)
        intake.sources, intake.faults = [asdict(source) for source in found.sources], found.faults
        intake.key_file = found.key_file and asdict(found.key_file)
        intake.pattern = guess_pattern(found.sources)
        with attempt.writing():
            intake.save()
    if not intake.sources:
        raise UserError("No picture or PDF could be read.")
    sorting = sorted_by(intake, intake.pattern)
    unused = [f"{listing(sorting.unused)} belong to no item."] if sorting.unused else []
    intake.problems = [*sorting.problems, *unused]
    done = set(intake.proofs.values_list("number", flat=True))
    for number, plan in enumerate(sorting.plans, 1):
        attempt.progress(number - 1, len(sorting.plans))
        if number in done:
            continue
        try:
            proof = _examined(Proof(intake=intake, number=number, name=plan.name), plan, folder)
        except UserError as error:
            intake.problems.append(str(error))
            continue
        with attempt.writing():
            proof.save()
    with attempt.writing():
        intake.save(update_fields=["problems"])


def turn_page(attempt: Attempt) -> None:
    proof = Proof.objects.get(intake__study=attempt.job.study, number=attempt.job.payload["number"])
    plan = Plan(proof.name, [(Role(part["role"]), Source(**part["source"])) for part in proof.parts])
    _examined(proof, plan, upload_folder(proof.intake.upload), attempt.job.payload["turns"])
    with attempt.writing():
        proof.save()


def _examined(proof: Proof, plan: Plan, folder: Path, turns: int = 0) -> Proof:
    parts = examine(plan, folder, turns=turns)
    proof.parts = []
    for place, part in enumerate(parts):
        preview = part.image if part.is_whole else part.scan.preview()
        preview.save(preview_path(folder, proof.number, place), quality=80)
        found = {"layout": asdict(part.finding.layout), "bounds": part.finding.bounds, "size": preview.size}
        proof.parts.append({"role": part.role, "source": asdict(part.source), "turns": part.turns, **found})
    proof.is_checked, proof.is_dropped = False, not proof.is_complete
    proof.doubts = [doubt for part in parts for doubt in part.finding.doubts]
    if proof.is_dropped:
        proof.doubts.append("No item was found here, so it is dropped.")
    return proof


def import_proofs(attempt: Attempt) -> None:
    intake = Intake.objects.get(study=attempt.job.study)
    folder = upload_folder(intake.upload)
    proofs = list(intake.proofs.filter(is_dropped=False))
    keys = _known_keys(intake, proofs, folder)
    items = (assemble(proof.name, _parts(proof, folder), keys.get(proof.name)) for proof in proofs)
    store_booklet(attempt=attempt, items=items, count=len(proofs), source=intake.title)
    with attempt.finishing():
        intake.is_used = True
        intake.save(update_fields=["is_used", "faults"])
        intake.proofs.filter(is_dropped=False).update(used_as=F("name"))
        intake.proofs.filter(is_dropped=True).update(used_as="")


def _parts(proof: Proof, folder: Path) -> list[Part]:
    return [
        Part(Role(part["role"]), Source(**part["source"]), folder, part["turns"], Finding(Layout(**part["layout"])))
        for part in proof.parts
    ]


def _known_keys(intake: Intake, proofs: list[Proof], folder: Path) -> dict[str, int]:
    """From a key file among the uploads, and from what was entered when these pages were last the booklet."""
    keys = {}
    if intake.key_file:
        source = Source(**intake.key_file)
        options = {proof.name: proof.option_count for proof in proofs}
        try:
            keys = keys_from_table((folder / source.path).read_bytes(), source.name, options)
        except UserError as error:
            intake.faults = list(dict.fromkeys([*intake.faults, f"The key file was not used. {error}"]))
    entered = dict(intake.study.items.values_list("name", "key"))
    for proof in proofs:
        if (key := entered.get(proof.used_as)) and key <= proof.option_count:
            keys[proof.name] = key
    return keys
