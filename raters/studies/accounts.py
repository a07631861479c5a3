"""One-time links and API tokens. Only a secret's fingerprint is stored, so each is shown once."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from core.errors import UserError
from core.names import listing
from raters.studies.models import Invitation, Role, Study, Token, User, fingerprint, new_secret
from raters.studies.services import check_raters_can_join, join, record

INVITATION_LIFE = timedelta(days=7)
RESET_LIFE = timedelta(days=1)


def _issue(life: timedelta, **fields: Any) -> str:
    secret = new_secret()
    Invitation.objects.create(fingerprint=fingerprint(secret), expires_at=timezone.now() + life, **fields)
    return reverse("follow-link", args=[secret])


@transaction.atomic
def first_account_path() -> str | None:
    """A link that makes the first account, in place of any earlier one. None once there is an account."""
    Invitation.objects.filter(study=None, account=None).delete()
    return None if User.objects.exists() else _issue(INVITATION_LIFE)


@transaction.atomic
def invite(*, study: Study, roles: Collection[str], by: User, note: str = "") -> str:
    if Role.RATER in roles:
        check_raters_can_join(study)
    record(study, by, f"An invitation was made for the role of {listing(roles)}.")
    return _issue(INVITATION_LIFE, study=study, roles=list(roles), note=note)


@transaction.atomic
def reset_path(*, account: User, by: User | None) -> str:
    """Whoever holds this link can see the account's codes, so each of its studies logs it."""
    Invitation.objects.filter(account=account).delete()
    for member in account.memberships.select_related("study"):
        record(member.study, by, f"A password reset link was made for {account}.")
    return _issue(RESET_LIFE, account=account)


def find_invitation(secret: str) -> Invitation | None:
    return Invitation.objects.usable().filter(fingerprint=fingerprint(secret)).first()


@transaction.atomic
def accept(*, invitation: Invitation, user: User) -> None:
    """Use a link up for `user`, who may be new or hold a new password, and save them."""
    if not Invitation.objects.usable().filter(pk=invitation.pk).delete()[0]:
        raise UserError("This link has been used already.")
    user.is_admin |= invitation.study is None and invitation.account is None
    user.save()
    if invitation.study:
        join(study=invitation.study, user=user, roles=invitation.roles)
    if invitation.account:
        user.tokens.all().delete()


def create_token(*, user: User, name: str) -> str:
    secret = new_secret()
    Token.objects.create(user=user, name=name, fingerprint=fingerprint(secret))
    return secret
