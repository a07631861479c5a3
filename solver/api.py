from functools import cached_property
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.errors import UserError
from raters.booklets.selectors import booklet_digest
from raters.jobs.services import cancel
from raters.studies.access import KEY_DOWNLOAD, OWNER, RESULTS
from raters.studies.rest import StudyRoute
from solver import selectors, services
from solver.catalogue import MODELS
from solver.models import Run


class RunRequestSerializer(serializers.Serializer[Any]):
    model = serializers.ChoiceField(list(MODELS), default="asti")
    grid = serializers.CharField(required=False, help_text="table2 (the default) or full.")
    switches = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="In place of a grid: one configuration's mechanisms. Give a strength as in salience=1.5.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "switches" in attrs and "grid" in attrs:
            raise serializers.ValidationError("Give a grid or switches, not both.")
        return attrs | {"grid": ""} if "switches" in attrs else attrs


class RunSerializer(serializers.ModelSerializer[Run]):
    model = serializers.CharField(source="model_name")
    state = serializers.CharField(source="job.state")

    class Meta:
        model = Run
        fields = ["id", "model", "version", "grid", "switches", "job", "state"]


class RunResultSerializer(serializers.Serializer[Any]):
    booklet = serializers.CharField(help_text="A hash of the pictures and keys that the run was given.")
    staleness = serializers.CharField(help_text="Why the run is out of date, or nothing.")
    failed_items = serializers.DictField(child=serializers.CharField())
    scores = serializers.DictField(child=serializers.IntegerField(), help_text="By respondent, once complete.")


class ModelResponseSerializer(serializers.Serializer[Any]):
    respondent = serializers.CharField()
    score = serializers.IntegerField()
    choices = serializers.DictField(child=serializers.IntegerField(), help_text="The option chosen, by item.")


class Runs(StudyRoute):
    read_gates, write_gates = (), (OWNER,)
    serializer_class = RunSerializer

    @extend_schema(operation_id="runs_list", responses=RunSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The study's model runs, latest first."""
        return self.page(selectors.runs_of(self.member.study))

    @extend_schema(request=RunRequestSerializer, responses={202: RunSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Start a sweep or one configuration. Starting it again repeats it, and replaces its respondents."""
        run = services.start_run(study=self.member.study, by=self.user, **self.read(RunRequestSerializer))
        return Response(RunSerializer(run).data, status=202)


class RunRoute(StudyRoute):
    write_gates = (OWNER,)
    serializer_class: type[serializers.Serializer[Any]] = RunSerializer

    @cached_property
    def run(self) -> Run:
        return get_object_or_404(selectors.runs_of(self.member.study), pk=self.kwargs["run_id"])


class OneRun(RunRoute):
    read_gates = ()

    def get(self, request: Request, **_: Any) -> Response:
        """A run's settings and state. Its job has the progress."""
        return Response(RunSerializer(self.run).data)

    def delete(self, request: Request, **_: Any) -> Response:
        """Remove a run and its respondents."""
        services.remove_run(run=self.run, by=self.user)
        return Response(status=204)


class CancelRun(RunRoute):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, **_: Any) -> Response:
        """Stop a run. Reports keep the respondents of the last one that finished."""
        cancel(job=self.run.job)
        return Response(status=204)


class RunResult(RunRoute):
    read_gates = (RESULTS,)
    serializer_class = RunResultSerializer

    def get(self, request: Request, **_: Any) -> Response:
        """A run's scores, the items that failed, and whether it is out of date."""
        run = self.run
        sweep = selectors.load_sweep(run)
        result = {
            "booklet": run.booklet,
            "staleness": run.staleness(booklet_digest(self.member.study)),
            "failed_items": selectors.failed_items(run.job),
            "scores": dict(zip(sweep.respondents, sweep.scores, strict=True)) if run.is_complete else {},
        }
        return Response(RunResultSerializer(result).data)


class RunResponses(RunRoute):
    read_gates = (RESULTS, KEY_DOWNLOAD)
    serializer_class = ModelResponseSerializer

    @extend_schema(responses=ModelResponseSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """Each configuration's choices."""
        if not self.run.is_complete:
            raise UserError("This run is not complete.")
        sweep = selectors.load_sweep(self.run)
        names = [item.name for item in sweep.items]
        rows = zip(sweep.respondents, sweep.scores, sweep.choices.tolist(), strict=True)
        return self.page(
            [
                {"respondent": who, "score": score, "choices": dict(zip(names, row, strict=True))}
                for who, score, row in rows
            ]
        )


urlpatterns = [
    path("runs/", Runs.as_view(), name="api-runs"),
    path("runs/<int:run_id>/", OneRun.as_view(), name="api-run"),
    path("runs/<int:run_id>/cancel/", CancelRun.as_view(), name="api-run-cancel"),
    path("runs/<int:run_id>/result/", RunResult.as_view(), name="api-run-result"),
    path("runs/<int:run_id>/responses/", RunResponses.as_view(), name="api-run-responses"),
]
