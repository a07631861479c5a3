from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from raters.jobs import services
from raters.studies.access import OWNER, SignedInRequest, study_view
from raters.studies.models import Membership


@study_view(OWNER)
@require_POST
def cancel(request: SignedInRequest, member: Membership, job_id: int) -> HttpResponse:
    job = get_object_or_404(member.study.jobs, pk=job_id, parent=None)
    services.cancel(job=job)
    messages.success(request, f"Cancelled: {job.label}.")
    return redirect(member.study)
