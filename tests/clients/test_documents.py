"""The schemas say what the answers are."""

import json

import pytest
from drf_spectacular.validation import validate_schema
from jsonschema import Draft4Validator, ValidationError

from config.api.documents import site_document

POND = "/api/v1/games/pond"


def nodes(node):
    yield node
    for each in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from nodes(each)


def check(document, name, value):
    """As OpenAPI 3.0.3 reads `nullable`: it adds to a `type` beside it, and does nothing else."""
    plain = json.loads(json.dumps(document))
    for node in list(nodes(plain)):
        if isinstance(node, dict) and node.get("nullable") is True and "type" in node:
            node["type"] = [node["type"], "null"]
    Draft4Validator({**plain, "$ref": f"#/components/schemas/{name}"}).validate(value)


def test_what_is_always_sent_is_required_and_every_null_has_a_type(api, pond):
    document = site_document()
    assert [
        node
        for node in nodes(document)
        if isinstance(node, dict) and node.get("nullable") is True and "type" not in node
    ] == []
    listed = api.get(f"{POND}/cards/").json()["results"][0]
    schemas = document["components"]["schemas"]
    assert set(schemas["Card"]["required"]) == set(listed)
    assert set(schemas["Printing"]["required"]) == set(listed["printings"][0])
    assert schemas["CardRequest"]["required"] == ["name"]
    syntax = api.get(f"{POND}/syntax/").json()
    assert None in [field["example"] for field in syntax["fields"]]
    check(document, "Syntax", syntax)


def test_a_games_own_document_types_its_attributes_and_choices(api, keeper):
    def document():
        made = api.get(f"{POND}/openapi/").json()
        validate_schema(made)
        return made

    typed, card = document(), api.get(f"{POND}/cards/pike/").json()
    assert f"{POND}/cards/" in typed["paths"]
    assert "{game}" not in str(list(typed["paths"]))
    check(typed, "Card", card)
    check(typed, "PatchedCardRequest", {"attributes": {"depth": None, "traits": ["old"]}})
    check(typed, "DeckInputRequest", {"choices": {"wind": "north"}})
    for name, wrong in (
        ("Card", card | {"attributes": {"cost": "X"}}),
        ("Card", card | {"attributes": {"depth": "dry"}}),
        ("Card", card | {"type": "bird"}),
        ("Card", card | {"legalities": {"open": "legal"}}),
        ("DeckInputRequest", {"choices": {"wind": "east"}}),
    ):
        with pytest.raises(ValidationError):
            check(typed, name, wrong)
    symbolic = keeper.patch(f"{POND}/cards/pike/", {"attributes": {"cost": "X"}}).json()
    check(document(), "Card", symbolic)
