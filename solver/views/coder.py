"""The model coder's pages."""

from itertools import groupby
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from raters.booklets.selectors import has_pictures, items_of, load_item
from raters.coding.layers import suggestions_of
from raters.jobs.models import State
from raters.studies.access import OWNER, SUGGESTIONS, SignedInRequest, require, study_view
from raters.studies.models import Membership
from solver.coder import code_item
from solver.coder.figure import FULL
from solver.review import Review
from solver.suggesting import start_coder
from solver.vision.ink import to_image


@study_view()
def overview(request: SignedInRequest, member: Membership) -> HttpResponse:
    """Every member sees how far the job is. With `?report`, the provisional report opens when it is done."""
    study = member.study
    if request.method == "POST":
        require(member, OWNER)
        start_coder(study=study, by=member.user)
        return redirect(request.get_full_path())
    run = study.coder_runs.select_related("job").first()
    context: dict[str, Any] = {
        "job": run and run.job,
        "has_pictures": has_pictures(study),
        "refusal": SUGGESTIONS.refusal,
    }
    # An empty page shows nothing, so it must not count as having seen results.
    if member.sees_suggestions and suggestions_of(study).exists():
        if "report" in request.GET and run and run.job.state == State.DONE:
            return redirect(f"{reverse('analysis:report', args=[study.pk])}?on_suggestions=on")
        require(member, SUGGESTIONS)
        review = Review(study)
        items = [list(rows) for _, rows in groupby(review.rows, lambda row: row.unit.item_number)]
        context |= {"review": review, "page": Paginator(items, 60).get_page(request.GET.get("page"))}
    return render(request, "solver/coder.html", context)


@study_view(SUGGESTIONS)
def evidence(request: SignedInRequest, member: Membership, number: int) -> HttpResponse:
    """The words are the published ones. The pictures are made afresh, and shown where they still go with them."""
    items = items_of(member.study).exclude(cells=[])
    item = get_object_or_404(items, number=number)
    review = Review(member.study, item__number=number)
    findings = code_item(load_item(item)) if review.rows else {}
    options: dict[int, list[object]] = {option.number: [] for option in item.options.all()}
    for row in review.rows:
        found = findings.get((row.unit.option, row.unit.kind))
        pictures = found.pictures if found and found.evidence == row.suggestion.evidence else ()
        options[row.unit.option].append((row, [(caption, to_image(ink, FULL)) for caption, ink in pictures]))
    context = {
        "item": item,
        "review": review,
        "options": [(option, options[option.number]) for option in item.options.all()],
        "previous": items.filter(number__lt=number).last(),
        "next": items.filter(number__gt=number).first(),
    }
    return render(request, "solver/evidence.html", context)
