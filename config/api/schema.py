"""Describing the API: the errors that any route can give, beside each route's own answers."""

from copy import deepcopy
from typing import Any

from drf_spectacular import openapi
from drf_spectacular.plumbing import force_instance
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse

from config.api.errors import SOMETIMES, ErrorResponseSerializer
from config.api.ignored_fields import IGNORED

IDEMPOTENT = "idempotent"  # on a method that honours `Idempotency-Key`
DEFERRED_ANSWER = "deferred_answer"  # on a method that honours `Prefer`: the serializer of its 202
_PREFER = OpenApiParameter(
    "Prefer",
    location=OpenApiParameter.HEADER,
    description="`respond-async` gets 202 and a job to follow, in place of waiting.",
)
_KEY = OpenApiParameter(
    "Idempotency-Key",
    location=OpenApiParameter.HEADER,
    description="Any text that is new for this request. For a day, a retry with it gets the first answer.",
)
_KEY_ERRORS = {"422": "This `Idempotency-Key` came with another request before."}
_ANY_VALUE = [
    *({"type": kind} for kind in ("string", "number", "boolean")),
    {"type": "array", "items": {}},
    {"type": "object", "additionalProperties": {}},
]
_ERRORS = {
    "400": "The request cannot be read; each error names its place and cause.",
    "401": "The token is missing, not valid or expired.",
    "403": "This account may not do that, or its token lacks the scope.",
    "404": "It does not exist, or is private.",
    "429": "Too many requests; wait for `Retry-After` seconds.",
    "503": "The database cannot be reached just now.",
}
_WRITE_ERRORS = {
    "409": "The request clashes with what is stored now.",
    "415": "The body's content type is not accepted.",
}


class AutoSchema(openapi.AutoSchema):
    def _map_basic_serializer(self, serializer: Any, direction: Any) -> dict[str, Any]:
        schema = super()._map_basic_serializer(serializer, direction)
        if direction == "response":
            fields = force_instance(serializer).fields
            schema["required"] = sorted(
                name for name in schema.get("properties", ()) if fields[name].style != SOMETIMES
            )
            if not schema["required"]:
                del schema["required"]
        return schema

    def get_override_parameters(self) -> list[Any]:
        marked = ((_PREFER, DEFERRED_ANSWER), (_KEY, IDEMPOTENT))
        return [*super().get_override_parameters(), *(each for each, mark in marked if self._mark(mark))]

    def _mark(self, name: str) -> Any:
        """What a decorator left on this operation's method."""
        method = getattr(self.view, "action", None) or self.method.lower()
        return getattr(getattr(self.view, method, None), name, None)

    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        responses = super()._get_response_bodies(direction)
        if job := self._mark(DEFERRED_ANSWER):
            accepted = OpenApiResponse(job, "For `Prefer: respond-async`: the job that will answer.")
            responses["202"] = self._get_response_for_code(accepted, "202", ["application/json"], direction)
        errors = _ERRORS | (_WRITE_ERRORS if self.method != "GET" else {})
        for status, description in (errors | (_KEY_ERRORS if self._mark(IDEMPOTENT) else {})).items():
            if status not in responses:
                error = OpenApiResponse(ErrorResponseSerializer, description)
                responses[status] = self._get_response_for_code(
                    error, status, ["application/json"], direction
                )
        return dict(sorted(responses.items()))


def tell_the_truth(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    """The last step in making the schema."""
    components = result["components"].get("schemas", {})
    _type_every_null(result, components)
    for operations in result["paths"].values():
        for operation in operations.values():
            if _json_schema(operation.get("requestBody", {})):
                for status in ("200", "201", "202"):
                    if reference := _json_schema(operation["responses"].get(status, {})).get("$ref"):
                        components[reference.rpartition("/")[2]].get("properties", {})[IGNORED] = {
                            "type": "array",
                            "items": {"$ref": "#/components/schemas/Error"},
                            "description": "After a write that held unknown fields: each of them.",
                        }
    return result


def _json_schema(body: dict[str, Any]) -> dict[str, Any]:
    return body.get("content", {}).get("application/json", {}).get("schema", {})


def _type_every_null(node: Any, components: dict[str, Any]) -> None:
    """In OpenAPI 3.0 `nullable` means nothing with no `type` beside it, so it moves to where there is one."""
    if isinstance(node, dict):
        if node.get("nullable") is True and "type" not in node:
            if "allOf" in node:
                node.update(deepcopy(components[node.pop("allOf")[0]["$ref"].rpartition("/")[2]]) | node)
            else:
                first, *others = node.get("oneOf", _ANY_VALUE)
                node["oneOf"] = [{**first, "nullable": node.pop("nullable")}, *others]
        node = list(node.values())
    if isinstance(node, list):
        for each in node:
            _type_every_null(each, components)
