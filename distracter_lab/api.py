"""API routes that span the layers."""

from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import CharField, Serializer

from distracter_lab.deletion import delete_study
from distracter_lab.reference import schema
from raters.studies.access import OWNER
from raters.studies.rest import Route, StudyRoute


class Confirmation(Serializer[Any]):
    name = CharField(help_text="The study's name.")


class Deletion(StudyRoute):
    write_gates = (OWNER,)

    @extend_schema(request=Confirmation, responses={204: None})
    def post(self, request: Request, **_: Any) -> Response:
        """Delete a study and everything in it, for good."""
        delete_study(study=self.member.study, typed_name=self.read(Confirmation)["name"])
        return Response(status=204)


class Schema(Route):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """This API as an OpenAPI 3 document."""
        return Response(schema())
