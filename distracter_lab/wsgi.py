import gc
import os
import sys
from collections.abc import Iterable
from importlib import import_module
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "distracter_lab.settings")
_django = get_wsgi_application()
# All that is loaded by now lives for good, so the garbage collector need not walk it in the middle of a request.
import_module(settings.ROOT_URLCONF)
gc.freeze()
# A save gives way at every query. By default, a thread that is busy with a report then keeps its turn for 5 ms.
sys.setswitchinterval(0.0005)


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    # An https public URL means that a proxy ends TLS. Taking the address from it needs no forwarded headers.
    if settings.HTTPS:
        environ |= {"wsgi.url_scheme": "https", "HTTP_HOST": settings.PUBLIC_URL.removeprefix("https://")}
    return _django(environ, start_response)
