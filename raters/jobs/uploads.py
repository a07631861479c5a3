"""Raw uploads, kept in a folder each until a job or a preview has used them."""

import secrets
import shutil
import time
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.files import File

from core.errors import UserError
from raters.studies.models import Study

ABANDONED_AFTER = timedelta(days=1)


def save_upload(study: Study, files: Iterable["File[bytes]"]) -> str:
    """Store files as `0`, `1`, … in a new folder, and return its name. Users' file names never become paths."""
    name = f"{study.pk}-{secrets.token_hex(12)}"
    folder = Path(settings.UPLOADS_DIR, name)
    folder.mkdir(mode=0o700)
    try:
        for number, file in enumerate(files):
            with (folder / str(number)).open("wb") as out:
                out.writelines(file.chunks())
    except BaseException:
        discard_upload(name)
        raise
    return name


def upload_folder(name: str) -> Path:
    """Asking for an upload counts as using it."""
    folder = Path(settings.UPLOADS_DIR, name)
    if not folder.is_dir():
        raise UserError("The uploaded files are no longer on the server. Upload them again.")
    folder.touch()
    return folder


def discard_upload(name: str) -> None:
    shutil.rmtree(Path(settings.UPLOADS_DIR, name), ignore_errors=True)


def discard_uploads_of(study_id: int) -> None:
    for folder in settings.UPLOADS_DIR.glob(f"{study_id}-*"):
        discard_upload(folder.name)


def discard_abandoned() -> None:
    for entry in settings.UPLOADS_DIR.iterdir():
        if entry.stat().st_mtime < time.time() - ABANDONED_AFTER.total_seconds():
            if entry.is_dir():
                discard_upload(entry.name)
            else:
                entry.unlink()  # left by a web process that was killed while it received a file
