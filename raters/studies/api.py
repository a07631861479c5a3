from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from raters.studies import accounts, services
from raters.studies.access import OWNER, UNBLINDED
from raters.studies.models import Event, Membership, Role, Study
from raters.studies.rest import Route, StudyRoute
from raters.studies.web import public_link


class StudySerializer(serializers.ModelSerializer[Study]):
    phase = serializers.CharField(source="stage", read_only=True)

    class Meta:
        model = Study
        read_only_fields = ["id", "is_demo", "created_at"]
        fields = [
            *read_only_fields,
            "name",
            "description",
            "phase",
            "overlap_rule",
            "embargo_lifted",
            "evidence_shown",
            "key_downloads_allowed",
        ]


def _roles(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.ChoiceField(Role.values), **options)


class NewStudySerializer(serializers.ModelSerializer[Study]):
    roles = _roles(default=list, help_text="Your roles besides owner.")

    class Meta:
        model = Study
        fields = ["name", "description", "overlap_rule", "roles"]


class MemberSerializer(serializers.ModelSerializer[Membership]):
    name = serializers.CharField(source="user")
    roles = _roles()

    class Meta:
        model = Membership
        fields = ["id", "name", "roles", "left_at"]


class InvitationSerializer(serializers.Serializer[Any]):
    roles = _roles(allow_empty=False, write_only=True)
    note = serializers.CharField(default="", max_length=150, write_only=True)
    link = serializers.URLField(read_only=True)


class EventSerializer(serializers.ModelSerializer[Event]):
    actor = serializers.CharField(allow_null=True)

    class Meta:
        model = Event
        fields = ["at", "actor", "text", "disclose"]


class Studies(Route):
    serializer_class = StudySerializer

    @extend_schema(responses=StudySerializer(many=True))
    def get(self, request: Request) -> Response:
        """The studies that you are in."""
        return self.page(Study.objects.filter(pk__in=self.user.memberships.present().values("study")))

    @extend_schema(request=NewStudySerializer, responses={201: StudySerializer})
    def post(self, request: Request) -> Response:
        """Create a study, with you as its owner."""
        member = services.create_study(by=self.user, **self.read(NewStudySerializer))
        return Response(StudySerializer(member.study).data, status=201)


class OneStudy(StudyRoute):
    read_gates, write_gates = (), (OWNER,)
    serializer_class = StudySerializer

    def get(self, request: Request, **_: Any) -> Response:
        """A study's phase and settings."""
        return Response(StudySerializer(self.member.study).data)

    def patch(self, request: Request, **_: Any) -> Response:
        """Change some of a study's settings."""
        services.update_study(study=self.member.study, by=self.user, **self.read(StudySerializer))
        return self.get(request)


class Members(StudyRoute):
    read_gates = ()
    serializer_class = MemberSerializer

    @extend_schema(responses=MemberSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """Everyone who is or was in the study."""
        return self.page(self.member.study.members.select_related("user"))


class Invitations(StudyRoute):
    write_gates = (OWNER,)

    @extend_schema(request=InvitationSerializer, responses={201: InvitationSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Make a one-time invitation link."""
        link = accounts.invite(study=self.member.study, by=self.user, **self.read(InvitationSerializer))
        return Response({"link": public_link(request, link)}, status=201)


class Log(StudyRoute):
    read_gates = (UNBLINDED,)
    serializer_class = EventSerializer

    @extend_schema(responses=EventSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The study's log, oldest first."""
        return self.page(self.member.study.events.select_related("actor"))


urlpatterns = [
    path("", OneStudy.as_view()),
    path("members/", Members.as_view()),
    path("invitations/", Invitations.as_view()),
    path("log/", Log.as_view()),
]
