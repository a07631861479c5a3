from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from raters.studies import accounts
from raters.studies.models import Invitation, Token, User

pytestmark = pytest.mark.django_db
PASSWORD = "a long enough password"


def sign_up(path, username, name=""):
    client = Client()
    answer = client.post(
        path, {"name": name or f"Dr {username}", "username": username, "password1": PASSWORD, "password2": PASSWORD}
    )
    return client, answer


def sign_in(username, password):
    return Client().post("/sign-in/", {"username": username, "password": password})


def test_only_the_latest_first_link_works_and_only_once():
    replaced, latest = accounts.first_account_path(), accounts.first_account_path()
    assert sign_up(replaced, "a")[1].status_code == 404
    assert sign_up(latest, "b")[1].status_code == 302
    assert sign_up(latest, "c")[1].status_code == 404
    assert list(User.objects.values_list("username", "is_admin")) == [("b", True)]
    assert accounts.first_account_path() is None


def test_an_invitation_gives_its_roles_and_no_power_over_accounts(lab):
    path = accounts.invite(study=lab.study, roles=["rater", "adjudicator"], by=lab.owner.user)
    client, _ = sign_up(path, "New")
    assert lab.new.roles == ["rater", "adjudicator"]
    assert client.get("/people/").status_code == 403
    assert sign_in("NEW", PASSWORD).status_code == 302


def test_opening_an_invitation_does_not_use_it_up(lab):
    path = accounts.invite(study=lab.study, roles=["viewer"], by=lab.owner.user)
    client = lab.client(lab.outsider)
    assert "Join as Outsider" in client.get(path).text
    client.post(path)
    assert client.get(lab.url()).status_code == 200


def test_an_invitation_expires(lab):
    path = accounts.invite(study=lab.study, roles=["viewer"], by=lab.owner.user)
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert sign_up(path, "late")[1].status_code == 404


def test_a_taken_name_or_username_leaves_the_link_usable(lab):
    path = accounts.invite(study=lab.study, roles=["viewer"], by=lab.owner.user)
    assert "already exists" in sign_up(path, "OWNER")[1].text
    assert "Someone here has this name" in sign_up(path, "twin", name="rater1")[1].text
    assert sign_up(path, "another")[1].status_code == 302


def test_a_reset_ends_old_sign_ins_and_tokens_and_is_logged(lab):
    old = lab.client(lab.rater1)
    accounts.create_token(user=lab.rater1.user, name="script")
    path = accounts.reset_path(account=lab.rater1.user, by=lab.owner.user)
    Client().post(path, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert sign_in("rater1", PASSWORD).status_code == 302
    assert old.get(lab.url()).url.startswith("/sign-in/")
    assert not Token.objects.exists()
    assert "reset link was made for Rater1" in lab.study.events.last().text


def test_guessing_passwords_is_throttled_whatever_the_letter_case():
    sign_up(accounts.first_account_path(), "owner")
    for attempt in range(10):
        sign_in("Owner" if attempt % 2 else "OWNER", "a guess")
    assert sign_in("owner", PASSWORD).status_code == 429


def test_a_token_works_until_it_is_revoked_and_is_not_stored(lab):
    page = lab.client(lab.viewer)
    secret = page.post("/account/", {"name": "R script"}, follow=True).context["new_token"]
    script = Client(headers={"Authorization": f"Bearer {secret}"})
    assert [study["name"] for study in script.get("/api/studies/").json()["results"]] == ["Test study"]
    assert secret not in str(Token.objects.values().get())
    page.post(f"/account/tokens/{Token.objects.get().pk}/revoke/")
    assert script.get("/api/studies/").status_code == 401
