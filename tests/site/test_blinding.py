"""Blinding as non-interference: change a secret, and nothing that a blinded person can fetch changes."""

import re

import pytest
from django.db import transaction
from django.db.models import F, Value
from django.db.models.functions import Concat
from PIL import Image

from analysis.models import Respondent
from core.images import png_bytes
from raters.booklets.models import Item, Option, Picture, PictureQuerySet
from raters.coding.models import Change, Code, Suggestion
from raters.studies.models import Membership, Study
from solver.models import ItemAnswers
from tests.lab import Lab, add_results
from tests.site.walk import candidates, routes, urls

QUERIES = {
    "pictures/": "?item=1&item=2&item=3&item=4&item=5",
    "agreement/": "?breakdown",
    "replication.zip": "?with_key=1",
}


def fetch_everything(client, values):
    seen = {}
    # The demo booklet is the same for everyone, and slow to draw.
    for url in (url for route in routes() if route != "demo-booklet.pdf" for url in urls(route, values)):
        for query in {"", *(query for ending, query in QUERIES.items() if url.endswith(ending))}:
            response = client.get(url + query, follow=True)
            body = re.sub(rb'csrfmiddlewaretoken" value="\w+"', b"", response.getvalue())
            seen[url + query] = (response.status_code, dict(response.headers) | {"Expires": ""}, body)
    return seen


def other_raters_codes(me):
    theirs = Code.objects.exclude(rater=me)
    assert theirs.filter(kind=1).update(initial=9, negotiated=9, unsure=True, note="Changed", revision="changed")
    assert theirs.filter(kind=2).update(initial=15, negotiated=15, rationale="Changed")
    Change._base_manager.exclude(rater=me).update(criterion=9, text="Changed")


def the_key(me):
    assert Item.objects.update(key=F("key") % 6 + 1)


def the_matrix(me):
    """The pictures stay, so that their URLs are tried before and after."""
    items = list(Item.objects.all())
    for item, other in zip(items, items[1:] + items[:1], strict=True):
        Item.objects.filter(pk=item.pk).update(cells=other.cells, matrix=other.matrix)
    other = png_bytes(Image.new("L", (90, 60), 128))
    assert Picture.objects.exclude(digest__in=Option.objects.values("picture")).update(png=other)


def the_booklets_own_order(me):
    """The same pictures under the same letters, but from files with other names and numbers."""
    for item in Item.objects.all():
        options = list(item.options.all())
        first, last = options[0], options[-1]
        for here, there in ((first, last), (last, first)):
            Option.objects.filter(pk=here.pk).update(label=there.label, picture=there.picture)
        swap = {first.number: last.number, last.number: first.number}
        Item.objects.filter(pk=item.pk).update(key=swap.get(item.key, item.key))
    # An owner needs the items' names to match the columns of a response file.
    if not me.is_owner:
        Item.objects.update(name=Concat(Value("answer "), "name"))


def the_models_output(me):
    for answers in ItemAnswers.objects.all():
        ItemAnswers.objects.filter(pk=answers.pk).update(choices=[one % 6 + 1 for one in answers.choices], tied=[True])
    assert Suggestion.objects.filter(kind=1).update(criterion=7, evidence="Changed")
    assert Respondent.objects.filter(kind="model").update(choices=bytes([2] * 5))


def participants_choices(me):
    assert Respondent.objects.exclude(kind="model").update(choices=bytes([3] * 5))


def leaks(lab, me, secrets):
    """The URLs whose answers change when these secrets do."""
    client, values = lab.client(me), candidates(lab)
    before = fetch_everything(client, values)
    assert sum(status == 200 for status, _, _ in before.values()) > 30
    with transaction.atomic():
        for secret in secrets:
            secret(me)
        after = fetch_everything(client, values)
        transaction.set_rollback(True)
    return [url for url in before if before[url] != after[url]]


def blind_rater(username, kind):
    lab = add_results(Lab(owner_roles=["rater", "adjudicator"]).in_coding())
    # Even with every switch that an owner has turned on.
    Study.objects.update(embargo_lifted=True, evidence_shown=True, key_downloads_allowed=True)
    lab.code(lab.rater2, 1)
    lab.code(lab.rater2, 2)
    if kind == 2:
        lab.code(getattr(lab, username), 1)
    return lab, getattr(lab, username)


@pytest.mark.django_db
@pytest.mark.parametrize("username", ["rater1", "owner"])
@pytest.mark.parametrize(("kind", "hidden"), [(1, the_key), (2, the_matrix)])
def test_a_rater_in_a_pass_can_fetch_nothing_that_depends_on_a_secret(username, kind, hidden):
    secrets = [hidden, other_raters_codes, the_booklets_own_order, the_models_output, participants_choices]
    assert leaks(*blind_rater(username, kind), secrets) == []


def test_nobody_sees_codes_before_negotiation_opens(lab):
    add_results(lab.in_coding())
    for rater in (lab.rater1, lab.rater2):
        lab.code(rater, 1)
        lab.code(rater, 2)
    for member in (lab.owner, lab.rater1):
        assert leaks(lab, member, [other_raters_codes]) == []


@pytest.mark.django_db
def test_coders_see_no_results_until_the_coding_is_final():
    lab = add_results(Lab(owner_roles=["adjudicator"]).in_negotiation())
    for member in (lab.owner, lab.rater1):
        assert leaks(lab, member, [the_models_output, participants_choices]) == []


@pytest.mark.standalone
@pytest.mark.django_db
@pytest.mark.parametrize(
    ("kind", "secret", "target", "attribute", "leak"),
    [
        (1, the_key, Membership, "sees_key", True),
        (2, the_matrix, PictureQuerySet, "visible_to", lambda pictures, member: pictures),
        (1, the_models_output, Membership, "sees_results", True),
    ],
)
def test_a_planted_leak_is_found(monkeypatch, kind, secret, target, attribute, leak):
    lab, rater = blind_rater("rater1", kind)
    monkeypatch.setattr(target, attribute, leak)
    assert leaks(lab, rater, [secret])
