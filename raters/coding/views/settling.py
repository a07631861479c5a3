"""Negotiation and adjudication."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from core.codebook import Kind
from raters.booklets.selectors import items_of
from raters.coding import negotiation
from raters.coding.codebooks import Codebook, codebook_of
from raters.coding.forms import JudgementForm
from raters.coding.layers import Unit, find_unit, load_units
from raters.coding.models import Suggestion, Whereabouts
from raters.studies.access import (
    ADJUDICATOR,
    CHAIR,
    CODES,
    OWNER,
    RATER,
    SUGGESTIONS,
    SignedInRequest,
    require,
    study_view,
)
from raters.studies.models import Membership, Phase
from raters.studies.web import refusal_on


def unit_or_404(member: Membership, kind: Kind, item: int, label: str) -> Unit:
    if unit := find_unit(member.study, kind, item, label):
        return unit
    raise Http404


def _url(name: str, member: Membership, unit: Unit) -> str:
    return reverse(name, args=[member.study_id, unit.kind, unit.item_number, unit.label])


@study_view(CODES)
def agenda(request: SignedInRequest, member: Membership) -> HttpResponse:
    book = codebook_of(member.study)
    topics = negotiation.agenda(member.study, book)
    units = [unit for topic in topics for unit in topic.units]
    waiting = {
        rater: [unit for unit in units if negotiation.awaits(unit, rater, book)]
        for rater in member.study.members.raters()
    }
    mine = waiting.get(member, []) if member.study.phase == Phase.NEGOTIATION else []
    context = {
        "topics": topics,
        "waiting": waiting,
        "mine": set(mine),
        "my_next": next(iter(mine), None),
        "open_count": len(negotiation.left_to_rule(units)),
        "count": len(units),
    }
    return render(request, "coding/agenda.html", context)


def _positions_context(member: Membership, unit: Unit, book: Codebook) -> dict[str, Any]:
    raters = member.study.members.raters()
    elsewhere = Whereabouts.objects.filter(rater__study=member.study_id, rater__left_at=None).exclude(rater=member)
    return {
        "unit": unit,
        "positions": [
            (rater, position, negotiation.needs_recheck(unit, position, book))
            for rater in raters
            if (position := unit.positions.get(rater.pk))
        ],
        "others": elsewhere.select_related("rater__user", "option__item")
        if member.study.phase == Phase.NEGOTIATION
        else [],
    }


def _unit_context(member: Membership, unit: Unit, book: Codebook, among: Sequence[Unit], page: str) -> dict[str, Any]:
    """One unit as its pass showed it, with links to its neighbours in a list."""
    place = next(
        (at for at, other in enumerate(among) if (other.option_id, other.kind) == (unit.option_id, unit.kind)), None
    )
    context = _positions_context(member, unit, book) | {
        "item": items_of(member.study).get(number=unit.item_number),
        "criteria": book.of_kind(unit.kind),
        "count": len(among),
    }
    if place is not None:
        context["place"] = place + 1
        context["previous"] = _url(page, member, among[place - 1]) if place else None
        context["next"] = _url(page, member, among[place + 1]) if place + 1 < len(among) else None
    if member.study.evidence_shown:
        require(member, SUGGESTIONS)
        context["suggestion"] = Suggestion.objects.filter(option=unit.option_id, kind=unit.kind).first()
    return context


@study_view(CODES)
def negotiate(request: SignedInRequest, member: Membership, kind: Kind, item: int, label: str) -> HttpResponse:
    study, unit = member.study, unit_or_404(member, kind, item, label)
    book = codebook_of(study)
    among = [one for topic in negotiation.agenda(study, book) for one in topic.units]
    context = _unit_context(member, unit, book, among, "negotiate")
    own = unit.positions.get(member.pk)
    form = JudgementForm(kind, request.POST or None, initial=own and {"code": own.negotiated, "text": own.rationale})
    if form.is_bound:
        require(member, RATER)
    if form.is_valid():
        with refusal_on(form):
            code, text, after = (form.cleaned_data[name] for name in ("code", "text", "after"))
            negotiation.take_position(rater=member, unit=unit, code=code, rationale=text, after=after)
            if "stay" in request.POST:
                return redirect(request.path)
            later = (one for one in among[context.get("place", 0) :] if negotiation.awaits(one, member, book))
            following = next(later, None)
            return redirect(
                _url("negotiate", member, following) if following else reverse("negotiation", args=[study.pk])
            )
    if own and (study.phase == Phase.NEGOTIATION or form.is_bound):
        Whereabouts(rater=member, option_id=unit.option_id, kind=kind).save()
        said = member.codes.filter(kind=kind).exclude(rationale="").values_list("rationale", flat=True)
        context |= {"form": form, "after": own.revision, "said_before": sorted(set(said))[:100]}
    return render(request, "coding/negotiate.html", context)


@study_view(CODES)
def positions(request: SignedInRequest, member: Membership, kind: Kind, item: int, label: str) -> HttpResponse:
    """The part of `negotiate` that the page asks for again every second."""
    context = _positions_context(member, unit_or_404(member, kind, item, label), codebook_of(member.study))
    return render(request, "coding/positions.html", context)


@study_view(CODES)
def queue(request: SignedInRequest, member: Membership) -> HttpResponse:
    units = load_units(member.study)
    ruled = [unit for unit in units if unit.ruling and not unit.ruling.imported]
    imported = [unit for unit in units if unit.ruling and unit.ruling.imported and not unit.is_key]
    context = {"left": negotiation.left_to_rule(units), "ruled": ruled, "imported": imported}
    return render(request, "coding/queue.html", context)


@study_view(CODES)
def adjudicate(request: SignedInRequest, member: Membership, kind: Kind, item: int, label: str) -> HttpResponse:
    study, unit = member.study, unit_or_404(member, kind, item, label)
    left = negotiation.left_to_rule(load_units(study))
    context = _unit_context(member, unit, codebook_of(study), left, "adjudicate")
    initial = unit.ruling and {"code": unit.ruling.criterion, "text": unit.ruling.reason}
    form = JudgementForm(kind, request.POST or None, initial=initial)
    if form.is_bound:
        require(member, ADJUDICATOR)
    if form.is_valid():
        with refusal_on(form):
            code, text = form.cleaned_data["code"], form.cleaned_data["text"]
            negotiation.adjudicate(adjudicator=member, unit=unit, code=code, reason=text)
            return redirect(context.get("next") or reverse("adjudication", args=[study.pk]))
    if form.is_bound or (member.is_adjudicator and study.phase == Phase.ADJUDICATION and unit.open_to_ruling):
        context["form"] = form
    return render(request, "coding/adjudicate.html", context)


@study_view(CHAIR)
@require_POST
def open_negotiation(request: SignedInRequest, member: Membership) -> HttpResponse:
    negotiation.open_negotiation(study=member.study, by=member.user)
    messages.success(request, "Negotiation is open. This is how well the raters agreed on their own.")
    return redirect("agreement", member.study_id)


@study_view(CHAIR)
@require_POST
def close_negotiation(request: SignedInRequest, member: Membership) -> HttpResponse:
    negotiation.close_negotiation(study=member.study, by=member.user)
    return redirect("adjudication", member.study_id)


@study_view(CHAIR)
@require_POST
def finalise(request: SignedInRequest, member: Membership) -> HttpResponse:
    negotiation.finalise(study=member.study, by=member.user)
    messages.success(request, "The coding is final.")
    return redirect(member.study)


@study_view(OWNER)
@require_POST
def reopen(request: SignedInRequest, member: Membership) -> HttpResponse:
    negotiation.reopen(study=member.study, reason=request.POST.get("reason", ""), by=member.user)
    messages.success(request, "The coding is open again.")
    return redirect(member.study)
