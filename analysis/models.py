from collections.abc import Sequence
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from analysis.respondents import NO_CHOICE, NOT_ADMINISTERED, RespondentKind, attribute_columns
from raters.studies.models import Study, User

MAX_ID_LENGTH = 300


class RespondentSetQuerySet(models.QuerySet["RespondentSet"]):
    def published(self) -> Self:
        return self.filter(is_published=True)


class RespondentSet(models.Model):
    """One import or one model run. It is written in batches, and counts for nothing until it is published."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="respondent_sets")
    name = models.CharField(max_length=200)
    source = models.CharField(max_length=200, blank=True, help_text="A set replaces any other of the same source.")
    items = models.JSONField(help_text="Name and number of options of each item, in the order of the packed choices.")
    booklet = models.CharField(max_length=64, blank=True, help_text="The digest of the booklet that it depends on.")
    relied_keys = models.JSONField(default=dict, help_text="By item, the keys that stand for a code for “right”.")
    staleness_check = models.CharField(
        max_length=200, blank=True, help_text="The dotted name of a function that says if this set is out of date."
    )
    doubts = models.JSONField(default=list, help_text="Checks that failed, which a blinded importer was not shown.")
    is_published = models.BooleanField(default=False)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    objects = RespondentSetQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["study", "source"], condition=Q(is_published=True) & ~Q(source=""), name="one_set_per_source"
            )
        ]


class RespondentQuerySet(models.QuerySet["Respondent"]):
    def current(self, study: Study) -> Self:
        """Each respondent's latest row. Rows are merged only when read, so removing any set undoes it wholly."""
        later = Respondent.objects.filter(
            identity=OuterRef("identity"), set__gt=OuterRef("set"), set__is_published=True
        )
        return self.filter(~Exists(later), set__study=study, set__is_published=True)


class Respondent(models.Model):
    """A person or a model configuration."""

    set = models.ForeignKey(RespondentSet, models.CASCADE, related_name="respondents")
    name = models.CharField(max_length=MAX_ID_LENGTH)
    kind = models.CharField(max_length=10, choices=[(kind.value, kind.value) for kind in RespondentKind])
    identity = models.CharField(max_length=32, help_text="Equal for rows that are the same respondent of one study.")
    attributes = models.JSONField(default=dict)
    choices = models.BinaryField(help_text="A byte for each of the set's items: see analysis.respondents.")

    objects = RespondentQuerySet.as_manager()
    earlier: Sequence["Respondent"] = ()
    """The same respondent's rows in earlier sets. Set by `selectors.with_earlier_rows`."""

    class Meta:
        ordering = ["set_id", "id"]
        constraints = [models.UniqueConstraint(fields=["identity", "set"], name="once_in_a_set")]

    @property
    def rows(self) -> list["Respondent"]:
        return [*self.earlier, self]

    @property
    def responses(self) -> dict[str, str]:
        choices: dict[str, int] = {}
        for row in self.rows:
            for (name, _), choice in zip(row.set.items, bytes(row.choices), strict=True):
                if choice != NOT_ADMINISTERED or name not in choices:
                    choices[name] = choice
        return {name: NO_CHOICE.get(choice, str(choice)) for name, choice in choices.items()}

    @property
    def all_attributes(self) -> dict[str, str]:
        columns = attribute_columns((1, {title: [own] for title, own in row.attributes.items()}) for row in self.rows)
        return {title: next(filter(None, reversed(values)), "") for title, values in columns.items()}

    @property
    def details(self) -> str:
        return ", ".join(f"{title}: {value}" for title, value in self.all_attributes.items() if value)


class Upload(models.Model):
    """Response files that are waiting to be imported, with the answers given so far about how to read them."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="response_uploads")
    folder = models.CharField(max_length=100)
    files = models.JSONField()
    answers = models.JSONField(default=dict)
    columns = models.JSONField(null=True, help_text="The attributes to store. Null until the user has picked.")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.files[0]) if len(self.files) == 1 else f"{len(self.files):,} files"


class SavedAnalysis(models.Model):
    """Settings alone. The numbers are computed afresh, so they never outlive a changed code or an erased person."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="analyses")
    name = models.CharField(max_length=200)
    settings = models.JSONField()
    on_suggestions = models.BooleanField(default=False)
    inputs = models.JSONField(help_text="A digest of each input as it was when saved.")
    saved_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="analysis_names_differ")]
