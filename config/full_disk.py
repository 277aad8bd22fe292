"""Telling a full disk from other faults, and saying so."""

import errno
import logging
import sys

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults

MESSAGE = "The server’s disk is full, so this was not saved. Tell the site’s operator, and try again later."

_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# The last two are what SQLite says when its log's index cannot grow, and past a disk quota.
_SQLITE_ERRORS = ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE", "SQLITE_IOERR_WRITE")
_POSTGRESQL_DISK_FULL = "53100"

logger = logging.getLogger(f"deckwright.{__name__}")


def is_full_disk(error: BaseException | None) -> bool:
    """By the errors that led to it too: Django wraps the database's, and tidying up after one may fail."""
    while error is not None:
        if (
            getattr(error, "errno", None) in _ERRNOS
            or getattr(error, "sqlite_errorname", None) in _SQLITE_ERRORS
            or getattr(error, "sqlstate", None) == _POSTGRESQL_DISK_FULL
        ):
            return True
        error = error.__context__
    return False


def log_full_disk(error: BaseException | None) -> None:
    logger.error("The disk is full: %s", error)


def full_disk_page(error: BaseException | None) -> HttpResponse:
    log_full_disk(error)
    return HttpResponse(render_to_string("507.html", {"message": MESSAGE}), status=507)


def server_error(request: HttpRequest) -> HttpResponse:
    """`handler500`. A form's files are stored, and a new session is saved, outside any view."""
    error = sys.exception()
    return full_disk_page(error) if is_full_disk(error) else defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """`handler400`. Django takes a session that cannot be saved for one that was deleted."""
    return full_disk_page(exception) if is_full_disk(exception) else defaults.bad_request(request, exception)
