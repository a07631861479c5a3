"""The pages that bring participants in and take them out."""

import statistics
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from analysis import imports, selectors, services
from analysis.models import Upload
from raters.studies.access import OWNER, RESULTS, SignedInRequest, require, study_view
from raters.studies.models import Membership

_SHOWN = 8


@study_view()
def responses(request: SignedInRequest, member: Membership) -> HttpResponse:
    study = member.study
    if request.method == "POST":
        require(member, OWNER)
        upload = imports.upload_responses(member=member, files=request.FILES.getlist("files"))
        return redirect("analysis:preview", study.pk, upload.pk)
    if not (member.is_owner or member.sees_results):
        return render(request, "analysis/closed.html", {"title": "Participants", "reason": RESULTS.refusal})
    if member.sees_results and study.respondent_sets.published().exists():
        require(member, RESULTS)  # a stored column may be a score
    search = request.GET.get("search", "").strip().replace("\0", "")
    people = selectors.respondents_for(member).filter(name__icontains=search).select_related("set").defer("set__items")
    page = Paginator(people, 25).get_page(request.GET.get("page"))
    context = {
        "has_booklet": study.items.exists(),
        "uploads": study.response_uploads.filter(created_by=member.user),
        "sets": selectors.sets_for(member),
        "outdated": selectors.outdated_sets(study) if member.sees_results else [],
        "page": page,
        "respondents": selectors.with_earlier_rows(page),
        "search": search,
    }
    return render(request, "analysis/responses.html", context)


def own_upload(member: Membership, upload_id: int) -> Upload:
    return get_object_or_404(member.study.response_uploads, pk=upload_id, created_by=member.user)


@study_view(OWNER)
def preview(request: SignedInRequest, member: Membership, upload_id: int) -> HttpResponse:
    upload = own_upload(member, upload_id)
    if request.method == "POST":
        return _act_on(request, member, upload)
    if member.sees_results:
        require(member, RESULTS)
    shown = imports.Preview(upload, member)
    context = {
        "preview": shown,
        # A question stays among the questions once it is answered, so that it is easy to find again.
        "questions": [decision for decision in shown.decisions if decision.proposal is None],
        "proposals": [decision for decision in shown.decisions if decision.proposal is not None],
    }
    return render(request, "analysis/preview.html", context | _scores(shown))


def _scores(shown: imports.Preview) -> dict[str, Any]:
    if not (shown.respondents and shown.scores):
        return {}
    people, scores = shown.respondents, shown.scores
    rows = [
        (people.ids[row], [people.attributes[title][row] for title in shown.columns], score)
        for row, score in enumerate(scores[:_SHOWN])
    ]
    return {"rows": rows, "mean": statistics.fmean(scores), "lowest": min(scores), "highest": max(scores)}


def _act_on(request: SignedInRequest, member: Membership, upload: Upload) -> HttpResponse:
    study = member.study
    if "cancel" in request.POST:
        imports.cancel(upload=upload)
        messages.success(request, "Nothing was imported, and the files have been deleted.")
        return redirect("analysis:responses", study.pk)
    pairs = zip(request.POST.getlist("key"), request.POST.getlist("answer"), strict=False)
    answers = {key: given for key, given in (upload.answers | dict(pairs)).items() if given}
    previewed = answers == upload.answers
    columns = request.POST.getlist("columns") if "columns_offered" in request.POST else upload.columns
    imports.answer(upload=upload, answers=answers, columns=columns)
    if "confirm" in request.POST and previewed:
        shown = imports.Preview(upload, member)
        if shown.confirm() and shown.respondents:
            messages.success(request, f"Imported {len(shown.respondents):,} respondents. The raw files are deleted.")
        else:
            messages.success(request, "These responses are in the study already, so nothing has changed.")
        return redirect("analysis:responses", study.pk)
    if "confirm" in request.POST:
        messages.info(request, "You changed how the files are read. Check the preview, and then import.")
    return redirect("analysis:preview", study.pk, upload.pk)


@study_view(OWNER)
@require_POST
def remove_set(request: SignedInRequest, member: Membership, set_id: int) -> HttpResponse:
    respondent_set = get_object_or_404(selectors.imported_sets(member.study), pk=set_id)
    services.remove_set(respondent_set=respondent_set, by=member.user)
    messages.success(request, f"Removed {respondent_set.name}.")
    return redirect("analysis:responses", member.study_id)


@study_view(OWNER)
@require_POST
def erase(request: SignedInRequest, member: Membership, respondent_id: int) -> HttpResponse:
    services.erase_respondent(
        respondent=get_object_or_404(selectors.participants(member.study), pk=respondent_id), by=member.user
    )
    messages.success(request, "That respondent is erased. Earlier downloads and backups still hold their data.")
    return redirect("analysis:responses", member.study_id)
