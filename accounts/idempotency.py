"""`Idempotency-Key`: a create that is sent again gets its first answer, and makes nothing more.

The key is claimed before the work and the answer stored after it, so that no lock is held between. A request
that is refused gives its key back. One that is cut off keeps it, since its work may have been saved.
"""

import hashlib
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial, wraps
from tempfile import SpooledTemporaryFile
from typing import Any, TypeVar, cast

import orjson
from django.conf import settings
from django.db import Error, IntegrityError, transaction
from django.http import HttpResponse, HttpResponseBase
from django.utils import timezone
from rest_framework.exceptions import APIException
from rest_framework.mixins import CreateModelMixin
from rest_framework.request import Request

from accounts.models import FirstAnswer, User
from config.admission import step_aside
from config.api.json import SENT_JSON, JSONParser
from config.api.schema import IDEMPOTENT
from config.api.throttling import COUNTED
from config.rate_limits import client_of
from deckwright.core.limits import LIMITS
from deckwright.core.problems import Conflict, Problem, refuse

Method = TypeVar("Method", bound=Callable[..., HttpResponseBase])

HEADER = "Idempotency-Key"
_LONGEST_KEY = 255
_KEPT = timedelta(days=1)
_PATIENCE_SECONDS, _PAUSE_SECONDS = 5.0, 0.05
_PIECE = 1 << 16
_REPEATED = ("Content-Type", "Location", "Preference-Applied", "Cache-Control", "Ignored-Fields")


class KeyReused(APIException):
    status_code = 422
    default_code = "idempotency_key_reused"
    default_detail = f"This {HEADER} came with another request before. Use a new key for each new request."


def idempotent(method: Method) -> Method:
    """For a method that makes something. It goes outside `long_work`, and before any read of the body."""

    @wraps(method)
    def once(view: Any, request: Request, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not (sent := request.headers.get(HEADER, "").strip()) or COUNTED in request.META:
            return method(view, request, *args, **kwargs)
        if len(sent) > _LONGEST_KEY:
            raise refuse("bad_idempotency_key", f"{HEADER} can have at most {_LONGEST_KEY} characters.")
        first, is_new = _claim(request, sent)
        if not is_new:
            headers = {**first.headers, "Idempotent-Replayed": "true"}
            return HttpResponse(zlib.decompress(first.content), status=first.status, headers=headers)
        claimed = FirstAnswer.objects.filter(pk=first.pk)
        try:
            response = view.finalize_response(request, method(view, request, *args, **kwargs))
        except Exception:
            with suppress(Error):
                claimed.delete()
            raise
        with suppress(Error):  # the work is done, so its answer goes out even if it cannot be kept
            if response.status_code >= 400:
                claimed.delete()
            else:
                content = (response.render() if hasattr(response, "render") else response).content
                headers = {name: response.headers[name] for name in _REPEATED if name in response.headers}
                claimed.update(status=response.status_code, headers=headers, content=zlib.compress(content))
        return response

    setattr(once, IDEMPOTENT, True)
    return cast(Method, once)


class IdempotentCreate(CreateModelMixin):
    create = idempotent(CreateModelMixin.create)


def forget_old_answers() -> None:
    FirstAnswer.objects.filter(created_at__lt=timezone.now() - _KEPT).delete()


def _claim(request: Request, sent: str) -> tuple[FirstAnswer, bool]:
    """The key's row, and whether this request made it. A retry that overtakes the first waits for it."""
    key = hashlib.sha256(f"{client_of(request)}\n{sent}".encode(errors="replace")).hexdigest()
    asked, deadline = _digest_of(request), time.monotonic() + _PATIENCE_SECONDS
    account = request.user if isinstance(request.user, User) else None
    while True:
        if (first := FirstAnswer.objects.filter(key=key).first()) is None:
            with suppress(IntegrityError), transaction.atomic():
                _make_room(account)
                return FirstAnswer.objects.create(account=account, key=key, request=asked), True
        elif first.created_at < timezone.now() - _KEPT:
            first.delete()
            continue
        elif first.request != asked:
            raise KeyReused
        elif first.status:
            return first, False
        if time.monotonic() > deadline:
            message = (
                f"The first request with this {HEADER} has not been answered. Try again shortly. If this "
                "lasts, it was cut off: look for what it may have made before you use a new key."
            )
            raise Conflict(Problem("idempotency_key_in_use", message))
        step_aside()
        time.sleep(_PAUSE_SECONDS)


def _make_room(account: User | None) -> None:
    own = FirstAnswer.objects.filter(account=account)
    if (
        newest_to_go := own.order_by("-pk")
        .values_list("pk", flat=True)[LIMITS.idempotency_keys - 1 :]
        .first()
    ):
        own.filter(pk__lte=newest_to_go).delete()


def _digest_of(request: Request) -> str:
    """The same for a retry, even if its JSON is spaced or ordered anew, or its form has a new boundary."""
    sent: Any = request._request
    digest = hashlib.sha256(sent.get_full_path().encode() + b"\n")
    boundary = sent.content_params.get("boundary", "").encode(errors="replace")
    body = SpooledTemporaryFile(settings.FILE_UPLOAD_MAX_MEMORY_SIZE)  # noqa: SIM115  (lives as long as the request)
    plain = digest.copy()
    for line in iter(partial(sent.readline, _PIECE), b""):
        body.write(line)
        plain.update(b"--" if boundary and line.startswith(b"--" + boundary) else line)
    is_json = sent.content_type == JSONParser.media_type and body.tell()
    vars(sent).update(_stream=body, _read_started=False)
    try:
        body.seek(0)
        if not is_json:
            return plain.hexdigest()
        data = sent.META[SENT_JSON] = JSONParser().parse(body)
        digest.update(orjson.dumps(data, option=orjson.OPT_SORT_KEYS))
        return digest.hexdigest()
    finally:
        body.seek(0)
