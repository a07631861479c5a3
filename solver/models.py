from django.db import models
from django.urls import reverse

from analysis.models import RespondentSet
from raters.jobs.models import Job, State
from raters.studies.models import Study
from solver.catalogue import MODELS
from solver.coder import VERSION
from solver.interface import Model, Plan


class Run(models.Model):
    """A model taking the booklet, under one configuration or a grid of them. Its job says how far it has come."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="runs")
    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    model_name = models.CharField(max_length=30)
    version = models.PositiveSmallIntegerField()
    grid = models.CharField(max_length=30, blank=True, help_text="Blank for one configuration.")
    switches = models.JSONField(default=list, help_text="Those of the one configuration.")
    source = models.CharField(max_length=200, help_text="Equal for runs that repeat one another.")
    settings = models.JSONField(help_text="For each size of matrix, the settings that were tried.")
    booklet = models.CharField(max_length=64, help_text="The digest of the booklet's pictures and keys.")
    respondent_set = models.OneToOneField(RespondentSet, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.job.label

    def get_absolute_url(self) -> str:
        return reverse("solver:run", args=[self.study_id, self.pk])

    @property
    def model(self) -> Model:
        return MODELS[self.model_name]

    @property
    def plan(self) -> Plan:
        return {int(size): [tuple(on) for on in self.settings[size]] for size in sorted(self.settings)}

    @property
    def group(self) -> str:
        """One's own configurations stay apart, so that trying one does not change the sweep's population."""
        return self.model.group(self.grid) if self.grid else f"{self.model.label} chosen mechanisms"

    @property
    def is_complete(self) -> bool:
        return self.job.state == State.DONE

    def staleness(self, booklet: str) -> str:
        """Why the run is out of date, given the booklet's digest now, or nothing. This is a result: see `RESULTS`."""
        if self.booklet != booklet:
            return "The booklet has changed since this run, so reports leave it out."
        if self.version != self.model.version:
            versions = f"version {self.version} of {self.model.label}, which is now at {self.model.version}"
            return f"This run used {versions}, so reports leave it out."
        return ""


class ItemAnswers(models.Model):
    """One item's part of a run. It names the item, as a booklet's rows can be replaced."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="answers")
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=200)
    set = models.CharField(max_length=200, blank=True)
    size = models.PositiveSmallIntegerField()
    key = models.PositiveSmallIntegerField(null=True)
    choices = models.JSONField(help_text="The option chosen under each of the run's settings for this size.")
    tied = models.JSONField(help_text="For each of those, whether several options were equally similar.")
    confidences = models.JSONField(default=list, help_text="For each of those, from a model that has them.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="an_item_is_answered_once")]


class CoderRun(models.Model):
    """The model coder going through the booklet. Finished ones are kept, to show when its codes could first be seen."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="coder_runs")
    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    version = models.PositiveSmallIntegerField()
    booklet = models.CharField(max_length=64, help_text="The digest of the booklet's pictures and keys.")
    published_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    def staleness(self, booklet: str) -> str:
        """Why its suggestions are out of date, given the booklet's digest now, or nothing. See `SUGGESTIONS`."""
        if self.booklet != booklet:
            return "The booklet has changed since these codes were suggested. A corrected item has none."
        return "These codes came from an earlier version of the model coder." if self.version != VERSION else ""


class ItemSuggestions(models.Model):
    """One item's part of a coder run, held back until every item is done."""

    run = models.ForeignKey(CoderRun, models.CASCADE, related_name="drafts")
    name = models.CharField(max_length=200)
    suggestions = models.JSONField(help_text="The option's number, kind, criterion, confidence and evidence of each.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "name"], name="an_item_is_coded_once")]
