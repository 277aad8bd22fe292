"""The WSGI application."""

import os
from collections.abc import Iterable
from typing import Any

from django.core.wsgi import get_wsgi_application

from deckwright.core.memory import release_large_blocks

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "deckwright.config.settings")
release_large_blocks()
_django = get_wsgi_application()


def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    """Hand over a whole body as a list, which the server sends in one piece; anything else it streams."""
    response: Any = _django(environ, start_response)
    if getattr(response, "streaming", True):
        return response
    response.close()
    return [response.content]
