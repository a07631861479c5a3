from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from raters.studies.access import SignedInRequest, study_view
from raters.studies.models import Membership, Study


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    Study.objects.exists()
    return HttpResponse("ok", content_type="text/plain")


def studies(request: SignedInRequest) -> HttpResponse:
    memberships = request.user.memberships.present().select_related("study").order_by("-study")
    return render(request, "studies/list.html", {"memberships": memberships})


@study_view()
def study(request: SignedInRequest, member: Membership) -> HttpResponse:
    return render(request, "study.html")
