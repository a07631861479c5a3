from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from core.codebook import ErrorType
from raters.booklets.selectors import booklet_digest, has_pictures, items_of, load_item
from raters.jobs.services import cancel as cancel_job
from raters.studies.access import KEY_DOWNLOAD, OWNER, RESULTS, SignedInRequest, peek, require, study_view
from raters.studies.models import Membership
from raters.studies.web import csv_download, refusal_on
from solver import charts, selectors, services
from solver.catalogue import MODELS
from solver.forms import SwitchesForm
from solver.interface import Model
from solver.models import Run
from solver.sweep import TypeShares
from solver.vision.prepare import prepare

_MAPPED_ITEMS = 120


def _model(name: str) -> Model:
    if name not in MODELS:
        raise Http404
    return MODELS[name]


def _run(member: Membership, run_id: int) -> Run:
    return get_object_or_404(selectors.runs_of(member.study), pk=run_id)


@study_view()
def runs(request: SignedInRequest, member: Membership) -> HttpResponse:
    """Open to every member. It shows that runs exist and how far they are, and no result."""
    study = member.study
    forms = {name: SwitchesForm(model) for name, model in MODELS.items()}
    if request.method == "POST":
        require(member, OWNER)
        model = _model(request.POST.get("model", ""))
        if grid := request.POST.get("grid"):
            return redirect(services.start_run(study=study, by=member.user, model=model.name, grid=grid))
        form = forms[model.name] = SwitchesForm(model, request.POST)
        if form.is_valid():
            with refusal_on(form):
                on = form.cleaned_data["on"]
                return redirect(services.start_run(study=study, by=member.user, model=model.name, grid="", switches=on))
    listed = list(selectors.runs_of(study))
    digest = booklet_digest(study) if listed and member.sees_results else ""
    context = {
        "has_pictures": has_pictures(study),
        "models": [(MODELS[name], form) for name, form in forms.items()],
        "runs": [(run, digest and run.staleness(digest)) for run in listed],
        "refusal": RESULTS.refusal,
    }
    return render(request, "solver/runs.html", context)


@study_view()
def run(request: SignedInRequest, member: Membership, run_id: int) -> HttpResponse:
    run = _run(member, run_id)
    context: dict[str, Any] = {"run": run, "job": run.job, "refusal": RESULTS.refusal}
    if member.sees_results and not run.job.is_active:
        require(member, RESULTS)
        booklet = booklet_digest(member.study)
        context |= {
            "staleness": run.staleness(booklet),
            "failed": selectors.failed_items(run.job),
            "count": len(run.model.configurations(run.plan)),
        }
        if run.is_complete:
            # Codes describe the booklet as it is now, so they cannot type answers to an earlier one.
            shares = selectors.type_shares(member.study) if run.booklet == booklet else {}
            context |= _results(run, shares, request.GET.get("page"))
    return render(request, "solver/run.html", context)


def _results(run: Run, shares: TypeShares, page_number: str | None) -> dict[str, Any]:
    sweep = selectors.load_sweep(run)
    page = Paginator(range(len(sweep.items)), _MAPPED_ITEMS).get_page(page_number)
    bars = charts.histogram(sweep)
    return {
        "sweep": sweep,
        "sd": sweep.scores.std(ddof=1) if len(sweep.scores) > 1 else None,
        "bars": bars,
        "tallest": max(bar.count for bar in bars),
        "sets": list(charts.set_scores(sweep)),
        "map": charts.error_map(sweep, list(page), shares),
        "effects": list(sweep.effects(shares)),
        "error_types": list(ErrorType) if shares else [],
        "page": page,
        "items": list(charts.item_rows(sweep, list(page))),
    }


@study_view(RESULTS, KEY_DOWNLOAD)
def responses(request: SignedInRequest, member: Membership, run_id: int) -> HttpResponse:
    run = _run(member, run_id)
    if not run.is_complete:
        raise Http404
    return csv_download(member.study, "model.csv", *selectors.load_sweep(run).table(run.group, with_confidence=True))


@study_view(OWNER)
@require_POST
def cancel(request: SignedInRequest, member: Membership, run_id: int) -> HttpResponse:
    run = _run(member, run_id)
    cancel_job(job=run.job)
    return redirect(run)


@study_view(OWNER)
@require_POST
def repeat(request: SignedInRequest, member: Membership, run_id: int) -> HttpResponse:
    return redirect(services.repeat_run(run=_run(member, run_id), by=member.user))


@study_view(OWNER)
@require_POST
def remove(request: SignedInRequest, member: Membership, run_id: int) -> HttpResponse:
    services.remove_run(run=_run(member, run_id), by=member.user)
    messages.success(request, "The run and its respondents were removed.")
    return redirect("solver:runs", member.study_id)


@study_view()
def seen(request: SignedInRequest, member: Membership) -> HttpResponse:
    peek(member, RESULTS)  # pictures, and no answers
    page = Paginator(items_of(member.study).exclude(cells=[]), 6).get_page(request.GET.get("page"))
    rows = []
    for stored in page:
        item = load_item(stored)
        prepared = prepare(item.cells, item.options)
        rows.append((stored, [*map(prepared.image, prepared.cells)], [*map(prepared.image, prepared.options)]))
    return render(request, "solver/seen.html", {"page": page, "rows": rows, "models": MODELS.values()})


@study_view(RESULTS)
def explanation(request: SignedInRequest, member: Membership, model: str, number: int) -> HttpResponse:
    """Worked out afresh, for any item and any setting, whether or not a run has tried it."""
    chosen, items = _model(model), items_of(member.study).exclude(cells=[])
    stored = get_object_or_404(items, number=number)
    item = load_item(stored)
    form = SwitchesForm(chosen, request.GET or None)
    context = {
        "model": chosen,
        "item": stored,
        "form": form,
        "previous": items.filter(number__lt=number).last(),
        "next": items.filter(number__gt=number).first(),
    }
    if not form.is_bound or form.is_valid():
        with refusal_on(form):
            account = chosen.explain(
                item, chosen.setting(item.size, form.cleaned_data["on"] if form.is_bound else None)
            )
            answer, shares = account.answer, selectors.type_shares(member.study, item__number=number)
            context |= {
                "explanation": account,
                "winner": next(iter(account.candidates), None),
                "answer": answer,
                "options": list(zip(account.options, answer.similarities, strict=True)),
                "error_types": list(shares.get((item.name, answer.choice), ())),
            }
    return render(request, "solver/explanation.html", context)
