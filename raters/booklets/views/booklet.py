"""The stored booklet, its key, and its downloads."""

from collections.abc import Iterable
from tempfile import TemporaryFile

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from core.codebook import Kind
from core.keys import keys_from_line, keys_from_table
from core.tables import whole_number
from raters.booklets import files, selectors, services
from raters.booklets.forms import KeyForm, UploadForm
from raters.booklets.intake import upload_files
from raters.booklets.models import Intake, Picture
from raters.studies.access import KEY_DOWNLOAD, OWNER, UNBLINDED, SignedInRequest, require, study_view
from raters.studies.models import Membership, Phase, Study
from raters.studies.web import download, png_response, refusal_on


@study_view(UNBLINDED)
def booklet(request: SignedInRequest, member: Membership) -> HttpResponse:
    study = member.study
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_bound:
        require(member, OWNER)
    if form.is_valid():
        with refusal_on(form):
            intake = upload_files(study=study, files=form.cleaned_data["files"], names=form.names(), by=member.user)
            return redirect("review" if intake else "booklet", study.pk)
    may_upload = member.is_owner and services.is_open_to_booklet(study)
    context = {
        "form": form if may_upload else None,
        "intake": Intake.objects.filter(study=study).first() if may_upload else None,
        "job": services.booklet_jobs(study).last(),
        "page": Paginator(selectors.items_of(study), 12).get_page(request.GET.get("page")),
        "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
        "has_pictures": selectors.has_pictures(study),
        "no_key": selectors.missing_keys(study),
        "duplicates": selectors.duplicate_options(study),
    }
    return render(request, "booklets/booklet.html", context)


@study_view(OWNER, UNBLINDED)
def key(request: SignedInRequest, member: Membership) -> HttpResponse:
    study = member.study
    if study.phase != Phase.SETUP or not selectors.has_pictures(study):
        return redirect("booklet", study.pk)
    items = list(selectors.items_of(study))
    form = KeyForm(request.POST, request.FILES) if "line" in request.POST else KeyForm()
    if request.method == "POST" and not form.is_bound:
        clicked = {item.name: whole_number(request.POST.get(f"item-{item.pk}", "")) for item in items}
        services.set_keys(study=study, keys={name: one for name, one in clicked.items() if one}, by=member.user)
        messages.success(request, "The key is saved.")
        return redirect("booklet", study.pk)
    if form.is_valid():
        with refusal_on(form):
            options, file = {item.name: len(item.options.all()) for item in items}, form.cleaned_data["file"]
            line = form.cleaned_data["line"]
            keys = keys_from_table(file.read(), file.name, options) if file else keys_from_line(line, options)
            services.set_keys(study=study, keys=keys, by=member.user)
            messages.success(request, f"{len(keys)} of {len(items)} answers were read and saved. Check them below.")
            return redirect("key", study.pk)
    return render(request, "booklets/key.html", {"form": form, "items": items})


@study_view()
def picture(request: SignedInRequest, member: Membership, digest: str) -> HttpResponse:
    return png_response(get_object_or_404(Picture.objects.visible_to(member), digest=digest).png)


@study_view(KEY_DOWNLOAD)
def export(request: SignedInRequest, member: Membership) -> FileResponse:
    return zip_response(member.study)


def zip_response(study: Study) -> FileResponse:
    _require_pictures(study)
    out = TemporaryFile()  # noqa: SIM115 (the response closes it)
    files.write_zip(study, out)
    out.seek(0)
    return FileResponse(out, as_attachment=True, filename="booklet.zip")


@study_view(KEY_DOWNLOAD)
def plain_pdf(request: SignedInRequest, member: Membership) -> HttpResponse:
    return _pdf(member.study, "booklet.pdf", files.plain_pdf(member.study))


@study_view()
def blinded_pdf(request: SignedInRequest, member: Membership, kind: int) -> HttpResponse:
    study = member.study
    if kind not in tuple(Kind):
        raise Http404
    if study.phase == Phase.SETUP:
        raise PermissionDenied("The options get their neutral letters when the coding opens. Print the passes then.")
    if not (member.open_pass == kind and (member.is_owner or study.key_downloads_allowed)):
        require(member, KEY_DOWNLOAD)
    return _pdf(study, f"kind-{kind}-pass.pdf", files.blinded_pdf(study, Kind(kind)))


def demo_pdf(request: HttpRequest) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="demo-booklet.pdf"'}
    return HttpResponse(files.demo_pdf(), content_type="application/pdf", headers=headers)


def _pdf(study: Study, filename: str, chunks: Iterable[bytes]) -> HttpResponse:
    _require_pictures(study)
    return download(study, filename, b"".join(chunks), "application/pdf")


def _require_pictures(study: Study) -> None:
    if not selectors.has_pictures(study):
        raise Http404("This study has no pictures.")
