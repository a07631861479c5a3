"""The door to every page of a study. Outsiders get 404, and members who may not enter are told why."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from raters.studies.models import Membership, User


class SignedInRequest(HttpRequest):
    user: User
    member: Membership
    """Set by `study_view`. Templates read it as `member` and `study`."""


@dataclass(frozen=True)
class Gate:
    admits: Callable[[Membership], bool]
    refusal: str


OWNER = Gate(lambda member: member.is_owner, "Only an owner of this study can do that.")
RATER = Gate(lambda member: member.is_rater, "Only a rater of this study can do that.")
ADJUDICATOR = Gate(lambda member: member.is_adjudicator, "Only an adjudicator of this study can do that.")
CHAIR = Gate(lambda member: member.is_owner or member.is_adjudicator, "Only an owner or an adjudicator can do that.")
UNBLINDED = Gate(lambda member: not member.is_blind, "This opens for you once you have submitted both blind passes.")
CODES = Gate(
    lambda member: member.sees_codes,
    "Codes and agreement stay closed to everyone until all raters have submitted both passes and negotiation opens.",
)
RESULTS = Gate(
    lambda member: member.sees_results,
    "Raters and adjudicators see no participants' choices, model output or reports until the coding is final, "
    "so that nobody codes toward a hypothesis.",
)
SUGGESTIONS = Gate(
    lambda member: member.sees_suggestions,
    "Raters and adjudicators see the model coder's codes once the coding is final.",
)
KEY_DOWNLOAD = Gate(
    lambda member: member.may_download_key,
    "This file shows the booklet or gives its key away. An owner can allow such downloads in the study's settings, "
    "and they stay closed during your own blind passes.",
)


def enter(user: User, study_id: int) -> Membership:
    member = get_object_or_404(Membership.objects.present().select_related("study"), user=user.pk, study=study_id)
    member.user = user
    return member


def peek(member: Membership, *gates: Gate) -> None:
    """As `require`, for when no result will be shown."""
    for gate in gates:
        if not gate.admits(member):
            raise PermissionDenied(gate.refusal)


def require(member: Membership, *gates: Gate) -> None:
    peek(member, *gates)
    remember(member, *gates)


def remember(member: Membership, *gates: Gate) -> None:
    """Someone who has been shown results cannot later rate blind."""
    if (RESULTS in gates or SUGGESTIONS in gates) and not member.saw_results:
        member.saw_results = True
        member.save(update_fields=["saw_results"])


View = Callable[..., HttpResponseBase]


def study_view(*gates: Gate) -> Callable[[View], View]:
    """Turn `view(request, member, …)` into a view of a URL that has `study_id`."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: SignedInRequest, study_id: int, **arguments: Any) -> HttpResponseBase:
            # Set before the gates, so that a refusal is shown inside the study's menu.
            request.member = enter(request.user, study_id)
            require(request.member, *gates)
            return view(request, request.member, **arguments)

        return guarded

    return decorate


def context(request: HttpRequest) -> dict[str, Any]:
    member = getattr(request, "member", None)
    return {"member": member, "study": member.study} if member else {}
