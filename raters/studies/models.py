from __future__ import annotations

import hashlib
import secrets
from typing import Any, ClassVar, NoReturn, Self, TypeVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from core.codebook import Kind, OverlapRule

_Row = TypeVar("_Row", bound=models.Model)


class User(AbstractBaseUser):
    username = models.CharField(max_length=150, unique=True)
    name = models.CharField(max_length=150)
    is_active = models.BooleanField(default=True)
    is_admin = models.BooleanField(default=False, help_text="May make password reset links.")
    is_simulated = models.BooleanField(default=False)

    USERNAME_FIELD = "username"
    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()

    def __str__(self) -> str:
        return f"{self.name} (simulated)" if self.is_simulated else self.name


class Phase(models.IntegerChoices):
    SETUP = 1, "Set-up"
    CODING = 2, "Blind coding"
    NEGOTIATION = 3, "Negotiation"
    ADJUDICATION = 4, "Adjudication"
    FINAL = 5, "Final"


class Role(models.TextChoices):
    OWNER = "owner"
    RATER = "rater"
    ADJUDICATOR = "adjudicator"
    VIEWER = "viewer"


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def fingerprint(secret: str) -> str:
    """What is stored in place of a link's or a token's secret."""
    return hashlib.sha256(secret.encode()).hexdigest()


class Study(models.Model):
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True, max_length=2000)
    phase = models.PositiveSmallIntegerField(choices=Phase, default=Phase.SETUP)
    # Never shown: it would undo the shuffling of options.
    seed = models.CharField(max_length=64, default=new_secret)
    shuffle_options = models.BooleanField(default=True)
    overlap_rule = models.CharField(
        max_length=20, choices=[(rule.value, rule.value) for rule in OverlapRule], default=OverlapRule.IC_FIRST.value
    )
    embargo_lifted = models.BooleanField(default=False)
    evidence_shown = models.BooleanField(default=False, help_text="The model coder's evidence, in negotiation.")
    key_downloads_allowed = models.BooleanField(default=False, help_text="To members who are not owners.")
    is_demo = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.pk])

    @property
    def is_final(self) -> bool:
        return self.phase == Phase.FINAL

    @property
    def stage(self) -> str:
        """The phase as a word that templates can compare."""
        return Phase(self.phase).name.lower()

    def lock(self) -> None:
        """Reload this study, and keep others from changing it until the transaction ends."""
        self.refresh_from_db(from_queryset=Study.objects.select_for_update(no_key=True))


class MembershipQuerySet(models.QuerySet["Membership"]):
    def present(self) -> Self:
        return self.filter(left_at=None)

    def raters(self) -> Self:
        """Those whose codes count. That includes anyone who left after submitting both passes."""
        return self.filter(is_rater=True).select_related("user")


class Membership(models.Model):
    """A person in a study. The `sees_…` properties are the only place where blinding is decided."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    is_owner = models.BooleanField(default=False)
    is_rater = models.BooleanField(default=False)
    is_adjudicator = models.BooleanField(default=False)
    is_viewer = models.BooleanField(default=False)
    kind1_submitted_at = models.DateTimeField(null=True)
    kind2_submitted_at = models.DateTimeField(null=True)
    # Names this member's queue of unsent codes in the browser. Ids would recur on a new installation.
    queue_name = models.CharField(max_length=64, default=new_secret)
    saw_key = models.BooleanField(default=False)
    saw_results = models.BooleanField(default=False)
    withdrew = models.BooleanField(default=False, help_text="Stopped rating before the blind passes ended.")
    left_at = models.DateTimeField(null=True)

    objects = MembershipQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["study", "user"], name="one_membership_per_person"),
            models.CheckConstraint(
                condition=Q(kind2_submitted_at=None) | Q(kind1_submitted_at__isnull=False), name="kind1_comes_first"
            ),
        ]

    def __str__(self) -> str:
        return str(self.user)

    @property
    def roles(self) -> list[Role]:
        return [role for role in Role if getattr(self, f"is_{role}")]

    @property
    def is_coder(self) -> bool:
        return self.is_rater or self.is_adjudicator

    @property
    def next_pass(self) -> Kind | None:
        """The blind pass that this member has yet to submit."""
        if not self.is_rater or self.kind2_submitted_at or self.study.phase > Phase.CODING:
            return None
        return Kind.TWO if self.kind1_submitted_at else Kind.ONE

    @property
    def open_pass(self) -> Kind | None:
        return self.next_pass if self.study.phase == Phase.CODING else None

    @property
    def is_blind(self) -> bool:
        """An owner who will rate still has to supply the booklet, so their blind starts with the coding."""
        return self.next_pass is not None and not (self.is_owner and self.study.phase == Phase.SETUP)

    @property
    def sees_options(self) -> bool:
        return not self.is_blind or self.open_pass is not None

    @property
    def sees_matrix(self) -> bool:
        return not self.is_blind or self.open_pass is Kind.ONE

    @property
    def sees_key(self) -> bool:
        return not self.is_blind or self.open_pass is Kind.TWO

    @property
    def sees_codes(self) -> bool:
        """Other people's codes, and any figure made from them."""
        return self.study.phase >= Phase.NEGOTIATION

    @property
    def sees_results(self) -> bool:
        """Participants' choices, model output and reports."""
        return not self.is_blind and (not self.is_coder or self.study.is_final or self.study.embargo_lifted)

    @property
    def sees_suggestions(self) -> bool:
        """The model coder's codes. Lifting the embargo does not show them."""
        return not self.is_coder or self.study.is_final or (self.sees_codes and self.study.evidence_shown)

    @property
    def may_download_key(self) -> bool:
        """Files that hold the booklet's pictures or give its key away."""
        return not self.is_blind and (self.is_owner or self.study.key_downloads_allowed)

    def lock(self) -> None:
        """Reload this membership and its study, and hold the membership until the transaction ends."""
        locked = Membership.objects.select_for_update(no_key=True, of=["self"]).select_related("study", "user")
        self.refresh_from_db(from_queryset=locked)

    def lock_pass(self) -> None:
        """As `lock`, but reloading only what decides `open_pass`, since every saved code pays for it."""
        locked = Membership.objects.select_for_update(no_key=True, of=["self"]).filter(pk=self.pk).order_by()
        [state] = locked.values_list("is_rater", "kind1_submitted_at", "kind2_submitted_at", "study__phase")
        self.is_rater, self.kind1_submitted_at, self.kind2_submitted_at, self.study.phase = state


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def usable(self) -> Self:
        return self.filter(expires_at__gt=timezone.now())


class Invitation(models.Model):
    """A one-time link. It joins `study`, resets `account`'s password or, with neither, makes the first account."""

    fingerprint = models.CharField(max_length=64, unique=True)
    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="invitations")
    roles = models.JSONField(default=list)
    note = models.CharField(max_length=150, blank=True)
    account = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()

    objects = InvitationQuerySet.as_manager()

    class Meta:
        ordering = ["id"]


class Token(models.Model):
    """A personal key to the API."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    fingerprint = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]


class AppendOnlyQuerySet(models.QuerySet[_Row]):
    def update(self, **changes: Any) -> NoReturn:
        raise TypeError("History is append-only.")

    def delete(self) -> NoReturn:
        raise TypeError("History is append-only.")


class AppendOnly(models.Model):
    """A row of history. It goes only when its study does."""

    at = models.DateTimeField(default=timezone.now)

    objects = AppendOnlyQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        options["force_insert"] = True
        super().save(**options)

    def delete(self, *args: Any, **options: Any) -> NoReturn:
        raise TypeError("History is append-only.")


class Event(AppendOnly):
    study = models.ForeignKey(Study, models.CASCADE, related_name="events")
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    text = models.TextField()
    disclose = models.BooleanField(default=False, help_text="Bears on blinding, so reports quote it.")

    class Meta:
        ordering = ["id"]
