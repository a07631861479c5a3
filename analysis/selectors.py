"""Reading stored respondents. Callers check `sees_results` before they show a choice or a score."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from django.db.models import Count, Q, QuerySet
from django.utils.module_loading import import_string

from analysis.models import Respondent, RespondentQuerySet, RespondentSet
from analysis.respondents import NOT_ADMINISTERED, ItemKey, RespondentKind, Respondents, attribute_columns
from core.errors import UserError
from core.names import fold, listing
from raters.booklets.selectors import booklet_digest
from raters.studies.models import Membership, Study


def item_keys(study: Study) -> list[ItemKey]:
    rows = study.items.annotate(count=Count("options")).order_by("number").values_list("name", "count", "key")
    if not rows:
        raise UserError("This study has no booklet yet, so there is nothing to score responses against.")
    if missing := [name for name, _, key in rows if key is None]:
        raise UserError(f"Responses cannot be scored until the booklet has a key for {listing(missing)}.")
    return [ItemKey(name, count, key) for name, count, key in rows if key]


def identities(study: Study, respondents: Respondents) -> list[str]:
    return [hashlib.sha256(repr((study.pk, *who)).encode()).hexdigest()[:32] for who in respondents.identities()]


def sets_with_sizes(study: Study) -> QuerySet[RespondentSet]:
    def count(kind: RespondentKind) -> Count:
        return Count("respondents", filter=Q(respondents__kind=kind))

    sizes = {"simulated": count(RespondentKind.SIMULATED), "modelled": count(RespondentKind.MODEL)}
    return study.respondent_sets.published().annotate(size=Count("respondents"), **sizes).order_by("id")


def sets_for(member: Membership) -> QuerySet[RespondentSet]:
    """A blinded owner manages imports, and sees nothing of model runs."""
    sets = sets_with_sizes(member.study) if member.sees_results else imported_sets(member.study)
    return sets.prefetch_related("created_by")


def imported_sets(study: Study) -> QuerySet[RespondentSet]:
    """All but the model's runs, which are removed with the run."""
    return sets_with_sizes(study).filter(Q(modelled=0) | Q(source=""))


def participants(study: Study) -> RespondentQuerySet:
    return Respondent.objects.current(study).exclude(kind=RespondentKind.MODEL)


def respondents_for(member: Membership) -> RespondentQuerySet:
    return Respondent.objects.current(member.study) if member.sees_results else participants(member.study)


def with_earlier_rows(latest: Iterable[Respondent]) -> list[Respondent]:
    """A page of respondents, each with what earlier imports gave."""
    page, earlier = list(latest), defaultdict(list)
    rows = Respondent.objects.filter(identity__in=[one.identity for one in page], set__is_published=True)
    for row in rows.exclude(pk__in=[one.pk for one in page]).prefetch_related("set"):
        earlier[row.identity].append(row)
    for one in page:
        one.earlier = earlier[one.identity]
    return page


def outdated_sets(study: Study) -> list[RespondentSet]:
    """The published sets made for another booklet or key, or by an older model. Reports leave them out."""
    sets = list(study.respondent_sets.published())
    digest = booklet_digest(study) if any(one.booklet for one in sets) else ""
    booklet = list(study.items.values_list("name", "key").annotate(Count("options")))
    items, keys = {(fold(name), count) for name, _, count in booklet}, {fold(name): key for name, key, _ in booklet}
    return [
        one
        for one in sets
        if one.booklet not in ("", digest)
        or any(keys.get(fold(name)) != key for name, key in one.relied_keys.items())
        or (one.staleness_check and import_string(one.staleness_check)(one))
        or any((fold(name), count) not in items for name, count in one.items)
    ]


def _whole_sets(study: Study, without: Sequence[RespondentSet]) -> tuple[dict[int, RespondentSet], list[Any]]:
    """The published sets and their rows. They are read again if one is withdrawn meanwhile, as by a repeated run."""
    published = study.respondent_sets.published().exclude(pk__in=[one.pk for one in without])
    while True:
        sets = published.in_bulk()
        stored = Respondent.objects.filter(set__in=list(sets))
        # A demographics sheet alone makes nobody a respondent.
        stored = stored.filter(identity__in=stored.exclude(choices=b"").values("identity"))
        rows = list(stored.values_list("set", "name", "kind", "attributes", "choices"))
        if published.filter(pk__in=list(sets)).count() == len(sets):
            return sets, rows


def load_respondents(study: Study, items: Sequence[ItemKey], without: Sequence[RespondentSet]) -> Respondents:
    """The study's respondents, each merged from all their rows, with their choices lined up with `items`."""
    sets, rows = _whole_sets(study, without)
    places = {fold(item.name): at for at, item in enumerate(items)}
    choices = np.full((len(rows), len(items)), NOT_ADMINISTERED, dtype=np.uint8)
    parts, start = [], 0
    for pk, members in groupby(rows, key=itemgetter(0)):
        _, _, _, attributes, packed = zip(*members, strict=True)
        columns = [places.get(fold(name)) for name, _ in sets[pk].items]
        if None in columns:
            raise UserError("The booklet changed while the responses were being read. Try again.")
        block = np.frombuffer(b"".join(packed), dtype=np.uint8).reshape(len(packed), len(columns))
        choices[start : start + len(block), np.array(columns, dtype=np.intp)] = block
        parts.append((len(block), {title: [own[title] for own in attributes] for title in attributes[0]}))
        start += len(block)
    kinds = {kind.value: kind for kind in RespondentKind}
    loaded = Respondents([row[1] for row in rows], [kinds[row[2]] for row in rows], choices, attribute_columns(parts))
    return loaded.merged()
