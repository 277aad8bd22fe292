"""A card's further faces as one row value: JSON text, spelled one way so that equal faces compare equal."""

from collections.abc import Iterable, Mapping
from typing import Any

import orjson

from deckwright.core.card import Face
from deckwright.core.problems import refuse
from deckwright.definition.schema import Definition
from deckwright.drafts.cards import MOST_FACES, draft_face
from deckwright.sheets.map_fields import ATTRIBUTE
from deckwright.sheets.packed_text import unpacked
from deckwright.sheets.tables import Cell


def faces_text(faces: Iterable[Face | Mapping[str, Any]]) -> str | None:
    records = [vars(each) if isinstance(each, Face) else each for each in faces]
    return orjson.dumps(records, option=orjson.OPT_SORT_KEYS).decode() if records else None


def faces_in(text: str | None) -> list[Face]:
    return [Face(**each) for each in orjson.loads(text)] if text else []


def face_of(values: Mapping[str, Any], card_name: str) -> Face:
    """A row as a face. One with no name of its own has its card's."""
    attributes = {
        name.removeprefix(ATTRIBUTE): value
        for name, value in values.items()
        if name.startswith(ATTRIBUTE) and value is not None
    }
    return Face(
        values.get("name") or card_name,
        values.get("type") or "",
        unpacked(values.get("text")) or "",
        attributes,
    )


def read_faces(definition: Definition, cell: Cell) -> str | None:
    """An export's `faces` cell."""
    try:
        faces = orjson.loads(cell if isinstance(cell, str) else f"[{','.join(cell)}]")
    except orjson.JSONDecodeError:
        faces = None
    if not isinstance(faces, list) or not all(
        isinstance(each, dict) and isinstance(each.get("attributes") or {}, dict) for each in faces
    ):
        raise refuse("bad_faces", 'Faces are written as JSON, such as [{"name": "…", "text": "…"}].')
    if len(faces) > MOST_FACES:
        raise refuse("too_many_faces", f"A card can have {MOST_FACES} further faces.")
    return faces_text(draft_face(definition, each) for each in faces)
