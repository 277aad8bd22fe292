"""Keeping each game's parsed definition in step with its text."""

from contextlib import suppress
from typing import Any

from django.db import connection

from cards.models import Game, ParsedDefinition
from cards.models.games import digest_of
from deckwright.core.problems import InputError
from deckwright.definition import Source


def keep_parsed(game: Game, source: Source) -> None:
    """Call in the transaction that stores the text."""
    game.parsed = ParsedDefinition.of(source)
    game.parsed.save()


def parse_stored_definitions(**signal: Any) -> None:
    """After each migration and restore: parse the definitions that an earlier release stored."""
    if ParsedDefinition._meta.db_table not in connection.introspection.table_names():
        return
    for pk, digest in list(Game.objects.values_list("pk", "parsed__digest")):
        for game in Game.objects.filter(pk=pk).only("source"):
            if digest != digest_of(game.source):
                with suppress(InputError):  # it is reported wherever the game is opened
                    keep_parsed(game, game.read_source())
