"""The API for coding. The desk uses the routes for passes."""

from typing import Any

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from core.codebook import Kind
from core.errors import UserError
from raters.coding import negotiation, passes, serializers
from raters.coding.agreement import breakdowns, coded_units, scopes
from raters.coding.codebooks import codebook_of
from raters.coding.exports import EXPORTS
from raters.coding.imports import import_codes_file
from raters.coding.layers import load_units
from raters.coding.views.overview import exported_table
from raters.coding.views.settling import unit_or_404
from raters.studies.access import ADJUDICATOR, CHAIR, CODES, KEY_DOWNLOAD, OWNER, RATER, require
from raters.studies.rest import FileSerializer, StudyRoute
from raters.studies.web import csv_download


class Pass(StudyRoute):
    read_gates = write_gates = (RATER,)

    @extend_schema(responses=serializers.PassItem(many=True))
    def get(self, request: Request, kind: Kind, **_: Any) -> Response:
        """Your open pass: its items under neutral labels, with your codes so far."""
        passes.check_queue(self.member, request.query_params.get("queue", ""))
        return Response(passes.pass_items(self.member, kind))

    @extend_schema(request=serializers.Entries, responses=serializers.Receipt(many=True))
    def post(self, request: Request, kind: Kind, **_: Any) -> Response:
        """Save codes, in order. Sending one again is safe."""
        body = self.read(serializers.Entries)
        passes.check_queue(self.member, body["queue"])
        entries = [passes.Entry(**entry) for entry in body["entries"]]
        return Response(
            [vars(receipt) for receipt in passes.save_entries(rater=self.member, kind=kind, entries=entries)]
        )


class PassPictures(StudyRoute):
    read_gates = (RATER,)

    @extend_schema(parameters=[serializers.ItemNumbers], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, kind: Kind, **_: Any) -> Response:
        """The pictures of some items in your open pass, as data URLs by digest."""
        query = serializers.ItemNumbers(data=request.query_params)
        query.is_valid(raise_exception=True)
        return Response(passes.pass_pictures(self.member, kind, query.validated_data["item"]))


class SubmitPass(StudyRoute):
    write_gates = (RATER,)

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, kind: Kind, **_: Any) -> Response:
        """Submit your pass, which locks it."""
        passes.submit_pass(rater=self.member, kind=kind)
        return Response(status=204)


class Progress(StudyRoute):
    read_gates = ()
    serializer_class = serializers.Progress

    @extend_schema(responses=serializers.Progress(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """How many options each rater has coded."""
        rows = passes.progress(self.member.study).items()
        return self.page([{"rater": str(rater), **vars(one)} for rater, both in rows for one in both])


class Steps(StudyRoute):
    write_gates = (CHAIR,)

    @extend_schema(request=serializers.Step, responses={204: None})
    def post(self, request: Request, **_: Any) -> Response:
        """Move the study to its next phase, or reopen it."""
        body, study, by = self.read(serializers.Step), self.member.study, self.user
        match body["step"]:
            case "open_coding":
                require(self.member, OWNER)
                passes.open_coding(study=study, by=by, shuffle_options=body["shuffle_options"])
            case "open_negotiation":
                negotiation.open_negotiation(study=study, by=by)
            case "close_negotiation":
                negotiation.close_negotiation(study=study, by=by)
            case "finalise":
                negotiation.finalise(study=study, by=by)
            case "reopen":
                require(self.member, OWNER)
                negotiation.reopen(study=study, by=by, reason=body["reason"])
        return Response(status=204)


class Codebook(StudyRoute):
    read_gates = ()
    serializer_class = serializers.Criterion

    @extend_schema(responses=serializers.Criterion(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The criteria in this study's wording. Code 0 is Kind II's "none"."""
        return self.page(list(codebook_of(self.member.study).entries.values()))


class Codes(StudyRoute):
    read_gates, write_gates = (CODES, KEY_DOWNLOAD), (OWNER,)
    serializer_class = serializers.Unit
    parser_classes = [MultiPartParser]

    @extend_schema(responses=serializers.Unit(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """Every layer of every option's codes, once negotiation has opened."""
        return self.page(load_units(self.member.study))

    @extend_schema(request=FileSerializer, responses={204: None})
    def post(self, request: Request, **_: Any) -> Response:
        """Import a finished codes table into a study that is being set up."""
        import_codes_file(study=self.member.study, by=self.user, **self.read(FileSerializer))
        return Response(status=204)


class CodesFile(StudyRoute):
    read_gates = (CODES,)

    @extend_schema(
        description=f"Codes as a CSV file. The names are: {', '.join(EXPORTS)}.",
        responses={(200, "text/csv"): OpenApiTypes.STR},
    )
    def get(self, request: Request, name: str, **_: Any) -> Any:
        return csv_download(self.member.study, f"{name}.csv", *exported_table(self.member, name))


class Position(StudyRoute):
    write_gates = (CODES, RATER)

    @extend_schema(request=serializers.NewPosition, responses={204: None})
    def put(self, request: Request, kind: Kind, item: int, label: str, **_: Any) -> Response:
        """Keep or change your own code in negotiation."""
        unit = unit_or_404(self.member, kind, item, label)
        negotiation.take_position(rater=self.member, unit=unit, **self.read(serializers.NewPosition))
        return Response(status=204)


class Ruling(StudyRoute):
    write_gates = (CODES, ADJUDICATOR)

    @extend_schema(request=serializers.NewRuling, responses={204: None})
    def put(self, request: Request, kind: Kind, item: int, label: str, **_: Any) -> Response:
        """Settle a code that the raters left open."""
        unit = unit_or_404(self.member, kind, item, label)
        negotiation.adjudicate(adjudicator=self.member, unit=unit, **self.read(serializers.NewRuling))
        return Response(status=204)


class Agreement(StudyRoute):
    read_gates = (CODES,)
    serializer_class = serializers.Figure

    @extend_schema(responses=serializers.Figure(many=True))
    def get(self, request: Request, kind: Kind, **_: Any) -> Response:
        """One kind's agreement before and after negotiation, with 95% intervals from a bootstrap over items."""
        units, raters = coded_units(load_units(self.member.study), kind), list(self.member.study.members.raters())
        if not units:
            raise UserError("This study's codes were imported, so it has no raters' codes to compare.")
        figures = {scope: comparison.figures() for scope, comparison in scopes(units, raters, kind).items()}
        for title, rows in breakdowns(units, raters, kind).items():
            figures |= {f"{title}: {name}": comparison.headline() for name, comparison in rows.items()}
        return self.page([{"scope": scope, **vars(figure)} for scope, found in figures.items() for figure in found])


urlpatterns = [
    path("codebook/", Codebook.as_view()),
    path("progress/", Progress.as_view()),
    path("steps/", Steps.as_view()),
    path("passes/<kind:kind>/", Pass.as_view(), name="api-pass"),
    path("passes/<kind:kind>/pictures/", PassPictures.as_view()),
    path("passes/<kind:kind>/submit/", SubmitPass.as_view()),
    path("codes/", Codes.as_view()),
    path("codes/<slug:name>.csv", CodesFile.as_view()),
    path("codes/<kind:kind>/<int:item>/<slug:label>/position/", Position.as_view()),
    path("codes/<kind:kind>/<int:item>/<slug:label>/ruling/", Ruling.as_view()),
    path("agreement/<kind:kind>/", Agreement.as_view()),
]
