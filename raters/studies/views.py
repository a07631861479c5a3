"""A study's team, settings and log."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from raters.studies import accounts, services
from raters.studies.access import OWNER, UNBLINDED, SignedInRequest, require, study_view
from raters.studies.forms import InvitationForm, NewStudyForm, RolesForm, SettingsForm
from raters.studies.models import Membership, Study
from raters.studies.web import public_link, refusal_on


def new_study(request: SignedInRequest) -> HttpResponse:
    form = NewStudyForm(request.POST or None)
    if form.is_valid():
        return redirect(services.create_study(by=request.user, **form.cleaned_data).study)
    return render(request, "studies/new.html", {"form": form})


@study_view()
def team(request: SignedInRequest, member: Membership) -> HttpResponse:
    study = member.study
    form = InvitationForm(request.POST if request.method == "POST" else None)
    if form.is_bound:
        require(member, OWNER)
    if form.is_valid():
        with refusal_on(form):
            path = accounts.invite(study=study, by=member.user, **form.cleaned_data)
            request.session["invitation"] = public_link(request, path)
            return redirect("team", study.pk)
    context = {
        "form": form,
        "members": study.members.present().select_related("user"),
        "invitations": study.invitations.usable(),
        "link": request.session.pop("invitation", None),
    }
    return render(request, "studies/team.html", context)


@study_view(OWNER)
def edit_member(request: SignedInRequest, member: Membership, member_id: int) -> HttpResponse:
    person = get_object_or_404(member.study.members.present(), pk=member_id)
    if "remove" in request.POST:
        services.remove_member(member=person, by=member.user)
        messages.success(request, f"{person} was removed from the study.")
        return redirect("studies") if person == member else redirect("team", member.study_id)
    form = RolesForm(request.POST or None, initial={"roles": person.roles})
    if form.is_valid():
        with refusal_on(form):
            services.set_roles(member=person, by=member.user, **form.cleaned_data)
            return redirect("team", member.study_id)
    return render(request, "studies/member.html", {"form": form, "person": person})


@study_view(OWNER)
@require_POST
def cancel_invitation(request: SignedInRequest, member: Membership, invitation_id: int) -> HttpResponse:
    member.study.invitations.filter(pk=invitation_id).delete()
    messages.success(request, "That link no longer works.")
    return redirect("team", member.study_id)


@study_view(OWNER)
def settings(request: SignedInRequest, member: Membership) -> HttpResponse:
    # A model form writes on its instance, so it gets a copy.
    form = SettingsForm(request.POST or None, instance=Study.objects.get(pk=member.study_id))
    if form.is_valid():
        services.update_study(study=member.study, by=member.user, **form.cleaned_data)
        messages.success(request, "The settings were saved.")
        return redirect("settings", member.study_id)
    return render(request, "studies/settings.html", {"form": form})


@study_view(UNBLINDED)
def log(request: SignedInRequest, member: Membership) -> HttpResponse:
    events = member.study.events.select_related("actor").reverse()
    return render(request, "studies/log.html", {"page": Paginator(events, 100).get_page(request.GET.get("page"))})
