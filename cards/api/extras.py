"""What a card's answer has beside its stored JSON, so that a client needs no second request."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import orjson
from drf_spectacular.utils import OpenApiParameter

from cards.face_images import image_urls
from deckwright.catalogue import Catalogue
from deckwright.core.card import Card
from deckwright.core.dates import today
from deckwright.core.memo import Memo
from validation.rulebook_cache import rulebook_for

EXTRAS = ("legalities", "url", "images")
INCLUDE = OpenApiParameter(
    "include",
    description="Any of `legalities`, `url` and `images`, with commas between: each card gets them.",
)
ORIGIN = b"\x00"  # stands for the site's address, which may differ by request; JSON cannot hold it

_KEPT_CARDS, _KEPT_CHOICES = 20_000, 3


def included(request: Any, catalogue: Catalogue) -> tuple[str, ...]:
    """Those that `?include=` names. In a game with a field of that name, it stays a filter."""
    asked = request.query_params.getlist("include")
    if not asked or catalogue.fields.find("include"):
        return ()
    names = ",".join(asked).replace(" ", "").split(",")
    return tuple(name for name in EXTRAS if name in names)


def with_extras(catalogue: Catalogue, cards: Iterable[Card], extras: tuple[str, ...] = EXTRAS) -> list[bytes]:
    """Each card's JSON. Pass it through `for_request`."""
    if not extras:
        return [card.json for card in cards]
    choices = catalogue.memo.get("extras", lambda: Memo(_KEPT_CHOICES))
    endings: Memo = choices.get((today(), extras), lambda: Memo(_KEPT_CARDS))
    return [
        card.json[:-1] + (endings.held(card) or endings.get(card, partial(_ending, catalogue, card, extras)))
        for card in cards
    ]


def for_request(request: Any, content: bytes) -> bytes:
    return content.replace(ORIGIN, request.origin.encode())


def card_answer(request: Any, catalogue: Catalogue, card: Card) -> orjson.Fragment:
    return orjson.Fragment(for_request(request, with_extras(catalogue, [card])[0]))


def _ending(catalogue: Catalogue, card: Card, extras: tuple[str, ...]) -> bytes:
    parts = []
    if "legalities" in extras:
        statuses = {each: rulebook_for(catalogue, each).status(card) for each in catalogue.definition.formats}
        kinds = {format: status.kind for format, status in statuses.items()}
        parts.append(b'"legalities":' + orjson.dumps(kinds))
        if notes := {format: each.text for format, each in statuses.items() if each.text != "Legal"}:
            parts.append(b'"legality_notes":' + orjson.dumps(notes))
    if "url" in extras:
        language = f"?lang={catalogue.language}" if catalogue.language else ""
        parts.append(b'"url":' + _address(f"/games/{catalogue.definition.slug}/cards/{card.slug}/{language}"))
    if "images" in extras:
        first, *further = (_images(catalogue, card, face) for face in range(len(card.faces) + 1))
        parts.append(b'"images":' + first)
        if further:
            parts.append(b'"face_images":[%b]' % b",".join(further))
    return b",%b}" % b",".join(parts)


def _images(catalogue: Catalogue, card: Card, face: int) -> bytes:
    sizes = image_urls(catalogue, card, face).items()
    return b"{%b}" % b",".join(b'"%b":%b' % (size.encode(), _address(url)) for size, url in sizes)


def _address(url: str) -> bytes:
    return b'"' + ORIGIN * url.startswith("/") + orjson.dumps(url)[1:]
