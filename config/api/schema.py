"""Describing the API: the errors that any route can give, beside each route's own answers."""

from typing import Any

from drf_spectacular import openapi
from drf_spectacular.plumbing import force_instance
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse

from config.api.errors import ErrorResponseSerializer

# The `style` of a read-only field that only some answers have, which would otherwise be called required.
SOMETIMES = {"sometimes": True}
DEFERRED_ANSWER = "deferred_answer"  # on a method that honours `Prefer`: the serializer of its 202
_PREFER = OpenApiParameter(
    "Prefer",
    location=OpenApiParameter.HEADER,
    description="`respond-async` gets 202 and a job to follow, in place of waiting.",
)
_ERRORS = {
    "400": "The request cannot be read; each error names its place and cause.",
    "401": "The token is missing or not valid.",
    "404": "It does not exist, or is private.",
    "429": "Too many requests; wait for `Retry-After` seconds.",
    "503": "The database cannot be reached just now.",
}
_WRITE_ERRORS = {
    "403": "This account may not do that.",
    "409": "The request clashes with what is stored now.",
    "415": "The body's content type is not accepted.",
}


class AutoSchema(openapi.AutoSchema):
    def _map_basic_serializer(self, serializer: Any, direction: Any) -> dict[str, Any]:
        schema = super()._map_basic_serializer(serializer, direction)
        if "required" in schema:
            fields = force_instance(serializer).fields
            schema["required"] = [name for name in schema["required"] if fields[name].style != SOMETIMES]
        return schema

    def get_override_parameters(self) -> list[Any]:
        return [*super().get_override_parameters(), *([_PREFER] if self._deferred_answer() else [])]

    def _deferred_answer(self) -> Any:
        return getattr(getattr(self.view, self.method.lower(), None), DEFERRED_ANSWER, None)

    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        responses = super()._get_response_bodies(direction)
        if job := self._deferred_answer():
            accepted = OpenApiResponse(job, "For `Prefer: respond-async`: the job that will answer.")
            responses["202"] = self._get_response_for_code(accepted, "202", ["application/json"], direction)
        for status, description in {**_ERRORS, **(_WRITE_ERRORS if self.method != "GET" else {})}.items():
            if status not in responses:
                error = OpenApiResponse(ErrorResponseSerializer, description)
                responses[status] = self._get_response_for_code(
                    error, status, ["application/json"], direction
                )
        return dict(sorted(responses.items()))
