"""What a newcomer is told of a game, in the lobby and at the table."""

import re
from typing import Any

from deckwright.definition.schema import Definition
from deckwright.engines.base import Engine

# Release 1.0's bundled definitions, which sites still hold, speak of settings that no player can see.
_OF_AN_OPTION = re.compile(r",\s+unless the option \w+ is set(?: to \w+)?")


def teaching(definition: Definition, engine: type[Engine]) -> dict[str, Any]:
    """For `play/teaching.html`."""
    rules = definition.playtest.house_rules if definition.playtest and engine.has_rules else ()
    return {"how_to_play": engine.how_to_play, "house_rules": [_OF_AN_OPTION.sub("", rule) for rule in rules]}
