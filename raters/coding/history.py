"""Rows for the history of codes."""

from uuid import uuid4

from django.db.models import Q

from core.codebook import Kind
from raters.coding.models import Change, Code, Layer, Ruling
from raters.studies.models import Study, User


def new_revision() -> str:
    return uuid4().hex


def change_for_code(study: Study, code: Code, layer: Layer, by: User, text: str | None = None) -> Change:
    """A rater's code as it now stands in one layer. `text` replaces the rater's own words."""
    initial = layer is Layer.INITIAL
    return Change(
        study=study,
        revision=code.revision,
        actor=by,
        rater_id=code.rater_id,
        option_id=code.option_id,
        kind=code.kind,
        layer=layer,
        criterion=code.initial if initial else code.negotiated,
        unsure=initial and code.unsure,
        text=(code.note if initial else code.rationale) if text is None else text,
        version=code.initial_version if initial else code.negotiated_version,
    )


def change_for_ruling(study: Study, ruling: Ruling) -> Change:
    return Change(
        study=study,
        revision=new_revision(),
        actor=ruling.author,
        option_id=ruling.option_id,
        kind=ruling.kind,
        layer=Layer.FINAL,
        criterion=ruling.criterion,
        text=ruling.reason,
        version=ruling.version,
    )


def drop_rulings(study: Study, options: list[int], kind: Kind, by: User, reason: str) -> None:
    """Withdraw final codes whose grounds have changed. The history keeps them.

    An imported error type stands in for both kinds, so it goes when either does.
    """
    rulings = Ruling.objects.filter(Q(kind=kind) | Q(criterion=None), option__in=options)
    for ruling in rulings:
        ruling.criterion, ruling.reason, ruling.author = None, reason, by
        change_for_ruling(study, ruling).save()
    rulings.delete()
