from core.booklet_folder import open_booklet
from core.errors import UserError
from raters.booklets.services import store_booklet
from raters.jobs.attempts import Attempt
from raters.jobs.uploads import discard_upload, upload_folder


def import_zip(attempt: Attempt) -> None:
    upload, name = attempt.job.payload["upload"], attempt.job.payload["name"]
    try:
        with open_booklet(upload_folder(upload) / "0", name) as items:
            store_booklet(attempt=attempt, items=(item.load() for item in items), count=len(items), source=name)
    except UserError:
        discard_upload(upload)
        raise
    with attempt.finishing():
        discard_upload(upload)
