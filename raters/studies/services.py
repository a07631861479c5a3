"""Studies and their teams."""

from collections.abc import Collection

from django.db import transaction
from django.utils import timezone

from core.codebook import OverlapRule
from core.errors import UserError
from core.names import listing
from raters.studies.models import Event, Membership, Phase, Role, Study, User


def record(study: Study, actor: User | None, text: str, *, disclose: bool = False) -> None:
    """Add a sentence to the study's log. With `disclose`, reports quote it too."""
    Event.objects.create(study=study, actor=actor, text=text, disclose=disclose)


def disclosures(study: Study) -> list[str]:
    """What a reader of a report should know about how blind its coding was."""
    return list(dict.fromkeys(study.events.filter(disclose=True).values_list("text", flat=True)))


def require_phase(study: Study, *phases: Phase) -> None:
    """Lock the study for this transaction, and refuse unless it is in one of these phases."""
    study.lock()
    if study.phase not in phases:
        allowed = " or ".join(phase.label.lower() for phase in phases)
        raise UserError(f"That can be done only in the {allowed} phase. This study is in: {Phase(study.phase).label}.")


def move_to(study: Study, phase: Phase, by: User, text: str, *, disclose: bool = False) -> None:
    study.phase = phase
    study.save(update_fields=["phase"])
    record(study, by, text, disclose=disclose)


@transaction.atomic
def create_study(
    *,
    by: User,
    name: str,
    description: str = "",
    overlap_rule: str = OverlapRule.IC_FIRST,
    roles: Collection[str] = (),
    is_demo: bool = False,
) -> Membership:
    study = Study.objects.create(name=name, description=description, overlap_rule=overlap_rule, is_demo=is_demo)
    record(study, by, f"The study was created, with the overlap rule {overlap_rule}.")
    return join(study=study, user=by, roles=[Role.OWNER, *roles])


@transaction.atomic
def join(*, study: Study, user: User, roles: Collection[str]) -> Membership:
    """Add a person to a study, or add roles to those that they have."""
    study.lock()
    member, _ = study.members.get_or_create(user=user)
    member.left_at = None
    member.save(update_fields=["left_at"])
    set_roles(member=member, roles={*member.roles, *roles}, by=user)
    return member


@transaction.atomic
def set_roles(*, member: Membership, roles: Collection[str], by: User) -> None:
    if not roles:
        raise UserError("Choose at least one role, or remove this person from the study.")
    _assign(member, roles, by)
    record(member.study, by, f"{member} is now {listing(member.roles)}.")


@transaction.atomic
def remove_member(*, member: Membership, by: User) -> None:
    """Close the study to someone. Their codes still count if they had submitted both passes."""
    member.study.lock()
    member.lock()
    _assign(member, [Role.RATER] if member.is_rater and member.kind2_submitted_at else [], by)
    member.left_at = timezone.now()
    member.save(update_fields=["left_at"])
    record(member.study, by, f"{member} was removed from the study.")


def _assign(member: Membership, roles: Collection[str], by: User) -> None:
    member.study.lock()
    member.lock()
    study = member.study
    if member.is_owner and Role.OWNER not in roles and study.members.filter(is_owner=True).count() == 1:
        raise UserError("A study needs an owner. Make someone else an owner first.")
    # Any role but a blind rater's shows the key.
    member.saw_key |= bool(member.roles) and not member.is_blind and not study.is_demo
    if Role.RATER in roles and not member.is_rater:
        _start_rating(member, by)
    if Role.RATER not in roles and member.is_rater:
        _stop_rating(member, by)
    if Role.ADJUDICATOR in roles and not member.is_adjudicator and member.saw_results and not study.is_final:
        record(study, by, f"{member} became an adjudicator after being shown results.", disclose=True)
    for role in Role:
        setattr(member, f"is_{role}", role in roles)
    member.save()


def check_raters_can_join(study: Study) -> None:
    if study.phase > Phase.CODING:
        raise UserError("The blind passes are over and their codes are open, so nobody can join as a rater now.")


def _start_rating(member: Membership, by: User) -> None:
    check_raters_can_join(member.study)
    if member.withdrew:
        raise UserError(f"{member} stopped rating during the blind passes, and cannot rate blind again.")
    if member.saw_results:
        raise UserError(f"{member} has been shown this study's results, and so cannot be a blind rater.")
    if member.study.phase == Phase.CODING:
        disclose_sight_of_key(member, by)


def disclose_sight_of_key(rater: Membership, by: User) -> None:
    if rater.saw_key:
        record(rater.study, by, f"{rater} supplied or could see the key before coding as a rater.", disclose=True)


def _stop_rating(member: Membership, by: User) -> None:
    if member.kind2_submitted_at:
        raise UserError(f"{member} has submitted both passes, so their codes stay. You can still remove them.")
    if member.study.phase == Phase.CODING:
        member.withdrew = True
        text = f"{member} stopped rating before finishing the blind passes. Their codes are kept but not counted."
        record(member.study, by, text, disclose=True)


@transaction.atomic
def update_study(*, study: Study, by: User, **changes: str | bool) -> None:
    """Change the name, the description, the overlap rule or one of the switches, and log what matters."""
    study.lock()
    changes = {field: value for field, value in changes.items() if getattr(study, field) != value}
    for field, value in changes.items():
        setattr(study, field, value)
    study.save(update_fields=list(changes))
    if "overlap_rule" in changes:
        late = study.members.filter(saw_results=True).exists()
        when = ", after results could be seen" if late else ""
        record(study, by, f"The overlap rule was changed to {study.overlap_rule}{when}.", disclose=late)
    for field, (turned_on, turned_off, bears_on_blinding) in _SWITCHES.items():
        if field in changes:
            disclose = bears_on_blinding and bool(changes[field]) and not study.is_final
            record(study, by, turned_on if changes[field] else turned_off, disclose=disclose)


_SWITCHES = {
    "embargo_lifted": (
        "An owner let raters and adjudicators see results before the coding was final.",
        "Results were closed again to raters and adjudicators until the coding is final.",
        True,
    ),
    "evidence_shown": (
        "An owner turned on the model coder's evidence for negotiation and adjudication.",
        "The model coder's evidence was turned off.",
        True,
    ),
    "key_downloads_allowed": (
        "Downloads that show the booklet or its key were opened to all members.",
        "Downloads that show the booklet or its key were closed to all but owners.",
        False,
    ),
}
