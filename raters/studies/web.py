"""Small helpers for views."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.conf import settings
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from core.errors import UserError
from core.tables import csv_text
from raters.studies.models import Study


@contextmanager
def refusal_on(form: BaseForm) -> Iterator[None]:
    """Show a service's refusal on the form, which keeps what the user typed."""
    try:
        yield
    except UserError as error:
        form.add_error(None, str(error))


def public_link(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def download(study: Study, filename: str, content: bytes | str, content_type: str) -> HttpResponse:
    """A file named after its study."""
    disposition = content_disposition_header(True, f"{slugify(study.name)[:60] or 'study'}-{filename}")
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})


def csv_download(study: Study, filename: str, header: Sequence[str], rows: Iterable[Iterable[object]]) -> HttpResponse:
    return download(study, filename, csv_text(header, rows), "text/csv; charset=utf-8")


def png_response(png: bytes | memoryview, *, lasting: bool = True) -> HttpResponse:
    """A `lasting` picture never changes at its URL, so the browser may keep it for as long as this sign-in lasts."""
    headers = {"Cache-Control": "private, max-age=86400, immutable", "Vary": "Cookie"} if lasting else {}
    return HttpResponse(png, content_type="image/png", headers=headers)
