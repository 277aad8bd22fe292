"""Writing one version of a deck, for the services, which check who may."""

from collections.abc import Collection, Iterable, Iterator

from accounts.actors import OPERATOR, Actor
from decks.history import lines_to_store
from decks.legality_cache import locked_rulebook
from decks.models import NAME_LENGTH, Deck, Entry, Revision, Visibility
from decks.offered import as_offered
from decks.quotas import DECKS, VERSIONS
from decks.stored import StoredEntry, as_list, keeping, stored_entries, to_store
from deckwright.catalogue import Catalogue
from deckwright.core.limits import LIMITS
from deckwright.core.problems import Conflict, Problem, refuse
from deckwright.core.text import is_storable, listed
from deckwright.decklist import deck as decklist
from deckwright.decklist.deck import DeckList, check_size, values_json
from deckwright.decklist.zones import find_zone
from validation.models import Format

_DETAILS = ("name", "format_id", "notes", "choices", "visibility")


def save_version(
    actor: Actor,
    deck: Deck,
    format: Format,
    cards: DeckList | None,
    note: str,
    clear_art: Collection[decklist.Entry] = (),
    clear_values: Collection[decklist.Entry] = (),
    attempt: str = "",
) -> Deck:
    """A save that changes nothing writes nothing."""
    check_texts(deck)
    rulebook = locked_rulebook(format)
    catalogue = rulebook.catalogue
    stored = stored_entries([deck.pk])[deck.pk] if deck.pk else []
    rows = stored
    if cards is not None:
        rows = keeping("printings", to_store(check_size(cards)), stored, clear_art)
        rows = keeping("values", rows, stored, clear_values)
    known, definition = catalogue.rows_by_id, catalogue.definition
    if cards is not None and not all(
        card in known and find_zone(definition, zone) for card, zone, *_ in rows
    ):
        raise Conflict(Problem("game_changed", "A card or zone of this deck has just been removed.", "cards"))
    cards = as_list(catalogue, rows, deck.choices)  # a zone that has just been renamed is found by its alias
    rows = to_store(cards)
    deck.format = format
    changed = _changed_details(deck) if deck.pk and _are_same(catalogue, rows, stored) else None
    if changed == []:
        return deck
    deck.was_legal = rulebook.judge_stored(as_offered(rulebook, cards)).legal
    # Nobody has to make room before they may take a deck out of view.
    _charge(OPERATOR if changed == ["visibility"] and deck.visibility == Visibility.PRIVATE else actor, deck)
    deck.revision += 1
    deck.save()
    if set(rows) != set(stored):
        deck.entries.all().delete()
        Entry.objects.bulk_create(entries_of(deck, rows))
    version_of(deck, cards, note, attempt).save()
    return deck


def entries_of(deck: Deck, rows: Iterable[StoredEntry]) -> Iterator[Entry]:
    for card, zone, quantity, art, values in rows:
        yield Entry(
            deck=deck,
            card_id=card,
            zone=zone,
            quantity=quantity,
            printings=[each._asdict() for each in art] or None,
            values=values_json(values) or None,
        )


def version_of(deck: Deck, cards: DeckList, note: str, attempt: str = "") -> Revision:
    return Revision(
        deck=deck,
        number=deck.revision,
        name=deck.name,
        format=deck.format.slug,
        notes=deck.notes,
        cards=lines_to_store(cards),
        card_ids=[entry.card.id for entry in cards.entries],
        choices=deck.choices,
        note=note,
        attempt=attempt,
    )


def tidy_name(name: str) -> str:
    return " ".join(name.split())


def _are_same(catalogue: Catalogue, rows: list[StoredEntry], stored: list[StoredEntry]) -> bool:
    """As they read today, which is without the art of a printing that has since been deleted."""
    return set(rows) == set(to_store(as_list(catalogue, stored)))


def _changed_details(deck: Deck) -> list[str]:
    stored = Deck.objects.values(*_DETAILS).get(pk=deck.pk)
    return [name for name in _DETAILS if getattr(deck, name) != stored[name]]


def _charge(actor: Actor, deck: Deck) -> None:
    account = deck.owner or deck.game.owner
    DECKS.charge(actor, account, 0 if deck.pk else 1)
    VERSIONS.charge(actor, account)


def check_texts(deck: Deck) -> None:
    deck.name = tidy_name(deck.name)
    if not 0 < len(deck.name) <= NAME_LENGTH:
        raise refuse("bad_name", f"A deck needs a name of 1 to {NAME_LENGTH} characters.", field="name")
    LIMITS.enforce("deck_notes_length", len(deck.notes), "The notes have {} characters", field="notes")
    for field in ("name", "notes"):
        if not is_storable(getattr(deck, field)):
            raise refuse("null_byte", "This holds a NUL or another character that is not text.", field=field)


def require_visibility(visibility: object) -> str:
    if visibility not in Visibility.values:
        raise refuse("bad_visibility", f"This can be {listed(Visibility.values, 'or')}.", field="visibility")
    return str(visibility)
