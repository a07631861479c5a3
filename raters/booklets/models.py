from typing import Self

from django.db import models
from django.db.models import Exists, F, OuterRef, Q

from core.booklet import MAX_OPTIONS, OPTION_LETTERS
from raters.studies.models import Membership, Study


class PictureQuerySet(models.QuerySet["Picture"]):
    def visible_to(self, member: Membership) -> Self:
        if not member.sees_options:
            return self.none()
        pictures = self.filter(study=member.study_id)
        if member.sees_matrix:
            return pictures
        return pictures.filter(Exists(Option.objects.filter(item__study=member.study_id, picture=OuterRef("digest"))))


class Picture(models.Model):
    """An immutable PNG, named by its pixels. It lives in the database, so it shares its transactions and backups."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="pictures")
    digest = models.CharField(max_length=32)
    png = models.BinaryField()

    objects = PictureQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "digest"], name="one_copy_of_a_picture")]


class Item(models.Model):
    """`cells` and `matrix` hold pictures' digests. They are empty where codes were imported without a booklet."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="items")
    number = models.PositiveIntegerField(help_text="Its place in the booklet, from 1.")
    name = models.CharField(max_length=200)
    set = models.CharField(max_length=200, blank=True)
    key = models.PositiveSmallIntegerField(null=True)
    cells = models.JSONField(default=list)
    matrix = models.CharField(max_length=32, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["study", "number"], name="one_item_per_place"),
            models.UniqueConstraint(fields=["study", "name"], name="item_names_differ"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def size(self) -> int | None:
        return {3: 2, 8: 3}.get(len(self.cells))


class OptionQuerySet(models.QuerySet["Option"]):
    def distracters(self) -> Self:
        return self.exclude(number=F("item__key"))


class Option(models.Model):
    item = models.ForeignKey(Item, models.CASCADE, related_name="options")
    number = models.PositiveSmallIntegerField(help_text="As in the booklet. Blind raters never see it, nor the id.")
    label = models.CharField(max_length=1, help_text="The neutral letter that raters see.")
    picture = models.CharField(max_length=32, blank=True, db_index=True)

    objects = OptionQuerySet.as_manager()

    class Meta:
        ordering = ["item_id", "number"]
        constraints = [
            models.UniqueConstraint(fields=["item", "number"], name="option_numbers_differ"),
            models.CheckConstraint(condition=Q(number__range=(1, MAX_OPTIONS)), name="option_number_in_range"),
            models.CheckConstraint(condition=Q(label__in=list(OPTION_LETTERS)), name="option_label_is_a_letter"),
        ]

    @property
    def is_key(self) -> bool:
        return self.number == self.item.key
