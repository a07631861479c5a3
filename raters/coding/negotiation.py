"""From the end of the blind passes to final codes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction

from core.codebook import CODES, NONE, Kind
from core.errors import UserError
from core.names import listing
from raters.coding.codebooks import Codebook, codebook_of, current_version
from raters.coding.history import change_for_code, change_for_ruling, drop_rulings, new_revision
from raters.coding.layers import Position, Unit, load_units
from raters.coding.models import Layer, Ruling
from raters.studies.models import Membership, Phase, Study, User
from raters.studies.services import move_to, require_phase


@transaction.atomic
def open_negotiation(*, study: Study, by: User) -> None:
    """The one step that ends the blind."""
    require_phase(study, Phase.CODING)
    raters = study.members.raters()
    if waiting := [rater for rater in raters if not rater.kind2_submitted_at]:
        raise UserError(f"{listing(waiting)} must submit both passes first.")
    if len(raters) < 2:
        raise UserError("At least two raters must have submitted both passes.")
    move_to(study, Phase.NEGOTIATION, by, "Negotiation was opened, and with it everyone's codes and the agreement.")


def needs_recheck(unit: Unit, position: Position, codebook: Codebook) -> bool:
    """Agreed on a criterion that has been reworded since this rater gave it."""
    return unit.agreed is not None and position.negotiated_version < codebook.entries[unit.agreed].reworded_in


def awaits(unit: Unit, rater: Membership, codebook: Codebook) -> bool:
    """Whether this rater has yet to speak on a unit."""
    position = unit.positions.get(rater.pk)
    if position is None:
        return False
    unexplained = unit.agreed is None and not unit.is_key and not position.rationale
    return unexplained or position.negotiated is None or needs_recheck(unit, position, codebook)


@dataclass(frozen=True)
class Topic:
    """Units to discuss together: those on which the same criteria were confused, or the same thing happened."""

    kind: Kind
    confused: tuple[int, ...]
    occasion: str
    units: list[Unit]

    @property
    def unsettled(self) -> int:
        return sum(unit.agreed is None for unit in self.units)


def agenda(study: Study, codebook: Codebook | None = None) -> list[Topic]:
    """What there is to negotiate, largest topic first. A unit stays under its topic once it is agreed."""
    codebook = codebook or codebook_of(study)
    topics = defaultdict(list)
    for unit in load_units(study):
        if unit.positions and not (unit.is_key and unit.kind is Kind.TWO) and (topic := _topic_of(unit, codebook)):
            topics[unit.kind, *topic].append(unit)
    return sorted((Topic(*name, units) for name, units in topics.items()), key=lambda topic: -len(topic.units))


def _topic_of(unit: Unit, codebook: Codebook) -> tuple[tuple[int, ...], str] | None:
    initial = set(unit.codes(Layer.INITIAL))
    if None in initial or None in unit.codes(Layer.NEGOTIATED):
        return (), "To code again after a correction"
    confused = tuple(sorted((code for code in initial if code is not None), key=CODES[unit.kind].index))
    if len(confused) > 1:
        return confused, ""
    if codebook.entries[confused[0]].reworded_in > min(
        position.initial_version for position in unit.positions.values()
    ):
        return confused, "Agreed before it was reworded"
    if set(unit.codes(Layer.NEGOTIATED)) != initial or all(one.rationale for one in unit.positions.values()):
        return (), "Agreed at first, and looked at again"
    return None


@transaction.atomic
def take_position(*, rater: Membership, unit: Unit, code: int, rationale: str, after: str) -> None:
    """Keep or change one's own code. Only confirming an agreed code needs no rationale.

    `after` is the revision that the rater was looking at.
    """
    study = rater.study
    require_phase(study, Phase.NEGOTIATION)
    _check_code(unit, code)
    if not rationale.strip() and code != unit.agreed:
        raise UserError("Give a rationale.")
    own = rater.codes.filter(option=unit.option_id, kind=unit.kind).first()
    if own is None:
        raise UserError("You have no code on this option.")
    if own.revision != after:
        raise UserError(
            "Your code was changed in another tab or window, so this was not saved. Check it and save again."
        )
    if code != own.negotiated:
        drop_rulings(study, [unit.option_id], unit.kind, rater.user, "A rater changed their code after this ruling.")
    own.negotiated, own.rationale = code, rationale
    own.negotiated_version, own.revision = current_version(study), new_revision()
    own.save(update_fields=["negotiated", "rationale", "negotiated_version", "revision"])
    change_for_code(study, own, Layer.NEGOTIATED, rater.user).save()


@transaction.atomic
def close_negotiation(*, study: Study, by: User) -> None:
    require_phase(study, Phase.NEGOTIATION)
    left = len(left_to_rule(load_units(study)))
    move_to(study, Phase.ADJUDICATION, by, f"Negotiation was closed, with {left} left for the adjudicator.")


def left_to_rule(units: Iterable[Unit]) -> list[Unit]:
    return [unit for unit in units if unit.needs_ruling]


@transaction.atomic
def adjudicate(*, adjudicator: Membership, unit: Unit, code: int, reason: str) -> None:
    study = adjudicator.study
    require_phase(study, Phase.ADJUDICATION)
    _check_code(unit, code)
    if not reason.strip():
        raise UserError("Give a reason.")
    if not unit.open_to_ruling:
        raise UserError("Only a distracter on which the raters still differ needs a ruling.")
    drop_rulings(study, [unit.option_id], unit.kind, adjudicator.user, "Withdrawn for a new ruling.")
    ruling = Ruling.objects.create(
        option_id=unit.option_id,
        kind=unit.kind,
        criterion=code,
        reason=reason,
        version=current_version(study),
        author=adjudicator.user,
    )
    change_for_ruling(study, ruling).save()


@transaction.atomic
def finalise(*, study: Study, by: User) -> None:
    require_phase(study, Phase.ADJUDICATION)
    if left := left_to_rule(load_units(study)):
        raise UserError(
            f"The adjudicator has yet to settle {listing(f'{unit.item} option {unit.option}' for unit in left)}."
        )
    move_to(study, Phase.FINAL, by, "The coding was finalised.")


@transaction.atomic
def reopen(*, study: Study, reason: str, by: User) -> None:
    """Go back to negotiation, or to adjudication where the codes were imported. Initial codes stay frozen."""
    require_phase(study, Phase.ADJUDICATION, Phase.FINAL)
    if not reason.strip():
        raise UserError("Say why you are reopening the coding.")
    rated_here = study.members.raters().exclude(kind2_submitted_at=None).exists()
    was_final = study.is_final
    text = f"The coding was reopened{' after it was final' if was_final else ''}: {reason}"
    move_to(study, Phase.NEGOTIATION if rated_here else Phase.ADJUDICATION, by, text, disclose=was_final)


def _check_code(unit: Unit, code: int) -> None:
    if code not in CODES[unit.kind]:
        raise UserError(f"{'None' if code == NONE else code} is not a {unit.kind.label} code.")
