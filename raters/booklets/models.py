from typing import Self

from django.db import models
from django.db.models import Exists, F, OuterRef, Q

from core.booklet import MAX_OPTIONS, MIN_OPTIONS, OPTION_LETTERS
from core.cutting.naming import MAX_PATTERN, Role
from core.cutting.sources import Source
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


class Intake(models.Model):
    """Uploaded files on their way to becoming the booklet. They can show the key, so only owners see them."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="intake")
    upload = models.CharField(max_length=64)
    names = models.JSONField(help_text="Of the uploaded files, in the order in which they were stored.")
    sources = models.JSONField(null=True, help_text="Every page and picture in them, once they have been listed.")
    key_file = models.JSONField(null=True)
    faults = models.JSONField(default=list, help_text="Files that could not be read.")
    pattern = models.CharField(max_length=MAX_PATTERN, blank=True)
    problems = models.JSONField(default=list, help_text="Files that made no item under this pattern.")
    is_used = models.BooleanField(default=False, help_text="The study's booklet was made from these files.")

    @property
    def title(self) -> str:
        return str(self.names[0]) if len(self.names) == 1 else f"{len(self.names):,} files"


class Proof(models.Model):
    """One page, or one item's files, with the boxes that will be cut."""

    intake = models.ForeignKey(Intake, models.CASCADE, related_name="proofs")
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=200)
    parts = models.JSONField(help_text="For each file: its role, source, turns, size, layout and bounds.")
    doubts = models.JSONField(default=list)
    is_dropped = models.BooleanField(default=False)
    is_checked = models.BooleanField(default=False, help_text="By a person.")
    used_as = models.CharField(max_length=200, blank=True, help_text="The name of the item that was made from it.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["intake", "number"], name="one_proof_per_place")]

    @property
    def needs_a_look(self) -> bool:
        return bool(self.doubts) and not self.is_checked

    @property
    def source(self) -> Source:
        return Source(**self.parts[0]["source"])

    @property
    def cell_count(self) -> int:
        return sum(len(part["layout"]["cells"]) + (part["role"] == Role.CELL) for part in self.parts)

    @property
    def option_count(self) -> int:
        return sum(len(part["layout"]["options"]) + (part["role"] == Role.OPTION) for part in self.parts)

    @property
    def is_complete(self) -> bool:
        return self.cell_count in (3, 8) and MIN_OPTIONS <= self.option_count <= MAX_OPTIONS
