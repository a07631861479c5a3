import sys
from contextlib import suppress
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from core.errors import UserError
from raters.studies.outages import explain_outage

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


class PrivatePagesMiddleware(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        # The Back button must not show one person's codes, or a key, to the next person at the computer.
        response.headers.setdefault("Cache-Control", "no-store")
        return response


class ExplainErrorsMiddleware(MiddlewareMixin):
    """Turns refusals and outages into words, so that views need no `try`."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        length = request.headers.get("Content-Length", "")
        if length.isdigit() and int(length) > settings.MAX_UPLOAD_BYTES:
            return explain(request, f"One upload can hold {settings.MAX_UPLOAD_BYTES // 2**30} GB at most.", 413)
        return None

    def process_view(self, request: HttpRequest, view: object, args: object, kwargs: dict[str, object]) -> None:
        # No row has such a number, and SQLite raises an error if asked for one.
        if any(isinstance(value, int) and value >= 2**63 for value in kwargs.values()):
            raise Http404

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, UserError):
            return None
        origin = request.headers.get("Referer", "")
        came_from_a_form = request.method == "POST" and request.get_preferred_type(_TYPES) == "text/html"
        if came_from_a_form and url_has_allowed_host_and_scheme(
            origin, {request.get_host(), urlsplit(settings.PUBLIC_URL).netloc}
        ):
            messages.error(request, str(error))
            return redirect(origin)
        return explain(request, str(error), 400)


_TYPES = ["text/html", "application/json"]


def explain(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if request.path.startswith("/api/") or request.get_preferred_type(_TYPES) == "application/json":
        return JsonResponse({"detail": message}, status=status)
    # A failing database must not be asked who is signed in.
    return render(request if status < 500 else None, "error.html", {"message": message}, status=status)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django's `handler404`."""
    if request.path.startswith("/api/"):
        return explain(request, "There is no such route.", 404)
    return render(request, "404.html", status=404)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's `handler500`. It also sees errors raised in middleware, such as a full disk during an upload."""

    if outage := explain_outage(sys.exception()):
        # Django leaves a half-written upload to the garbage collector, and the space is needed now.
        for handler in request.upload_handlers:
            with suppress(OSError):
                handler.upload_interrupted()
        # A browser reads no answer until it has sent its whole upload.
        while request.read(2**20):
            pass
        return explain(request, outage, 503)
    return explain(request, "Something went wrong on the server, and its log has the details.", 500)
