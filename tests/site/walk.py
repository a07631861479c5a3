"""Every URL of the site, found from the URLconf, so that a new route cannot escape the site-wide tests."""

import re
from itertools import product

from django.apps import apps
from django.urls import URLResolver, get_resolver

from analysis.reporting.sections import SECTIONS
from raters.coding.exports import EXPORTS
from solver.catalogue import MODELS

PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")


def routes(resolver=None, prefix=""):
    for entry in (resolver or get_resolver()).url_patterns:
        route = prefix + str(entry.pattern)
        yield from routes(entry, route) if isinstance(entry, URLResolver) else [route]


def ids(model):
    return list(apps.get_model(model).objects.order_by("pk").values_list("pk", flat=True)[:2]) or [0]


def candidates(lab):
    """Values for each URL parameter, the likeliest to exist first. An unknown parameter is a KeyError."""
    return {
        "study_id": [lab.pk],
        "kind": [1, 2],
        "item": [1, 3],
        "number": [1, 3],
        "label": ["a", "b"],
        "part": [0],
        "code": [1, 11],
        "digest": list(lab.study.pictures.order_by("pk").values_list("digest", flat=True)) or ["none"],
        "name": list(EXPORTS),
        "file": ["proportions.csv", "respondents.csv", "report.html", "replication.zip"],
        "section": list(SECTIONS),
        "model": list(MODELS),
        "secret": ["unknown"],
        "member_id": [lab.viewer.pk],
        "invitation_id": ids("studies.Invitation"),
        "token_id": ids("studies.Token"),
        "job_id": list(lab.study.jobs.values_list("pk", flat=True)) or [0],
        "run_id": ids("solver.Run"),
        "upload_id": ids("analysis.Upload"),
        "set_id": ids("analysis.RespondentSet"),
        "respondent_id": ids("analysis.Respondent"),
        "analysis_id": ids("analysis.SavedAnalysis"),
    }


def urls(route, values):
    # A file's name and extension go together, so they are one parameter here.
    parts = PARAMETER.split(route.replace("<slug:name>.<slug:extension>", "<file>"))
    choices = [values[part] if place % 2 else [part] for place, part in enumerate(parts)]
    return ["/" + "".join(map(str, chosen)) for chosen in product(*choices)]
