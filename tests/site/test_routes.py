"""Every route, as every role. A route that is not listed here fails the test."""

import pytest
from django.db import transaction
from django.test import Client

from raters.studies.accounts import create_token
from tests.lab import add_results
from tests.site.walk import candidates, routes, urls

STUDY = "studies/<int:study_id>/"
OWNER, RATER, ADJUDICATOR = {"owner"}, {"rater1"}, {"adjudicator"}
CHAIR = OWNER | ADJUDICATOR
UNCODING = OWNER | {"viewer"}
MEMBERS = UNCODING | RATER | ADJUDICATOR

PUBLIC = {"healthz", "sign-in/", "sign-out/", "link/<slug:secret>/"}
SIGNED_IN = {
    "",
    "demo/",
    "demo-booklet.pdf",
    "account/",
    "account/tokens/<int:token_id>/revoke/",
    "people/",
    "studies/new/",
    "api/",
    "api/schema/",
    "api/studies/",
}
_UNIT = "<kind:kind>/<int:item>/<slug:label>/"

# Who gets past the door during negotiation: to read (GET), and to write (the other methods).
# None means that the route has no such method. Pages that only read treat a POST as a GET.
PAGES = {
    "": (MEMBERS, None),
    "settings/": (OWNER, OWNER),
    "settings/delete/": (None, OWNER),
    "team/": (MEMBERS, OWNER),
    "team/<int:member_id>/": (OWNER, OWNER),
    "team/invitations/<int:invitation_id>/cancel/": (None, OWNER),
    "log/": (MEMBERS, None),
    "jobs/<int:job_id>/cancel/": (None, OWNER),
    "booklet/": (MEMBERS, OWNER),
    "booklet/key/": (OWNER, OWNER),
    "booklet/booklet.zip": (OWNER, None),
    "booklet/booklet.pdf": (OWNER, None),
    "booklet/pass-<int:kind>.pdf": (OWNER, None),
    "booklet/review/": (OWNER, OWNER),
    "booklet/review/matches/": (OWNER, None),
    "booklet/review/<int:number>/": (OWNER, OWNER),
    "booklet/review/<int:number>/<int:part>.jpg": (OWNER, None),
    "booklet/items/<int:number>/": (OWNER, OWNER),
    "pictures/<slug:digest>.png": (MEMBERS, None),
    "codebook/": (MEMBERS, None),
    "codebook/<int:code>/": (CHAIR | RATER, CHAIR | RATER),
    "codebook/<int:code>/example.png": (MEMBERS, None),
    "coding/": (MEMBERS, None),
    "coding/open/": (None, OWNER),
    "coding/<kind:kind>/": (RATER, None),
    "coding/<kind:kind>/submit/": (None, RATER),
    "coding/<kind:kind>/practice/": (MEMBERS, None),
    "agreement/": (MEMBERS, None),
    "agreement/<kind:kind>/options/": (MEMBERS, None),
    "negotiation/": (MEMBERS, None),
    "negotiation/open/": (None, CHAIR),
    "negotiation/close/": (None, CHAIR),
    f"negotiation/{_UNIT}": (MEMBERS, RATER),
    f"negotiation/{_UNIT}positions/": (MEMBERS, None),
    "adjudication/": (MEMBERS, None),
    "adjudication/finalise/": (None, CHAIR),
    "adjudication/reopen/": (None, OWNER),
    f"adjudication/{_UNIT}": (MEMBERS, ADJUDICATOR),
    "codes/": (MEMBERS, OWNER),
    "codes/<slug:name>.csv": (OWNER, None),
    "participants/": (MEMBERS, OWNER),
    "participants/uploads/<int:upload_id>/": (OWNER, OWNER),
    "participants/sets/<int:set_id>/remove/": (None, OWNER),
    "participants/<int:respondent_id>/erase/": (None, OWNER),
    "report/": (MEMBERS, None),
    "report/style.css": (MEMBERS, None),
    "report/files/<slug:name>.<slug:extension>": (UNCODING, None),
    "report/saved/": (None, UNCODING),
    "report/saved/<int:analysis_id>/": (UNCODING, UNCODING),
    "report/<slug:section>/": (MEMBERS, None),
    "model/": (MEMBERS, OWNER),
    "model/runs/<int:run_id>/": (MEMBERS, None),
    "model/runs/<int:run_id>/responses.csv": (OWNER, None),
    "model/runs/<int:run_id>/cancel/": (None, OWNER),
    "model/runs/<int:run_id>/repeat/": (None, OWNER),
    "model/runs/<int:run_id>/remove/": (None, OWNER),
    "model/coder/": (MEMBERS, OWNER),
    "model/coder/items/<int:number>/": (UNCODING, None),
    "model/fit/": (MEMBERS, None),
    "model/fit.csv": (UNCODING, None),
    "model/seen/": (UNCODING, None),
    "model/<slug:model>/items/<int:number>/": (UNCODING, None),
}
API = {
    "": (MEMBERS, OWNER),
    "deletion/": (None, OWNER),
    "members/": (MEMBERS, None),
    "invitations/": (None, OWNER),
    "log/": (MEMBERS, None),
    "jobs/<int:job_id>/": (MEMBERS, None),
    "codebook/": (MEMBERS, None),
    "progress/": (MEMBERS, None),
    "steps/": (None, CHAIR),
    "passes/<kind:kind>/": (RATER, RATER),
    "passes/<kind:kind>/pictures/": (RATER, None),
    "passes/<kind:kind>/submit/": (None, RATER),
    "codes/": (OWNER, OWNER),
    "codes/<slug:name>.csv": (OWNER, None),
    f"codes/{_UNIT}position/": (None, RATER),
    f"codes/{_UNIT}ruling/": (None, ADJUDICATOR),
    "agreement/<kind:kind>/": (MEMBERS, None),
    "response-uploads/": (None, OWNER),
    "response-uploads/<int:upload_id>/": (OWNER, OWNER),
    "response-uploads/<int:upload_id>/confirm/": (None, OWNER),
    "respondent-sets/": (UNCODING, None),
    "respondent-sets/<int:set_id>/": (None, OWNER),
    "respondents/": (UNCODING, None),
    "respondents/<int:respondent_id>/": (None, OWNER),
    "report/": (UNCODING, None),
    "report/files/<slug:name>.<slug:extension>": (UNCODING, None),
    "items/": (OWNER, None),
    "booklet/": (OWNER, OWNER),
    "booklet/keys/": (None, OWNER),
    "suggestions/": (UNCODING, OWNER),
    "suggestions/review/": (UNCODING, None),
    "model-fit/": (UNCODING, None),
    "runs/": (MEMBERS, OWNER),
    "runs/<int:run_id>/": (MEMBERS, OWNER),
    "runs/<int:run_id>/cancel/": (None, OWNER),
    "runs/<int:run_id>/result/": (UNCODING, None),
    "runs/<int:run_id>/responses/": (OWNER, None),
}
STUDY_ROUTES = {STUDY + route: who for route, who in PAGES.items()} | {
    f"api/{STUDY}{route}": who for route, who in API.items()
}
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


def status(client, method, url):
    with transaction.atomic():
        answer = client.generic(method, url, "x=1", "application/x-www-form-urlencoded")
        answer.getvalue()  # reading a streamed file closes it
        transaction.set_rollback(True)
    return answer.status_code


@pytest.fixture
def first_url(lab):
    values = candidates(add_results(lab.in_negotiation()))
    return lambda route: urls(route, values)[0]


def test_every_route_is_listed():
    assert set(routes()) == PUBLIC | SIGNED_IN | set(STUDY_ROUTES)


def test_all_but_the_public_routes_need_a_sign_in(first_url):
    for route in set(routes()) - PUBLIC:
        for method in METHODS:
            answer = Client().generic(method, first_url(route))
            assert answer.status_code == 401 or answer.url.startswith("/sign-in/"), (method, route)


def test_someone_outside_a_study_gets_404_from_all_of_it(lab, first_url):
    client = lab.client(lab.outsider)
    assert {status(client, method, first_url(route)) for route in STUDY_ROUTES for method in METHODS} == {404}


def test_each_role_gets_through_its_own_doors_and_no_others(lab, first_url):
    wrong = []
    for username in sorted(MEMBERS):
        member = getattr(lab, username)
        page = lab.client(member)
        script = Client(headers={"Authorization": f"Bearer {create_token(user=member.user, name='test')}"})
        for route, (readers, writers) in STUDY_ROUTES.items():
            in_api = route.startswith("api/")
            for allowed, methods in ((readers, ["GET"]), (writers, METHODS[1:] if in_api else ["POST"])):
                if allowed is None and not in_api:
                    continue
                statuses = {status(script if in_api else page, method, first_url(route)) for method in methods} - {405}
                if {code != 403 for code in statuses} != (set() if allowed is None else {username in allowed}):
                    wrong.append((username, methods[0], route, statuses))
    assert wrong == []
