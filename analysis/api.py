from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analysis import imports, reports, selectors, services
from analysis.forms import Names, SettingsForm
from analysis.models import Respondent, RespondentSet, Upload
from analysis.reporting import tidy
from analysis.reporting.results import notices
from analysis.views.report import report_file
from analysis.views.responses import own_upload
from raters.studies.access import OWNER, RESULTS, require
from raters.studies.rest import StudyRoute

_SETTINGS = [
    OpenApiParameter(name, many=isinstance(field, Names), description=f"{field.label}. {field.help_text}".strip())
    for name, field in SettingsForm.base_fields.items()
]


class FilesSerializer(serializers.Serializer[Any]):
    files = serializers.ListField(child=serializers.FileField(), allow_empty=False)


class AnswersSerializer(serializers.Serializer[Any]):
    answers = serializers.DictField(child=serializers.CharField(), default=dict, help_text="By each decision's key.")
    columns = serializers.ListField(child=serializers.CharField(), default=None, help_text="The attributes to store.")


class DecisionSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    about = serializers.CharField(source="label")
    choices = serializers.DictField(child=serializers.CharField())
    outcome = serializers.CharField(allow_null=True, help_text="Null while it needs an answer.")
    problem = serializers.CharField()
    evidence = serializers.CharField()


class AccuracySerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    answered = serializers.IntegerField()
    accuracy = serializers.FloatField(allow_null=True)


class PreviewSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="upload.pk")
    ready = serializers.BooleanField()
    error = serializers.CharField()
    decisions = DecisionSerializer(many=True)
    notes = serializers.ListField(child=serializers.CharField())
    available_columns = serializers.ListField(child=serializers.CharField())
    columns = serializers.ListField(child=serializers.CharField())
    scores = serializers.ListField(child=serializers.IntegerField(), help_text="Empty for a blinded owner.")
    accuracies = AccuracySerializer(many=True)


class RespondentSetSerializer(serializers.ModelSerializer[RespondentSet]):
    size = serializers.IntegerField()
    simulated = serializers.IntegerField()

    class Meta:
        model = RespondentSet
        fields = ["id", "name", "size", "simulated", "created_at"]


class RespondentSerializer(serializers.ModelSerializer[Respondent]):
    attributes = serializers.DictField(source="all_attributes", child=serializers.CharField())
    responses = serializers.SerializerMethodField()

    class Meta:
        model = Respondent
        fields = ["id", "set", "name", "kind", "attributes", "responses"]

    def get_responses(self, respondent: Respondent) -> dict[str, str] | None:
        """By item. Null for a member who may not download the key, which most people's choices give away."""
        return respondent.responses if self.context["view"].member.may_download_key else None


class ReportSerializer(serializers.Serializer[Any]):
    provisional = serializers.BooleanField()
    notices = serializers.ListField(child=serializers.CharField())
    proportions = serializers.ListField(child=serializers.DictField(), help_text="The rows of proportions.csv.")
    tests = serializers.ListField(child=serializers.DictField(), help_text="The rows of tests.csv.")


class _UploadRoute(StudyRoute):
    read_gates = write_gates = (OWNER,)
    serializer_class = PreviewSerializer

    def preview(self, upload: Upload, status: int = 200) -> Response:
        if self.member.sees_results:
            require(self.member, RESULTS)
        return Response(self.get_serializer(imports.Preview(upload, self.member)).data, status)


class Uploads(_UploadRoute):
    @extend_schema(request={"multipart/form-data": FilesSerializer}, responses={201: PreviewSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Upload response files, and get a preview of how they would be read."""
        return self.preview(imports.upload_responses(member=self.member, **self.read(FilesSerializer)), 201)


class UploadRoute(_UploadRoute):
    def get(self, request: Request, upload_id: int, **_: Any) -> Response:
        """The preview of an upload."""
        return self.preview(own_upload(self.member, upload_id))

    @extend_schema(request=AnswersSerializer)
    def put(self, request: Request, upload_id: int, **_: Any) -> Response:
        """Answer the preview's questions, and pick the columns to store."""
        upload = own_upload(self.member, upload_id)
        imports.answer(upload=upload, **self.read(AnswersSerializer))
        return self.preview(upload)

    def delete(self, request: Request, upload_id: int, **_: Any) -> Response:
        """Cancel an upload, and delete its files."""
        imports.cancel(upload=own_upload(self.member, upload_id))
        return Response(status=204)


class Confirmation(StudyRoute):
    write_gates = (OWNER,)
    serializer_class = RespondentSetSerializer

    @extend_schema(request=None, responses={201: RespondentSetSerializer, 204: None})
    def post(self, request: Request, upload_id: int, **_: Any) -> Response:
        """Import an upload as previewed. 204 means that the study had these responses already."""
        made = imports.Preview(own_upload(self.member, upload_id), self.member).confirm()
        if made is None:
            return Response(status=204)
        stored = selectors.sets_with_sizes(self.member.study).get(pk=made.pk)
        return Response(self.get_serializer(stored).data, 201)


class Sets(StudyRoute):
    read_gates = (RESULTS,)
    serializer_class = RespondentSetSerializer

    @extend_schema(responses=RespondentSetSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The imports and model runs whose respondents are in the study."""
        return self.page(selectors.sets_for(self.member))


class SetRoute(StudyRoute):
    write_gates = (OWNER,)
    serializer_class = RespondentSetSerializer

    def delete(self, request: Request, set_id: int, **_: Any) -> Response:
        """Undo an import."""
        respondent_set = get_object_or_404(selectors.imported_sets(self.member.study), pk=set_id)
        services.remove_set(respondent_set=respondent_set, by=self.user)
        return Response(status=204)


class RespondentList(StudyRoute):
    read_gates = (RESULTS,)
    serializer_class = RespondentSerializer

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        return selectors.with_earlier_rows(super().paginate_queryset(queryset) or [])

    @extend_schema(responses=RespondentSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """People and model configurations, with their responses."""
        return self.page(selectors.respondents_for(self.member).prefetch_related("set"))


class RespondentRoute(StudyRoute):
    write_gates = (OWNER,)
    serializer_class = RespondentSerializer

    def delete(self, request: Request, respondent_id: int, **_: Any) -> Response:
        """Erase a participant for good."""
        respondent = get_object_or_404(selectors.participants(self.member.study), pk=respondent_id)
        services.erase_respondent(respondent=respondent, by=self.user)
        return Response(status=204)


class ReportRoute(StudyRoute):
    read_gates = (RESULTS,)
    serializer_class = ReportSerializer

    @extend_schema(parameters=_SETTINGS)
    def get(self, request: Request, **_: Any) -> Response:
        """Error proportions by group, and the tests between groups."""
        form = SettingsForm(request.query_params)
        inputs = reports.Inputs(self.member, on_suggestions=form.wants_suggestions)
        report = inputs.report(form.settings(), with_agreement=False)
        body: dict[str, Any] = {"provisional": report.provisional, "notices": [one.text for one in notices(report)]}
        for name in ("proportions", "tests"):
            header, *rows = tidy.tables(report)[name]()
            body[name] = [dict(zip(header, row, strict=True)) for row in rows]
        return Response(body)


class ReportFile(StudyRoute):
    read_gates = (RESULTS,)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # The file's name decides its type, so a client that asks for text/csv must not be refused.
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        parameters=[*_SETTINGS, OpenApiParameter("with_key", description="1 allows files that reveal the key.")],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, name: str, extension: str, **_: Any) -> HttpResponse:
        """One of the report's files, such as proportions.csv, proportions.svg, report.html or report.xlsx."""
        return report_file(self.member, request.query_params, f"{name}.{extension}")


urlpatterns = [
    path("response-uploads/", Uploads.as_view()),
    path("response-uploads/<int:upload_id>/", UploadRoute.as_view()),
    path("response-uploads/<int:upload_id>/confirm/", Confirmation.as_view()),
    path("respondent-sets/", Sets.as_view()),
    path("respondent-sets/<int:set_id>/", SetRoute.as_view()),
    path("respondents/", RespondentList.as_view()),
    path("respondents/<int:respondent_id>/", RespondentRoute.as_view()),
    path("report/", ReportRoute.as_view()),
    path("report/files/<slug:name>.<slug:extension>", ReportFile.as_view()),
]
