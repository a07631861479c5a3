from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from raters.jobs.models import Job
from raters.studies.rest import StudyRoute


class JobSerializer(serializers.ModelSerializer[Job]):
    status = serializers.CharField()
    error = serializers.SerializerMethodField()

    class Meta:
        model = Job
        fields = ["id", "label", "state", "status", "is_active", "done", "total", "error"]

    def get_error(self, job: Job) -> str:
        # An error can name a file or quote a key.
        member = self.context["view"].member
        return job.error if member.is_owner and not member.is_blind else ""


class JobRoute(StudyRoute):
    read_gates = ()
    serializer_class = JobSerializer

    def get(self, request: Request, job_id: int, **_: Any) -> Response:
        """How far a background job has come. Ask again until `is_active` is false."""
        return Response(self.get_serializer(get_object_or_404(self.member.study.jobs, pk=job_id)).data)


urlpatterns = [path("jobs/<int:job_id>/", JobRoute.as_view(), name="api-job")]
