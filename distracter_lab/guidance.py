"""Where a study stands for one of its members: who is being waited for, and their own next step."""

from dataclasses import dataclass, field

from django.urls import reverse

from raters.booklets.selectors import has_pictures
from raters.coding.codebooks import codebook_of
from raters.coding.layers import load_units
from raters.coding.negotiation import agenda, awaits, left_to_rule
from raters.coding.passes import progress
from raters.studies.models import Membership, Phase


@dataclass(frozen=True)
class Guidance:
    next_step: str
    button: str = ""
    url: str = ""
    waiting_for: list[str] = field(default_factory=list)


def guidance(member: Membership) -> Guidance:
    phases = {
        Phase.SETUP: _setup,
        Phase.CODING: _coding,
        Phase.NEGOTIATION: _negotiation,
        Phase.ADJUDICATION: _adjudication,
    }
    return phases.get(Phase(member.study.phase), _final)(member)


def _step(member: Membership, text: str, button: str, page: str, waiting_for: list[str], *arguments: int) -> Guidance:
    return Guidance(text, button, reverse(page, args=[member.study_id, *arguments]), waiting_for)


def _anyone(member: Membership, *roles: str, to: str) -> list[str]:
    people = member.study.members.present().select_related("user")
    names = [str(person) for person in people if set(roles) & set(person.roles)]
    return [f"{' or '.join(names) or 'Someone'}, to {to}"]


def _setup(member: Membership) -> Guidance:
    study = member.study
    if not member.is_owner:
        waiting = _anyone(member, "owner", to="open the coding")
        if member.is_rater:
            return _step(member, "Learn the criteria while you wait.", "Practise Kind I", "practice", waiting, 1)
        return Guidance("Nothing for now.", waiting_for=waiting)
    if not has_pictures(study):
        waiting = _anyone(member, "owner", to="upload the booklet")
        return _step(member, "Upload the test's pictures and key.", "Upload the booklet", "booklet", waiting)
    waiting = _anyone(member, "owner", to="open the coding")
    if _raters_wanted(member):
        return _step(member, "The study needs two raters, and an adjudicator.", "Invite the team", "team", waiting)
    return _step(
        member, "Check the booklet and the codebook, then let the raters start.", "Open the coding", "coding", waiting
    )


def _raters_wanted(member: Membership) -> bool:
    invited = sum("rater" in roles for roles in member.study.invitations.usable().values_list("roles", flat=True))
    return member.study.members.raters().count() + invited < 2


def _coding(member: Membership) -> Guidance:
    raters = progress(member.study)
    waiting = [
        f"{rater}, to finish {unfinished.kind.label} ({unfinished.coded} of {unfinished.total})"
        for rater, passes in raters.items()
        if (unfinished := next((one for one in passes if not one.submitted), None))
    ]
    if len(raters) < 2:
        waiting.append("A second rater, to join" if raters else "Two raters, to join")
    if kind := member.open_pass:
        verb = "Continue" if raters[member][kind - 1].coded else "Start"
        return _step(member, f"Code your {kind.label} pass.", f"{verb} {kind.label}", "desk", waiting, kind)
    if member.is_owner and _raters_wanted(member):
        return _step(member, "The study needs two raters.", "Invite the team", "team", waiting)
    if waiting:
        return Guidance("Nothing for now.", waiting_for=waiting)
    waiting = _anyone(member, "owner", "adjudicator", to="open the negotiation")
    if member.is_owner or member.is_adjudicator:
        return _step(member, "Every rater has submitted both passes.", "Review and open negotiation", "coding", waiting)
    return Guidance("Nothing for now.", waiting_for=waiting)


def _negotiation(member: Membership) -> Guidance:
    book = codebook_of(member.study)
    units = [unit for topic in agenda(member.study, book) for unit in topic.units]
    left = {
        rater: sum(awaits(unit, rater, book) for unit in units) for rater in member.study.members.present().raters()
    }
    waiting = [f"{rater}, to answer {count} more" for rater, count in left.items() if count]
    if left.get(member):
        return _step(member, "Give your rationale on each discrepancy.", "Negotiate", "negotiation", waiting)
    if waiting:
        return _step(member, "Nothing for now.", "See the agreement", "agreement", waiting)
    waiting = _anyone(member, "owner", "adjudicator", to="close the negotiation")
    if member.is_owner or member.is_adjudicator:
        return _step(member, "Every rater has had their say.", "Review and close negotiation", "negotiation", waiting)
    return Guidance("Nothing for now.", waiting_for=waiting)


def _adjudication(member: Membership) -> Guidance:
    if left := len(left_to_rule(load_units(member.study))):
        waiting = _anyone(member, "adjudicator", to=f"settle {left} more")
        if member.is_adjudicator:
            return _step(member, "Settle what the raters left open.", "Adjudicate", "adjudication", waiting)
        if member.is_owner and not member.study.members.filter(is_adjudicator=True).exists():
            return _step(member, "The study needs an adjudicator. It can be you.", "Choose one", "team", waiting)
        return Guidance("Nothing for now.", waiting_for=waiting)
    waiting = _anyone(member, "owner", "adjudicator", to="finalise the coding")
    if member.is_owner or member.is_adjudicator:
        return _step(member, "Every distracter has its codes.", "Review and finalise", "adjudication", waiting)
    return Guidance("Nothing for now.", waiting_for=waiting)


def _final(member: Membership) -> Guidance:
    if member.study.respondent_sets.published().exists():
        return _step(
            member, "The coding is final. See which errors each group makes.", "Open the report", "analysis:report", []
        )
    waiting = _anyone(member, "owner", to="add participants' responses or run the model")
    if member.is_owner:
        return _step(
            member, "The coding is final. A report needs responses.", "Upload responses", "analysis:responses", waiting
        )
    return Guidance("Nothing for now.", waiting_for=waiting)
