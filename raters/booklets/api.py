from typing import Any

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from raters.booklets import services
from raters.booklets.models import Item
from raters.booklets.selectors import items_of
from raters.booklets.views.booklet import zip_response
from raters.jobs.api import JobSerializer
from raters.studies.access import KEY_DOWNLOAD, OWNER, UNBLINDED
from raters.studies.rest import FileSerializer, StudyRoute


class BookletItemSerializer(serializers.ModelSerializer[Item]):
    size = serializers.IntegerField(allow_null=True, help_text="2 or 3. Null where the study has no pictures.")
    options = serializers.IntegerField(source="options.count")

    class Meta:
        model = Item
        fields = ["number", "name", "set", "size", "options", "key"]


class KeysSerializer(serializers.Serializer[Any]):
    keys = serializers.DictField(child=serializers.IntegerField(), help_text="The right option, by item name.")


class Items(StudyRoute):
    read_gates = (KEY_DOWNLOAD,)
    serializer_class = BookletItemSerializer

    @extend_schema(responses=BookletItemSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The booklet's items, with their keys."""
        return self.page(items_of(self.member.study))


class Booklet(StudyRoute):
    read_gates, write_gates = (KEY_DOWNLOAD,), (OWNER, UNBLINDED)
    parser_classes = [MultiPartParser]

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, **_: Any) -> FileResponse:
        """The booklet as a zip in the folder format."""
        return zip_response(self.member.study)

    @extend_schema(request=FileSerializer, responses={202: JobSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Replace the booklet with a zip in the folder format, wholly or not at all. Follow the returned job."""
        job = services.upload_booklet(study=self.member.study, by=self.user, **self.read(FileSerializer))
        return Response(JobSerializer(job, context=self.get_serializer_context()).data, status=202)


class Keys(StudyRoute):
    write_gates = (OWNER, UNBLINDED)

    @extend_schema(request=KeysSerializer, responses={204: None})
    def post(self, request: Request, **_: Any) -> Response:
        """Set some or all items' keys, during set-up."""
        services.set_keys(study=self.member.study, by=self.user, **self.read(KeysSerializer))
        return Response(status=204)


urlpatterns = [
    path("items/", Items.as_view(), name="api-items"),
    path("booklet/", Booklet.as_view(), name="api-booklet"),
    path("booklet/keys/", Keys.as_view(), name="api-keys"),
]
