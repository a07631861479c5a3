from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from core.codebook import CODES, ErrorType, Kind
from raters.booklets.models import Option
from raters.studies.models import AppendOnly, Membership, Study, User

KINDS = [(kind.value, kind.label) for kind in Kind]
MAX_TEXT = 2000


def fits_kind(field: str, name: str) -> models.CheckConstraint:
    fits = Q(**{field: None})
    for kind, codes in CODES.items():
        fits |= Q(kind=kind.value, **{f"{field}__in": codes})
    return models.CheckConstraint(condition=fits, name=name)


class Rewording(AppendOnly):
    """One change to the codebook. Version 1 is the standard codebook, and each rewording makes the next."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="rewordings")
    version = models.PositiveIntegerField()
    criterion = models.PositiveSmallIntegerField()
    wording = models.TextField()
    example = models.BinaryField(null=True, help_text="A PNG, where this version changes the example.")
    reason = models.TextField(blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["version"]
        constraints = [models.UniqueConstraint(fields=["study", "version"], name="one_rewording_per_version")]


class CodeQuerySet(models.QuerySet["Code"]):
    def counted(self, study: Study) -> Self:
        """The codes of a study's raters, without those of anyone who withdrew."""
        return self.filter(rater__study=study, rater__is_rater=True)


class Code(models.Model):
    """One rater's judgement of one option in one kind. `initial` freezes when the pass is submitted."""

    rater = models.ForeignKey(Membership, models.CASCADE, related_name="codes")
    option = models.ForeignKey(Option, models.CASCADE, related_name="codes")
    kind = models.PositiveSmallIntegerField(choices=KINDS)
    initial = models.PositiveSmallIntegerField(null=True)
    initial_version = models.PositiveIntegerField(default=1)
    corrections = models.PositiveSmallIntegerField(default=0, help_text="Of what it rests on, since it was frozen.")
    unsure = models.BooleanField(default=False)
    note = models.TextField(blank=True)
    negotiated = models.PositiveSmallIntegerField(null=True)
    negotiated_version = models.PositiveIntegerField(default=1)
    rationale = models.TextField(blank=True)
    revision = models.CharField(max_length=40, help_text="The id of its latest change, which the next one must name.")

    objects = CodeQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["rater", "option", "kind"], name="one_code_per_rater"),
            fits_kind("initial", "initial_code_fits_kind"),
            fits_kind("negotiated", "negotiated_code_fits_kind"),
        ]


class Ruling(models.Model):
    """A final code that did not come from the raters' agreeing: an adjudicator's, or an imported one."""

    option = models.ForeignKey(Option, models.CASCADE, related_name="rulings")
    kind = models.PositiveSmallIntegerField(choices=KINDS)
    criterion = models.PositiveSmallIntegerField(null=True)
    error_type = models.CharField(
        max_length=2,
        blank=True,
        choices=[(error_type.value, error_type.label) for error_type in ErrorType],
        help_text="From a published coding that gives no criteria.",
    )
    imported = models.BooleanField(default=False)
    reason = models.TextField()
    version = models.PositiveIntegerField(default=1)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["option", "kind"], name="one_ruling_per_kind"),
            fits_kind("criterion", "ruling_fits_kind"),
        ]


class Layer(models.TextChoices):
    INITIAL = "initial"
    NEGOTIATED = "negotiated"
    FINAL = "final"


class Change(AppendOnly):
    """Who set which code to what, and when."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="changes")
    revision = models.CharField(max_length=40, help_text="Chosen by the sender, so that a resent change is known.")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    rater = models.ForeignKey(Membership, models.CASCADE, null=True, related_name="changes")
    option = models.ForeignKey(Option, models.CASCADE, related_name="+")
    kind = models.PositiveSmallIntegerField(choices=KINDS)
    layer = models.CharField(max_length=10, choices=Layer)
    criterion = models.PositiveSmallIntegerField(null=True)
    unsure = models.BooleanField(default=False)
    text = models.TextField(blank=True, help_text="The note, rationale or reason.")
    version = models.PositiveIntegerField()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["rater", "revision"], name="a_change_is_stored_once")]


class Whereabouts(models.Model):
    """The discrepancy that a rater last opened, so that raters who are apart can find each other."""

    rater = models.OneToOneField(Membership, models.CASCADE, primary_key=True, related_name="+")
    option = models.ForeignKey(Option, models.CASCADE, related_name="+")
    kind = models.PositiveSmallIntegerField(choices=KINDS)


class Suggestion(models.Model):
    """The model coder's code. The solver writes these, and they never count as a rater's."""

    option = models.ForeignKey(Option, models.CASCADE, related_name="suggestions")
    kind = models.PositiveSmallIntegerField(choices=KINDS)
    criterion = models.PositiveSmallIntegerField()
    confidence = models.FloatField()
    evidence = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["option", "kind"], name="one_suggestion_per_kind"),
            fits_kind("criterion", "suggestion_fits_kind"),
        ]
