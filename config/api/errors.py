"""One shape for every error: `{type, errors: [{code, detail, attr}]}`, with the place where there is one."""

import logging
from typing import Any

from django.core.exceptions import ObjectDoesNotExist, PermissionDenied, SuspiciousOperation
from django.db import IntegrityError, InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from drf_standardized_errors import formatter, handler
from rest_framework import exceptions, serializers

from config import full_disk
from config.admission import Busy
from deckwright.core.problems import VANISHED, Conflict, InputError, Problem

# The `style` of a field that only some answers have. In the schema, an answer's other fields are required.
SOMETIMES = {"sometimes": True}
# For when a database constraint catches what two requests did at the same moment.
CLASH = Conflict(Problem("conflict", "Another change clashed with this one; try again."))

logger = logging.getLogger(f"deckwright.{__name__}")


class ErrorSerializer(serializers.Serializer):
    code = serializers.CharField()
    detail = serializers.CharField(help_text="The place and the cause, in a sentence.")
    attr = serializers.CharField(allow_null=True, help_text="The request field, such as `cards.2.quantity`.")
    file = serializers.CharField(required=False, style=SOMETIMES)
    line = serializers.IntegerField(
        required=False, style=SOMETIMES, help_text="A text's line or a sheet's row, from 1."
    )
    column = serializers.CharField(required=False, style=SOMETIMES)
    position = serializers.IntegerField(
        required=False, style=SOMETIMES, help_text="An offset in a query, from 0."
    )
    suggestions = serializers.ListField(child=serializers.CharField(), required=False, style=SOMETIMES)


class ErrorResponseSerializer(serializers.Serializer):
    type = serializers.ChoiceField(["validation_error", "client_error", "server_error"])
    errors = ErrorSerializer(many=True)  # type: ignore[assignment]


class NoMatch(InputError):
    """A 404 that carries suggestions."""


class Refusal(exceptions.APIException):
    """An `InputError` on its way out through DRF."""

    def __init__(self, error: InputError) -> None:
        super().__init__()
        self.status_code = {Conflict: 409, NoMatch: 404}.get(type(error), 400)
        self.body = {
            "type": "validation_error" if self.status_code == 400 else "client_error",
            "errors": [problem_as_json(problem) for problem in error.problems],
        }


class Unavailable(exceptions.APIException):
    status_code = 503
    default_code = "database_unavailable"
    default_detail = "The database cannot be reached just now; try again shortly."
    wait = 2


class FullDisk(exceptions.APIException):
    status_code = 507
    default_code = "disk_full"
    default_detail = full_disk.MESSAGE


class ExceptionHandler(handler.ExceptionHandler):
    def convert_known_exceptions(self, exc: Exception) -> Exception:
        if full_disk.is_full_disk(exc):
            full_disk.log_full_disk(exc)
            return FullDisk()
        if isinstance(exc, InputError):
            return Refusal(exc)
        if isinstance(exc, Http404):
            return exceptions.NotFound(str(exc) or None)
        if isinstance(exc, ObjectDoesNotExist):
            request: Any = self.context["request"]
            note_vanished(request._request)
            return exceptions.NotFound(VANISHED)
        if isinstance(exc, PermissionDenied):
            return exceptions.PermissionDenied(str(exc) or None)
        if isinstance(exc, SuspiciousOperation):
            return exceptions.ParseError(str(exc))
        if isinstance(exc, IntegrityError):
            return Refusal(CLASH)
        if isinstance(exc, Busy):
            return Unavailable(str(exc), "busy")
        if isinstance(exc, OperationalError | InterfaceError):
            logger.error("The database cannot be reached: %s", exc)
            return Unavailable()
        return exc

    def report_exception(self, exc: exceptions.APIException, response: Any) -> None:
        if response.status_code == 500:
            super().report_exception(exc, response)


class ExceptionFormatter(formatter.ExceptionFormatter):
    def run(self) -> Any:
        return self.exc.body if isinstance(self.exc, Refusal) else super().run()


def note_vanished(request: HttpRequest) -> None:
    """A row went between two of a request's queries. The middleware runs such a read again."""
    vars(request)["lost_a_row"] = True


def problem_as_json(problem: Problem) -> dict[str, Any]:
    place = {key: getattr(problem, key) for key in ("file", "line", "column", "position", "suggestions")}
    known = {key: value for key, value in place.items() if value not in (None, ())}
    return {"code": problem.code, "detail": problem.detail, "attr": problem.field, **known}


def error_response(error: InputError) -> HttpResponse:
    """The same answer, for a request that is refused before it reaches a view."""
    refusal = Refusal(error)
    return JsonResponse(refusal.body, status=refusal.status_code)
