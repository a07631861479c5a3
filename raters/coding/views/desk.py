"""The coding desk, for a blind pass or for practice."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from core.codebook import Kind
from raters.coding import passes
from raters.coding.codebooks import codebook_of
from raters.coding.practice import practice_round
from raters.studies.access import RATER, SignedInRequest, study_view
from raters.studies.models import Membership


@study_view(RATER)
@ensure_csrf_cookie
def desk(request: SignedInRequest, member: Membership, kind: Kind) -> HttpResponse:
    if member.open_pass is not kind:
        messages.info(request, passes.closed_reason(member, kind))
        return redirect("coding", member.study_id)
    criteria = codebook_of(member.study).of_kind(kind)
    data = {"items": passes.pass_items(member, kind)}
    return render(request, "coding/desk.html", {"kind": kind, "criteria": criteria, "data": data})


@study_view(RATER)
@require_POST
def submit(request: SignedInRequest, member: Membership, kind: Kind) -> HttpResponse:
    passes.check_queue(member, request.POST.get("queue", ""))
    passes.submit_pass(rater=member, kind=kind)
    messages.success(request, f"Your {kind.label} pass is submitted and locked.")
    return redirect("coding", member.study_id)


@study_view()
def practice(request: SignedInRequest, member: Membership, kind: Kind) -> HttpResponse:
    criteria = codebook_of(member.study).of_kind(kind)
    return render(request, "coding/practice.html", {"kind": kind, "criteria": criteria, "data": practice_round(kind)})
