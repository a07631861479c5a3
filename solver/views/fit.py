"""The model-fit page and its table."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import render

from analysis.forms import SettingsForm, query_for
from analysis.reports import Inputs
from core.errors import UserError
from raters.coding.layers import suggestions_of
from raters.studies.access import RESULTS, SignedInRequest, require, study_view
from raters.studies.models import Membership
from raters.studies.web import csv_download
from solver.study_fit import COLUMNS, StudyFit


@study_view()
def page(request: SignedInRequest, member: Membership) -> HttpResponse:
    if not member.sees_results:
        return render(request, "analysis/closed.html", {"title": "Model fit", "reason": RESULTS.refusal})
    if not member.study.respondent_sets.published().exists():
        return render(request, "solver/fit.html")
    require(member, RESULTS)
    form = SettingsForm(request.GET)
    context: dict[str, Any] = {
        "form": form,
        "has_suggestions": member.sees_suggestions and suggestions_of(member.study).exists(),
    }
    try:
        inputs = Inputs(member, on_suggestions=form.wants_suggestions)
        settings = form.settings_for(list(inputs.respondents.attributes))
        fit = StudyFit(inputs, settings)
        items = Paginator(range(len(inputs.coding.items)), 60).get_page(request.GET.get("page"))
        context |= {
            "fit": fit,
            "page": items,
            "groups": [(pairs, [[pair.choices.items[at] for pair in pairs] for at in items]) for pairs in fit.pairs],
            "untyped": inputs.coding.untyped(fit.rule),
            "query": query_for(settings, on_suggestions=inputs.on_suggestions),
        }
    except UserError as error:
        context["error"] = str(error)
    return render(request, "solver/fit.html", context)


def fit_for(member: Membership, query: QueryDict) -> StudyFit:
    form = SettingsForm(query)
    return StudyFit(Inputs(member, on_suggestions=form.wants_suggestions), form.settings())


@study_view(RESULTS)
def download(request: SignedInRequest, member: Membership) -> HttpResponse:
    return csv_download(member.study, "model-fit.csv", COLUMNS, fit_for(member, request.GET).rows())
