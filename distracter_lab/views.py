from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from analysis.status import status as participants_status
from distracter_lab.deletion import delete_study
from distracter_lab.demo import studies as demos
from distracter_lab.guidance import guidance
from distracter_lab.reference import reference
from raters.booklets.selectors import options_of
from raters.jobs.models import State
from raters.studies.access import OWNER, SignedInRequest, study_view
from raters.studies.models import Membership, Phase, Study
from solver.status import status as model_status


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    Study.objects.exists()
    return HttpResponse("ok", content_type="text/plain")


def studies(request: SignedInRequest) -> HttpResponse:
    memberships = request.user.memberships.present().select_related("study").order_by("study")
    return render(request, "studies/list.html", {"memberships": memberships})


@require_POST
def start_demo(request: SignedInRequest) -> HttpResponse:
    if (name := request.POST.get("demo", "")) not in demos.DEMOS:
        raise Http404
    return redirect(demos.start_demo(name=name, by=request.user))


@study_view()
def study(request: SignedInRequest, member: Membership) -> HttpResponse:
    study = member.study
    if study.is_demo and (job := study.jobs.filter(task=demos.TASK).exclude(state=State.DONE).first()):
        return render(request, "studies/overview.html", {"job": job})
    context = {
        "phases": list(Phase),
        "guidance": guidance(member),
        "items": study.items.count(),
        "options": options_of(study).count(),
        "team": study.members.present().select_related("user"),
        "model_status": model_status(member),
        "participants_status": participants_status(member),
    }
    return render(request, "studies/overview.html", context)


@study_view(OWNER)
@require_POST
def delete(request: SignedInRequest, member: Membership) -> HttpResponse:
    delete_study(study=member.study, typed_name=request.POST.get("name", ""))
    messages.success(request, f"“{member.study}” was deleted.")
    return redirect("studies")


def api_reference(request: SignedInRequest) -> HttpResponse:
    return render(request, "api.html", reference())
