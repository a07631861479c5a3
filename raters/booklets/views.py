from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from raters.booklets import selectors, services
from raters.booklets.models import Picture
from raters.studies.access import OWNER, UNBLINDED, SignedInRequest, require, study_view
from raters.studies.models import Membership, Phase
from raters.studies.web import png_response, refusal_on


class UploadForm(forms.Form):
    file = forms.FileField(label="Booklet as a zip", widget=forms.FileInput({"accept": ".zip"}))


@study_view(UNBLINDED)
def booklet(request: SignedInRequest, member: Membership) -> HttpResponse:
    study = member.study
    form = UploadForm(request.POST or None, request.FILES or None)
    if form.is_bound:
        require(member, OWNER)
    if form.is_valid():
        with refusal_on(form):
            services.upload_booklet(study=study, by=member.user, **form.cleaned_data)
            return redirect("booklet", study.pk)
    context = {
        "form": form if member.is_owner and study.phase == Phase.SETUP else None,
        "job": services.booklet_jobs(study).last(),
        "page": Paginator(selectors.items_of(study), 12).get_page(request.GET.get("page")),
        "duplicates": selectors.duplicate_options(study),
    }
    return render(request, "booklets/booklet.html", context)


@study_view()
def picture(request: SignedInRequest, member: Membership, digest: str) -> HttpResponse:
    return png_response(get_object_or_404(Picture.objects.visible_to(member), digest=digest).png)
