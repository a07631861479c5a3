from django.db import transaction

from core.errors import UserError
from raters.jobs.uploads import discard_uploads_of
from raters.studies.models import Study


@transaction.atomic
def delete_study(*, study: Study, typed_name: str) -> None:
    """Remove a study for good. Its jobs go with it, which stops any worker from writing more."""
    study.lock()
    if typed_name.split() != study.name.split():
        raise UserError("That is not this study's name, so nothing was deleted.")
    study_id = study.pk
    study.delete()
    transaction.on_commit(lambda: discard_uploads_of(study_id))
