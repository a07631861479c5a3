"""Checking how uploaded pages will be cut. A scan can show a circled key, so all of this is for unblinded owners."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string

from core.cutting.layout import Order
from core.cutting.naming import MAX_PATTERN
from core.errors import UserError
from raters.booklets import intake as services
from raters.booklets.forms import ProofForm
from raters.booklets.models import Intake, Proof
from raters.booklets.services import booklet_jobs, is_open_to_booklet
from raters.jobs.uploads import upload_folder
from raters.studies.access import OWNER, UNBLINDED, SignedInRequest, study_view
from raters.studies.models import Membership
from raters.studies.web import refusal_on


@study_view(OWNER, UNBLINDED)
def review(request: SignedInRequest, member: Membership) -> HttpResponse:
    study = member.study
    intake = Intake.objects.filter(study=study).first()
    if not intake or not is_open_to_booklet(study):
        return redirect("booklet", study.pk)
    try:
        upload_folder(intake.upload)
    except UserError as error:
        services.discard_intake(study=study)
        messages.warning(request, str(error))
        return redirect("booklet", study.pk)
    if request.method == "POST":
        return redirect(_act(request, intake), study.pk)
    proofs = sorted(intake.proofs.all(), key=lambda proof: not proof.needs_a_look)
    context = {
        "intake": intake,
        "job": booklet_jobs(study).last(),
        "page": Paginator(proofs, 100).get_page(request.GET.get("page")),
        "kept": sum(not proof.is_dropped for proof in proofs),
        "dropped": sum(proof.is_dropped for proof in proofs),
        "doubtful": sum(proof.needs_a_look for proof in proofs),
        "has_many_files": len({source["name"] for source in intake.sources or ()}) > 1,
    }
    return render(request, "booklets/review.html", context)


def _act(request: SignedInRequest, intake: Intake) -> str:
    """Do what the pressed button asks, and name the page to show next."""
    match request.POST.get("action"):
        case "use":
            services.use(intake=intake, by=request.user)
            return "booklet"
        case "discard":
            services.discard_intake(study=intake.study)
            return "booklet"
        case "pattern":
            services.set_pattern(intake=intake, pattern=request.POST.get("pattern", "")[:MAX_PATTERN], by=request.user)
        case "rename":
            services.rename(intake=intake, text=request.POST.get("names", "")[:50_000])
        case Order.ROWS | Order.COLUMNS as order:
            services.renumber(intake=intake, order=Order(order))
            messages.success(request, f"The options on every page are now numbered by {order}.")
    return "review"


@study_view(OWNER, UNBLINDED)
def matches(request: SignedInRequest, member: Membership) -> JsonResponse:
    """What a pattern makes of the files, as it is typed."""
    intake = get_object_or_404(Intake, study=member.study)
    try:
        context: dict[str, object] = {
            "sorting": services.sorted_by(intake, request.GET.get("pattern", "")[:MAX_PATTERN])
        }
    except UserError as error:
        context = {"error": error}
    return JsonResponse({"html": render_to_string("booklets/matches.html", context)})


@study_view(OWNER, UNBLINDED)
def proof(request: SignedInRequest, member: Membership, number: int) -> HttpResponse:
    study = member.study
    proof = get_object_or_404(Proof, intake__study=study, number=number)
    action = request.POST.get("action")
    form = ProofForm(request.POST if action in ("keep", "apply") else None, initial={"name": proof.name})
    if action == "turn":
        services.turn(proof=proof, by=member.user)
        return redirect("proof", study.pk, number)
    if action == "drop":
        services.drop(proof=proof)
        return _onward(proof)
    if form.is_valid():
        with refusal_on(form):
            services.correct(proof=proof, **form.cleaned_data)
            if action == "apply":
                messages.success(request, f"Other items given this layout: {services.apply_to_set(proof=proof)}.")
                return redirect("review", study.pk)
            return _onward(proof)
    context = {
        "proof": proof,
        "form": form,
        "job": booklet_jobs(study).active().last(),
        "previous": proof.intake.proofs.filter(number__lt=number).last(),
        "next": proof.intake.proofs.filter(number__gt=number).first(),
        "others": len(services.rest_of_set(proof)),
    }
    return render(request, "booklets/proof.html", context)


def _onward(proof: Proof) -> HttpResponse:
    """To the next page that is in doubt, or back to them all."""
    study = proof.intake.study_id
    doubtful = next((one for one in proof.intake.proofs.all() if one.needs_a_look), None)
    return redirect("proof", study, doubtful.number) if doubtful else redirect("review", study)


@study_view(OWNER, UNBLINDED)
def scan(request: SignedInRequest, member: Membership, number: int, part: int) -> HttpResponse:
    intake = get_object_or_404(Intake, study=member.study)
    path = services.preview_path(upload_folder(intake.upload), number, part)
    if not path.is_file():
        raise Http404
    return HttpResponse(path.read_bytes(), content_type="image/jpeg")
