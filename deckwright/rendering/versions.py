"""A digest of all that a card's drawn faces depend on, so that their addresses change only with them."""

import hashlib

import orjson

from deckwright.catalogue import Catalogue
from deckwright.core.card import Card
from deckwright.drafts.game_images import game_image_names
from deckwright.rendering.palette import ranks_in_use

_DRAWN_FROM = {"slug", "name", "card_types", "card_size", "attributes", "markup", "symbols", "values", "face"}


def face_version(catalogue: Catalogue, card: Card, release: str) -> str:
    """`release` is Deckwright's own, since another may draw differently."""
    common, set_names = catalogue.memo.get("face version", lambda: _common(catalogue, release))
    digest = hashlib.blake2b(card.json, digest_size=10, key=common)
    for printed in card.json.split(b'{"set":')[1:]:
        digest.update(set_names.get(printed.partition(b',"number":')[0], b""))
    return digest.hexdigest()


def _common(catalogue: Catalogue, release: str) -> tuple[bytes, dict[bytes, bytes]]:
    """What every face depends on; and each set's name, by its code as JSON."""
    definition, supplements = catalogue.definition, catalogue.supplements
    facts = [
        release,
        definition.model_dump(mode="json", include=_DRAWN_FROM, exclude_unset=True),
        ranks_in_use(catalogue),
        sorted(supplements.labels(catalogue.language)) if catalogue.language else (),
    ]
    digest = hashlib.blake2b(orjson.dumps(facts))
    for name in game_image_names(definition):
        digest.update(b"" if name == definition.face.back else supplements.image(name) or b"-")
    return digest.digest(), {
        orjson.dumps(code): orjson.dumps(each.name) for code, each in catalogue.sets.items()
    }
