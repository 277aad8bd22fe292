"""The bundled games, read without a database, for tests of the engines."""

import csv
from dataclasses import asdict, replace
from functools import cache
from itertools import combinations_with_replacement
from pathlib import Path

from deckwright.catalogue.catalogue import Catalogue
from deckwright.core.card import Card
from deckwright.core.problems import InputError
from deckwright.deck_files import read_deck_file
from deckwright.definition.source import read_definition
from deckwright.drafts.cards import draft_card, free_slug
from deckwright.engines.pieces import PlayCard
from deckwright.engines.registry import engine_named
from deckwright.engines.setup import freeze
from deckwright.engines.tabletop.freezing import freeze_table

FIXTURES = Path(__file__).parents[2] / "fixtures"


@cache
def catalogue_of(game):
    """The sheet's headings must be attribute keys."""
    definition = read_definition((FIXTURES / game / "game.yaml").read_text("utf-8")).definition
    cards = {}
    with (FIXTURES / game / "cards.csv").open(encoding="utf-8", newline="") as sheet:
        for row in csv.DictReader(sheet):
            attributes = {key: row[key] for key in definition.attributes if key in row}
            draft = draft_card(definition, {**row, "attributes": attributes})
            slug = draft.slug or free_slug(definition, draft, ())
            cards[slug] = Card(**asdict(replace(draft, slug=slug)))
    return Catalogue(definition, cards.values())


@cache
def starters(game):
    """By file stem: the deck's format, name and cards."""
    catalogue = catalogue_of(game)
    paths = sorted((FIXTURES / game / "decks").glob("*.txt"))
    files = {path.stem: read_deck_file(catalogue, path.read_bytes(), path.name) for path in paths}
    default = catalogue.definition.default_format
    return {stem: (file.format or default, file.name, file) for stem, file in files.items()}


def setup_of(game, *stems, **options):
    """The setup for some starter decks, one a seat, with any engine options changed."""
    decks = [starters(game)[stem] for stem in stems]
    setup = freeze(catalogue_of(game), decks[0][0], [cards for _, _, cards in decks])
    return replace(setup, options={**setup.options, **options})


def table_of(game, seats):
    format, _, deck = next(iter(starters(game).values()))
    return freeze_table(catalogue_of(game), format, [deck] * seats)


def pairings(game):
    """Every two starter decks that can meet, a deck and itself included, as file stems."""
    decks, shared = starters(game), engine_named(catalogue_of(game).definition.playtest.engine).shared_deck
    for one, other in combinations_with_replacement(decks, 2):
        if decks[one][0] == decks[other][0] and (one == other or not shared):
            try:
                setup_of(game, one, other)
            except InputError:
                continue
            yield one, other


def play_card(game, name, type=None, **attributes):
    """A bundled card with any attributes changed or, given a type, a made-up one."""
    catalogue = catalogue_of(game)
    if type is None:
        [card] = [card for card in catalogue.cards if card.name == name]
        card = Card(card.slug, name, card.type, card.text, {**card.attributes, **attributes}, demo=card.demo)
    else:
        card = Card(name.lower().replace(" ", "-"), name, type, "", attributes)
    return PlayCard(card, engine_named(catalogue.definition.playtest.engine).vocabulary)


PLAYABLE = sorted(
    path.parent.name
    for path in FIXTURES.glob("*/game.yaml")
    if read_definition(path.read_text("utf-8")).definition.playtest
)
