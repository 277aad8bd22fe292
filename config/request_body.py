"""Chunked bodies. Django reads only as far as `Content-Length`, and so would take them as empty."""

from tempfile import SpooledTemporaryFile
from typing import Any

from django.conf import settings

from deckwright.core.limits import LIMITS

_PIECE = 1 << 16


def lacks_length(environ: dict[str, Any]) -> bool:
    """Whether there may be a body that only the server can find the end of."""
    if "HTTP_TRANSFER_ENCODING" not in environ and (
        environ["REQUEST_METHOD"] in ("GET", "HEAD") or environ.get("CONTENT_LENGTH")
    ):
        return False
    return bool(environ.get("wsgi.input_terminated"))


def spool(environ: dict[str, Any]) -> None:
    """Read the body, and state its length. One past the upload limit is cut short, and later refused."""
    body = SpooledTemporaryFile(settings.FILE_UPLOAD_MAX_MEMORY_SIZE)  # noqa: SIM115  (lives as long as the request)
    length = 0
    try:
        while length <= LIMITS.upload_bytes and (piece := environ["wsgi.input"].read(_PIECE)):
            length += len(piece)
            body.write(piece)
        body.seek(0)
        environ["wsgi.input"] = body
    except OSError as error:
        environ["wsgi.input"], length = _Unreadable(error), max(length, 1)
    environ["CONTENT_LENGTH"] = str(length)
    environ.pop("HTTP_TRANSFER_ENCODING", None)


class _Unreadable:
    """Puts off an error, such as a full disk, until a view reads the body and it can be answered."""

    def __init__(self, error: OSError) -> None:
        self._error = error

    def read(self, size: int = -1) -> bytes:
        raise self._error

    readline = read
