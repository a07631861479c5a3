from functools import cached_property
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.forms import SettingsForm
from core.errors import UserError
from raters.booklets.selectors import booklet_digest
from raters.jobs.services import cancel
from raters.studies.access import KEY_DOWNLOAD, OWNER, RESULTS, SUGGESTIONS
from raters.studies.rest import StudyRoute
from solver import selectors, services
from solver.catalogue import MODELS
from solver.models import CoderRun, Run
from solver.review import Review
from solver.study_fit import COLUMNS
from solver.suggesting import start_coder
from solver.views.fit import fit_for

_FIT_SETTINGS = [
    OpenApiParameter(name, description=str(SettingsForm.base_fields[name].label))
    for name in ("group_by", "age_cutoff", "keep", "exclude", "seed", "on_suggestions")
]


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


class SuggestionSerializer(serializers.Serializer[Any]):
    item = serializers.CharField(source="unit.item")
    option = serializers.IntegerField(source="unit.option")
    kind = serializers.IntegerField(source="unit.kind")
    criterion = serializers.IntegerField(source="suggestion.criterion", help_text="In Kind II, 0 is none.")
    confidence = serializers.FloatField(source="suggestion.confidence")
    evidence = serializers.CharField(source="suggestion.evidence")
    flagged = serializers.BooleanField(source="is_flagged", help_text="All raters agree against strong evidence.")


class CoderRunSerializer(serializers.ModelSerializer[CoderRun]):
    class Meta:
        model = CoderRun
        fields = ["version", "job"]


class CoderAgreementSerializer(serializers.Serializer[Any]):
    codes = serializers.CharField()
    kind = serializers.IntegerField()
    n = serializers.IntegerField(source="percent.n")
    percent_agreement = serializers.FloatField(source="percent.value")
    cohen_kappa = serializers.FloatField(source="kappa.value", allow_null=True)
    percent_agreement_by_type = serializers.FloatField(source="percent_by_type.value")


class ReviewSerializer(serializers.Serializer[Any]):
    staleness = serializers.CharField(help_text="Why the suggestions are out of date, or nothing.")
    agreement = CoderAgreementSerializer(many=True)
    why_not_final = serializers.CharField(help_text="Why final codes are not compared, or nothing if they are.")
    flags = SuggestionSerializer(many=True)


class FitSerializer(serializers.Serializer[Any]):
    group = serializers.CharField()
    n = serializers.IntegerField()
    model = serializers.CharField()
    configurations = serializers.IntegerField()
    measure = serializers.CharField()
    item = serializers.CharField(help_text="Blank for the whole booklet.")
    fit = serializers.FloatField(allow_null=True)
    chance = serializers.FloatField(allow_null=True)
    ceiling = serializers.FloatField(allow_null=True)
    note = serializers.CharField(help_text="Why a value is undefined.")
    caution = serializers.CharField()


class Suggestions(StudyRoute):
    read_gates, write_gates = (SUGGESTIONS,), (OWNER,)
    serializer_class = SuggestionSerializer

    @extend_schema(responses=SuggestionSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The model coder's codes, which are model-labelled, with their confidence and evidence."""
        return self.page(Review(self.member.study).rows)

    @extend_schema(request=None, responses={202: CoderRunSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Start the model coder. When its job is done, its codes replace any earlier ones."""
        return Response(CoderRunSerializer(start_coder(study=self.member.study, by=self.user)).data, status=202)


class SuggestionReview(StudyRoute):
    read_gates = (SUGGESTIONS,)
    serializer_class = ReviewSerializer

    def get(self, request: Request, **_: Any) -> Response:
        """The model coder's agreement with codes made without it, and the options that it flags."""
        return Response(ReviewSerializer(Review(self.member.study)).data)


class ModelFit(StudyRoute):
    read_gates = (RESULTS,)
    serializer_class = FitSerializer

    @extend_schema(parameters=_FIT_SETTINGS, responses=FitSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """How close each model comes to each group of people, beside chance and the group's split-half ceiling."""
        rows = fit_for(self.member, request.query_params).rows()
        return self.page([dict(zip(COLUMNS, row, strict=True)) for row in rows])


urlpatterns = [
    path("suggestions/", Suggestions.as_view(), name="api-suggestions"),
    path("suggestions/review/", SuggestionReview.as_view(), name="api-suggestion-review"),
    path("model-fit/", ModelFit.as_view(), name="api-model-fit"),
    path("runs/", Runs.as_view(), name="api-runs"),
    path("runs/<int:run_id>/", OneRun.as_view(), name="api-run"),
    path("runs/<int:run_id>/cancel/", CancelRun.as_view(), name="api-run-cancel"),
    path("runs/<int:run_id>/result/", RunResult.as_view(), name="api-run-result"),
    path("runs/<int:run_id>/responses/", RunResponses.as_view(), name="api-run-responses"),
]
