"""The WSGI application."""

import gc
import os
import sys
from collections.abc import Iterable
from typing import Any

import django
from django.conf import settings
from django.core.cache import close_caches
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import reset_queries
from django.db.backends.signals import connection_created
from django.http import HttpRequest, HttpResponseBase
from django.utils.module_loading import import_string

from config import request_body
from config.admission import Admission, watch_for_writes
from config.short_pauses import ShortPauses
from deckwright.core.allocator import release_large_blocks

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
release_large_blocks()
gc.callbacks.append(ShortPauses())
# A search gives up the interpreter dozens of times. Beside a slow request, each would cost it 5 ms.
sys.setswitchinterval(0.0001)
django.setup(set_prefix=False)
# On every request, these walk things that Deckwright does not use: caches, and the debug log of queries.
request_finished.disconnect(close_caches)
if not settings.DEBUG:
    request_started.disconnect(reset_queries)
connection_created.connect(watch_for_writes)


class _Handler(WSGIHandler):
    admission = Admission(settings.THREADS, settings.WAITING_REQUESTS)

    def get_response(self, request: HttpRequest) -> HttpResponseBase:
        return self.admission.run(request, super().get_response)


_django = _Handler()


def _answer(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    """Hand over a whole body as a list, which the server sends in one piece; anything else it streams."""
    if request_body.lacks_length(environ):
        request_body.spool(environ)
    response: Any = _django(environ, start_response)
    if getattr(response, "streaming", True):
        return response
    response.close()
    return [response.content]


application = import_string("playtest.watching.answering_watchers")(_answer)
