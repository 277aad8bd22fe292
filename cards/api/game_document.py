"""An OpenAPI document for one game: the site's, with that game's attributes, choices and formats typed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import orjson
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from cards.api.base import NOT_MODIFIED, GameView, cached_by_revision
from config.api.documents import Document, site_document
from config.api.throttling import HeavyThrottle
from deckwright.catalogue import Catalogue
from deckwright.definition.schema import Attribute, Definition
from deckwright.query.fields import Field
from deckwright.query.filters import CONTROLS

Schema = dict[str, Any]

_OF_A_GAME = "/api/v1/games/{game}/"
_SHARED = re.compile(r"/api/v1/(auth|changes|decks|jobs)/")
_REFERENCE = re.compile(rb'"#/components/schemas/([^"]+)"')
_FILTERED = ("cards_list", "cards_random", "cards_facets")
_MOST_FILTERS = 60


@extend_schema(tags=["games"])
class GameDocumentView(GameView):
    throttle_classes = [HeavyThrottle]

    @extend_schema(
        operation_id="games_openapi",
        summary="This game's own OpenAPI document, with its attributes and choices typed",
        responses={200: OpenApiTypes.OBJECT, **NOT_MODIFIED},
    )
    @cached_by_revision
    def get(self, request: Request, game: str) -> HttpResponse:
        catalogue = self.catalogue
        made = catalogue.memo.get("openapi", lambda: Document.of(orjson.dumps(document_of(catalogue))))
        return made.response(request._request, "application/json")


def document_of(catalogue: Catalogue) -> Schema:
    document, definition = site_document(), catalogue.definition
    document["info"]["title"] = definition.name
    document["paths"] = dict(_routes(document["paths"], catalogue))
    schemas = document["components"]["schemas"]
    for name, schema in list(schemas.items()):
        _specialise(name, schema.get("properties", {}), catalogue, schemas)
    document["components"]["schemas"] = _reachable(document["paths"], schemas)
    return document


def _routes(paths: Mapping[str, Schema], catalogue: Catalogue) -> Iterator[tuple[str, Schema]]:
    for path, operations in paths.items():
        if path.startswith(_OF_A_GAME):
            for operation in operations.values():
                own = [
                    each for each in operation["parameters"] if (each["in"], each["name"]) != ("path", "game")
                ]
                if operation["operationId"] in _FILTERED:
                    own += _filters(catalogue, {*CONTROLS, *(each["name"] for each in own)})
                operation["parameters"] = own
            yield path.replace("{game}", catalogue.definition.slug), operations
        elif _SHARED.match(path):
            yield path, operations


def _filters(catalogue: Catalogue, taken: set[str]) -> Iterator[Schema]:
    for field in catalogue.fields.attributes[:_MOST_FILTERS]:
        kind = {"number": {"type": "number"}, "flag": {"type": "boolean"}}.get(field.kind)
        for lookup in ("", "__gte", "__lte") if field.kind == "number" else ("",):
            if (name := field.key + lookup) not in taken:
                schema = kind or _text(field.choices)
                yield {"in": "query", "name": name, "schema": schema, "description": field.label}


def _specialise(name: str, properties: Schema, catalogue: Catalogue, schemas: Schema) -> None:
    definition, is_request = catalogue.definition, name.endswith("Request")
    kind = name.removesuffix("Request").removeprefix("Patched")

    def named(title: str, schema: Schema) -> Schema:
        schemas[title := title + "Request" * is_request] = schema
        return {"$ref": f"#/components/schemas/{title}"}

    if kind in ("Card", "Face", "Printing"):
        on_printing = kind == "Printing"
        values = {
            field.key: _attribute(catalogue, field, definition.attributes[field.key], nullable=is_request)
            for field in catalogue.fields.attributes
            if field.on_printing == on_printing
        }
        title = "PrintingAttributes" if on_printing else "CardAttributes"
        properties["attributes"] = named(title, {"type": "object", "properties": values})
    if kind == "Card":
        properties["type"] |= _text(definition.card_types and ("", *definition.card_types))
        if legalities := properties.get("legalities"):
            by_format = dict.fromkeys(definition.formats, legalities["additionalProperties"])
            schema = {"type": "object", "properties": by_format, "required": list(by_format)}
            properties["legalities"] = named("Legalities", schema)
    # `decks/` answers with other games' decks too, so these stay open to other keys.
    if properties.get("choices", {}).get("type") == "object" and definition.choices:
        properties["choices"]["properties"] = dict(_choices(definition, nullable=is_request))


def _attribute(catalogue: Catalogue, field: Field, attribute: Attribute, *, nullable: bool) -> Schema:
    """A number that some card gives as a symbol, such as `X`, is a number or a text."""
    kinds = [_of_kind(attribute.type, attribute.choices)]
    if attribute.type == "number" and any(
        isinstance(each, str) for each, _ in catalogue.value_counts(field).values()
    ):
        kinds.append({"type": "string"})
    return _either(kinds, nullable=nullable) | {"description": attribute.description or field.label}


def _choices(definition: Definition, *, nullable: bool) -> Iterator[tuple[str, Schema]]:
    for key, choice in definition.choices.items():
        options = () if choice.field or choice.from_cards else list(choice.options)
        yield (
            key,
            _either([_of_kind(choice.type, options)], nullable=nullable)
            | {"description": definition.choice_label(key)},
        )


def _of_kind(kind: str, choices: Sequence[Any]) -> Schema:
    if kind == "list":
        return {"type": "array", "items": _text(choices)}
    return {"number": {"type": "number"}, "flag": {"type": "boolean"}}.get(kind) or _text(choices)


def _either(kinds: list[Schema], *, nullable: bool) -> Schema:
    if nullable:
        kinds[0] |= {"nullable": True} | ({"enum": [*kinds[0]["enum"], None]} if "enum" in kinds[0] else {})
    return kinds[0] if len(kinds) == 1 else {"oneOf": kinds}


def _text(choices: Sequence[Any]) -> Schema:
    return {"type": "string", "enum": list(map(str, choices))} if choices else {"type": "string"}


def _reachable(paths: Schema, schemas: Schema) -> Schema:
    found: Schema = {}
    waiting = [paths]
    while waiting:
        for name in map(bytes.decode, _REFERENCE.findall(orjson.dumps(waiting.pop()))):
            if name not in found:
                found[name] = schemas[name]
                waiting.append(schemas[name])
    return dict(sorted(found.items()))
