"""The report's pages and downloads."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.safestring import SafeString
from django.views.decorators.http import require_POST

from analysis import reports
from analysis.forms import SettingsForm, query_for
from analysis.models import SavedAnalysis
from analysis.reporting import breakdowns, html, tidy
from analysis.reporting.blocks import Block, Notice
from analysis.reporting.downloads import CONTENT_TYPES, FIGURES, downloads
from analysis.reporting.report import Report
from analysis.reporting.results import notices
from analysis.reporting.sections import SECTIONS
from analysis.stats.groups import MAX_GROUPS, form_groups, no_such_groups, unknown_groups
from analysis.stats.settings import Settings
from core.errors import UserError
from core.names import listing
from raters.booklets.selectors import has_pictures
from raters.coding.layers import suggestions_of
from raters.studies import web
from raters.studies.access import RESULTS, SignedInRequest, require, study_view
from raters.studies.models import Membership

TABS = {slug: section.title for slug, section in SECTIONS.items()} | {"downloads": "Downloads"}
_MOST_OVERRULED = 100


@study_view()
def report(request: SignedInRequest, member: Membership, section: str = "results") -> HttpResponse:
    if section not in TABS:
        raise Http404
    if not member.sees_results:
        return render(request, "analysis/closed.html", {"title": "Report", "reason": RESULTS.refusal})
    if not member.study.respondent_sets.published().exists():
        return render(request, "analysis/no_responses.html")
    require(member, RESULTS)
    form = SettingsForm(request.GET)
    context: dict[str, Any] = {
        "form": form,
        "tabs": TABS.items(),
        "title": TABS[section],
        "section": section,
        "analyses": member.study.analyses.select_related("saved_by"),
        "may_run_coder": member.is_owner and member.sees_suggestions and has_pictures(member.study),
        "has_suggestions": member.sees_suggestions and suggestions_of(member.study).exists(),
    }
    try:
        inputs = reports.Inputs(member, on_suggestions=form.wants_suggestions)
        if not inputs.respondents:
            reasons = {"outdated": inputs.outdated, "cautions": inputs.cautions}
            return render(request, "analysis/no_responses.html", reasons)
        settings, context["ignored"] = _offer_choices(form, inputs)
        made = inputs.report(settings, with_agreement=section in ("sample", "text"))
        context |= {"query": query_for(settings, on_suggestions=inputs.on_suggestions), "marks": made.marks}
        context |= _saved(request, inputs, context["query"])
        context |= {"notices": _gathered_notices(made), **_section(request, inputs, made, section)}
    except UserError as error:
        context["error"] = str(error)
    return render(request, "analysis/report.html", context)


def _markup(blocks: Iterable[Block]) -> SafeString:
    """The report's own templates have escaped every value."""
    return SafeString(html.fragment(blocks))


def _gathered_notices(made: Report) -> str:
    """One paragraph, so that the figure stays in view."""
    text = " ".join(notice.text for notice in notices(made))
    return _markup([Notice(text)]) if text else ""


def _offer_choices(form: SettingsForm, inputs: reports.Inputs) -> tuple[Settings, str]:
    """Fill the tick boxes from the data. Ticks on groups that this grouping does not make are dropped, with a word."""
    people = inputs.respondents
    settings = form.settings_for(list(people.attributes))
    groups, exclusions = form_groups(people, inputs.coding.items, settings)
    names = [group.name for group in groups]
    unknown = unknown_groups(groups, settings.only)
    settings = replace(settings, only=[name for name in settings.only if name not in unknown])
    form.offer("only", names[: 10 * MAX_GROUPS] if len(names) > 1 else [])
    by_rule = [people.ids[exclusion.row] for exclusion in exclusions if exclusion.by_rule]
    form.offer("keep", list(dict.fromkeys([*settings.keep, *by_rule[:_MOST_OVERRULED]])))
    compared = "the other chosen groups" if settings.only else "all groups"
    return settings, f"{no_such_groups(groups, unknown)} This report shows {compared}." if unknown else ""


def _saved(request: SignedInRequest, inputs: reports.Inputs, query: str) -> dict[str, Any]:
    """The saved analysis that was opened. It follows the tabs, and is dropped when the settings are changed."""
    pk = request.GET.get("saved", "")
    saved = inputs.study.analyses.filter(pk=pk).first() if pk.isdecimal() else None
    if saved is None:
        return {"tab_query": query}
    return {"saved": saved, "changed": listing(inputs.changed_since(saved)), "tab_query": f"{query}&saved={saved.pk}"}


def _section(request: SignedInRequest, inputs: reports.Inputs, made: Report, section: str) -> dict[str, Any]:
    if section == "downloads":
        return {"tables": list(tidy.tables(made)), "figures": FIGURES}
    if section == "items":
        page = Paginator(range(len(inputs.coding.items)), 6).get_page(request.GET.get("page"))
        return {"page": page, "content": _markup(breakdowns.items(inputs.with_linked_pictures(made), page))}
    return {"content": _markup(SECTIONS[section].blocks(made))}


def report_file(member: Membership, query: QueryDict, filename: str) -> HttpResponse:
    form = SettingsForm(query)
    inputs = reports.Inputs(member, on_suggestions=form.wants_suggestions)
    made = inputs.report(form.settings(), with_agreement=filename.endswith((".html", ".txt", ".zip")))
    if query.get("with_key"):
        made = inputs.with_key(made)
    if (make := downloads(made).get(filename)) is None:
        raise Http404
    prefix = "provisional-" * made.provisional + "with-key-" * made.with_key
    return web.download(member.study, prefix + filename, make(), CONTENT_TYPES[filename.rpartition(".")[2]])


@study_view(RESULTS)
def download(request: SignedInRequest, member: Membership, name: str, extension: str) -> HttpResponse:
    return report_file(member, request.GET, f"{name}.{extension}")


@study_view()
def stylesheet(request: SignedInRequest, member: Membership) -> HttpResponse:
    """The rules that the HTML download carries inside it."""
    return HttpResponse(html.stylesheet(), content_type="text/css", headers={"Cache-Control": "private, max-age=3600"})


def _address(saved: SavedAnalysis) -> str:
    query = query_for(Settings.from_json(saved.settings), on_suggestions=saved.on_suggestions)
    return f"{reverse('analysis:report', args=[saved.study_id])}?{query}&saved={saved.pk}"


@study_view(RESULTS)
@require_POST
def save(request: SignedInRequest, member: Membership) -> HttpResponse:
    form = SettingsForm(request.GET)
    inputs = reports.Inputs(member, on_suggestions=form.wants_suggestions)
    saved = reports.save_analysis(inputs=inputs, name=request.POST.get("name", ""), settings=form.settings())
    messages.success(request, f"Saved as “{saved.name}”.")
    return redirect(_address(saved))


@study_view(RESULTS)
def saved_analysis(request: SignedInRequest, member: Membership, analysis_id: int) -> HttpResponse:
    """Open it, or with POST delete it."""
    saved = get_object_or_404(member.study.analyses, pk=analysis_id)
    if request.method != "POST":
        return redirect(_address(saved))
    reports.delete_analysis(saved=saved, member=member)
    messages.success(request, f"Deleted “{saved.name}”.")
    return redirect("analysis:report", member.study_id)
