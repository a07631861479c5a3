"""What the API's routes share: the same door as the pages, paging, and errors in words."""

from collections.abc import Sequence
from typing import Any, ClassVar, cast

from django.db.models import QuerySet
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import FileField, Serializer
from rest_framework.views import exception_handler

from core.errors import UserError
from raters.studies.access import Gate, enter, peek, remember
from raters.studies.models import Membership, User


class FileSerializer(Serializer[Any]):
    file = FileField()


class Route(GenericAPIView[Any]):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def read(self, serializer: type[Serializer[Any]]) -> dict[str, Any]:
        """The request's body, validated."""
        body = serializer(data=self.request.data, partial=self.request.method == "PATCH")
        body.is_valid(raise_exception=True)
        return dict(body.validated_data)

    def page(self, rows: QuerySet[Any] | Sequence[Any]) -> Response:
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(rows), many=True).data)


class StudyRoute(Route):
    """A route whose URL has `study_id`. GET must pass `read_gates`, and other methods `write_gates`."""

    read_gates: ClassVar[tuple[Gate, ...]]
    write_gates: ClassVar[tuple[Gate, ...]]
    member: Membership

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.member = enter(self.user, kwargs["study_id"])
        peek(self.member, *self._gates())

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        is_empty_list = isinstance(data := getattr(response, "data", None), dict) and data.get("count") == 0
        if response.status_code < 300 and not is_empty_list:
            remember(self.member, *self._gates())
        return super().finalize_response(request, response, *args, **kwargs)

    def _gates(self) -> tuple[Gate, ...]:
        """A route that forgets to name its gates fails here, rather than standing open."""
        method = self.request.method
        if method not in self.allowed_methods or method == "OPTIONS":
            return ()
        return self.read_gates if method in ("GET", "HEAD") else self.write_gates


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, UserError):
        return Response({"detail": str(error)}, status=400)
    return exception_handler(error, context)
