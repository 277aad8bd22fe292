"""The JSON Schema of `game.yaml`, for editors and other tools."""

from functools import cache
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from deckwright.cards.definition import Definition


@cache
def game_schema() -> dict[str, Any]:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **_as_read(Definition.model_json_schema()),
        "title": "game.yaml",
    }


def _as_read(node: Any) -> Any:
    """Allow what the reader does: a key with nothing after it counts as not given."""
    if isinstance(node, list):
        return list(map(_as_read, node))
    if not isinstance(node, dict):
        return node
    node = {key: _as_read(value) for key, value in node.items()}
    if "patternProperties" in node:
        node["additionalProperties"] = False
    if node.get("type") == "object" and "properties" in node and not node.get("required"):
        node["type"] = ["object", "null"]
    return node


class GameSchemaView(APIView):
    @extend_schema(
        operation_id="game_schema",
        summary="The JSON Schema of game.yaml",
        tags=["games"],
        responses=OpenApiTypes.OBJECT,
    )
    def get(self, request: Request) -> Response:
        return Response(game_schema())
