"""How far the raters are, and codes as files."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from core.codebook import Kind
from raters.booklets.selectors import duplicate_options, has_pictures, missing_keys
from raters.coding import passes
from raters.coding.exports import EXPORTS, Rows
from raters.coding.forms import CodesFileForm
from raters.coding.imports import import_codes_file
from raters.studies.access import CODES, KEY_DOWNLOAD, OWNER, SignedInRequest, require, study_view
from raters.studies.models import Membership, Phase
from raters.studies.web import csv_download, refusal_on


@study_view()
def coding(request: SignedInRequest, member: Membership) -> HttpResponse:
    study = member.study
    progress = passes.progress(study)
    context = {
        "kinds": list(Kind),
        "progress": progress,
        "all_submitted": len(progress) >= 2 and all(rater.kind2_submitted_at for rater in progress),
    }
    if member.is_owner and study.phase == Phase.SETUP:
        context |= {"ready": has_pictures(study), "no_key": missing_keys(study), "duplicates": duplicate_options(study)}
    return render(request, "coding/overview.html", context)


@study_view(OWNER)
@require_POST
def open_coding(request: SignedInRequest, member: Membership) -> HttpResponse:
    passes.open_coding(study=member.study, by=member.user, shuffle_options="booklet_order" not in request.POST)
    messages.success(request, "The blind passes are open.")
    return redirect("coding", member.study_id)


@study_view()
def codes(request: SignedInRequest, member: Membership) -> HttpResponse:
    form = CodesFileForm(request.POST or None, request.FILES or None)
    if form.is_bound:
        require(member, OWNER)
    if form.is_valid():
        with refusal_on(form):
            import_codes_file(study=member.study, by=member.user, **form.cleaned_data)
            messages.success(request, "The codes were imported.")
            return redirect(member.study)
    rated = member.study.members.raters().exclude(kind2_submitted_at=None).exists()
    exports = {name: export for name, export in EXPORTS.items() if rated or not export.needs_raters}
    return render(request, "coding/codes.html", {"form": form, "exports": exports})


def exported_table(member: Membership, name: str) -> Rows:
    if name not in EXPORTS:
        raise Http404
    if EXPORTS[name].reveals_key:
        require(member, KEY_DOWNLOAD)
    return EXPORTS[name].table(member.study)


@study_view(CODES)
def export(request: SignedInRequest, member: Membership, name: str) -> HttpResponse:
    return csv_download(member.study, f"{name}.csv", *exported_table(member, name))
