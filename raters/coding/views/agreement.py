from collections.abc import Sequence
from itertools import combinations
from math import ceil, sqrt
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from core.codebook import CODES, Kind
from raters.booklets.selectors import items_of
from raters.coding.agreement import LAYERS, Comparison, breakdowns, coded_units, confusion, ratings, scopes
from raters.coding.layers import Unit, load_units
from raters.coding.models import Layer
from raters.studies.access import CODES as CODES_GATE
from raters.studies.access import SignedInRequest, study_view
from raters.studies.models import Membership
from raters.studies.services import disclosures

HEAT_LEVELS = 4


def _chosen_pair(request: SignedInRequest, raters: Sequence[Membership]) -> Sequence[Membership]:
    pairs = {f"{first.pk}-{second.pk}": (first, second) for first, second in combinations(raters, 2)}
    return pairs.get(request.GET.get("pair", ""), raters[:2])


def _chosen_layer(request: SignedInRequest) -> Layer:
    return Layer.NEGOTIATED if request.GET.get("layer") == Layer.NEGOTIATED else Layer.INITIAL


def _heat_map(units: Sequence[Unit], kind: Kind, pair: Sequence[Membership], layer: Layer) -> dict[int, list[Any]]:
    """Rows of (the second rater's code, count, shade). Agreements and confusions are shaded on separate scales."""
    counts = confusion(units, pair, layer)
    most = {same: max([1, *(n for (a, b), n in counts.items() if (a == b) == same)]) for same in (True, False)}
    return {
        a: [(b, counts[a, b], ceil(HEAT_LEVELS * sqrt(counts[a, b] / most[a == b]))) for b in CODES[kind]]
        for a in CODES[kind]
    }


@study_view(CODES_GATE)
def agreement(request: SignedInRequest, member: Membership) -> HttpResponse:
    study = member.study
    units, raters = load_units(study), list(study.members.raters())
    coded = {kind: coded_units(units, kind) for kind in Kind}
    if not coded[Kind.ONE]:
        return render(request, "coding/agreement.html")
    kind = Kind.TWO if request.GET.get("kind") == "2" else Kind.ONE
    context: dict[str, Any] = {
        "kind": kind,
        "raters": raters,
        "headlines": {each: Comparison.of(coded[each], raters).headline() for each in Kind},
        "to_code_again": sum(None in unit.codes(Layer.NEGOTIATED) and not unit.is_key for unit in units),
        "disclosures": disclosures(study),
    }
    if "breakdown" in request.GET:
        context["columns"] = context["headlines"][kind]
        context["breakdowns"] = {
            title: {name: comparison.headline() for name, comparison in rows.items()}
            for title, rows in breakdowns(coded[kind], raters, kind).items()
        }
    else:
        pair, layer = _chosen_pair(request, raters), _chosen_layer(request)
        context |= {
            "tables": {title: comparison.figures() for title, comparison in scopes(coded[kind], raters, kind).items()},
            "pairs": list(combinations(raters, 2)),
            "pair": pair,
            "layers": LAYERS,
            "layer": layer,
            "heat_map": _heat_map(coded[kind], kind, pair, layer),
        }
    return render(request, "coding/agreement.html", context)


@study_view(CODES_GATE)
def confused_options(request: SignedInRequest, member: Membership, kind: Kind) -> HttpResponse:
    """The options behind one cell of the heat map."""
    study = member.study
    pair, layer = _chosen_pair(request, list(study.members.raters())), _chosen_layer(request)
    by_text = {str(code): code for code in CODES[kind]}
    codes = [by_text.get(request.GET.get(name, "")) for name in ("first", "second")]
    units = coded_units(load_units(study), kind)
    found = [unit for unit, row in zip(units, ratings(units, pair, layer), strict=True) if row == codes]
    page = Paginator(found, 12).get_page(request.GET.get("page"))
    items = {item.number: item for item in items_of(study).filter(number__in=[unit.item_number for unit in page])}
    context = {
        "kind": kind,
        "layer": layer,
        "given": list(zip(pair, codes, strict=False)),
        "page": page,
        "shown": [(unit, items[unit.item_number]) for unit in page],
    }
    return render(request, "coding/confused_options.html", context)
