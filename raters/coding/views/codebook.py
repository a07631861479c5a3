from functools import cache

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from core.booklet import CELL_SIDE
from core.codebook import CODES, Kind
from core.drawing import draw_example
from core.images import png_bytes, read_image
from raters.coding import codebooks
from raters.coding.codebooks import Entry, codebook_of
from raters.coding.forms import RewordingForm
from raters.studies.access import Gate, SignedInRequest, study_view
from raters.studies.models import Membership, Phase
from raters.studies.web import png_response, refusal_on

EDITOR = Gate(
    lambda member: (
        (member.study.phase == Phase.SETUP and member.is_owner)
        or (member.study.phase == Phase.NEGOTIATION and (member.is_owner or member.is_coder))
    ),
    "An owner can reword the codebook before coding opens. During negotiation, raters and adjudicators can too.",
)


def _entry(member: Membership, code: int) -> Entry:
    if entry := codebook_of(member.study).entries.get(code):
        return entry
    raise Http404


@study_view()
def codebook(request: SignedInRequest, member: Membership) -> HttpResponse:
    book = codebook_of(member.study)
    context = {
        "version": book.version,
        "kinds": {kind: book.of_kind(kind) for kind in Kind},
        "revisions": codebooks.revisions(member.study),
        "editable": EDITOR.admits(member),
    }
    return render(request, "coding/codebook.html", context)


@study_view(EDITOR)
def reword(request: SignedInRequest, member: Membership, code: int) -> HttpResponse:
    entry = _entry(member, code)
    initial = {"wording": entry.wording, "seen": entry.reworded_in}
    form = RewordingForm(request.POST or None, request.FILES or None, initial=initial)
    if form.is_valid():
        with refusal_on(form):
            file = form.cleaned_data.pop("example")
            image = read_image(file.read(), file.name, CELL_SIDE) if file else None
            codebooks.reword(study=member.study, criterion=code, example=image, by=member.user, **form.cleaned_data)
            negotiating = member.study.phase == Phase.NEGOTIATION
            recheck = " Agreed codes that used it are listed below for a re-check." if negotiating else ""
            messages.success(request, f"The codebook has a new version.{recheck}")
            return redirect("negotiation" if negotiating else "codebook", member.study_id)
        # The refusal quotes any newer wording, so saving again is an informed choice.
        form.data = form.data.dict() | {"seen": _entry(member, code).reworded_in}
    return render(request, "coding/reword.html", {"form": form, "entry": entry})


@cache
def _drawn_example(code: int) -> bytes:
    return png_bytes(draw_example(code))


@study_view()
def example(request: SignedInRequest, member: Membership, code: int) -> HttpResponse:
    entry = _entry(member, code)
    # A study's own example may show a matrix or a key, so it follows the blind of its kind.
    allowed = member.sees_matrix if code in CODES[Kind.ONE] else member.sees_key
    own = member.study.rewordings.get(version=entry.example_from).example if entry.example_from and allowed else None
    return png_response(own or _drawn_example(code), lasting=entry.example_from is None)
