"""Every change to a stored deck. Each save that changes it adds a revision."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils.crypto import salted_hmac

from accounts.actors import Actor, require_user
from accounts.models import User
from cards.catalogue_cache import catalogue_of, whole_catalogue
from cards.editing import can_edit, get_game, require_maintainer
from cards.models import Game
from decks.filing import store_tags
from decks.history import as_of_today
from decks.legality_cache import locked_rulebook
from decks.models import REGISTERED, Deck, Revision, Visibility
from decks.saving import require_visibility, save_version, tidy_name
from decks.stored import GAME_CLOSED, list_of
from deckwright.core.card import Card
from deckwright.core.problems import Conflict, Problem, raise_any, refuse
from deckwright.decklist import deck as decklist
from deckwright.decklist.deck import Choices, DeckList, build_deck, line_values
from deckwright.decklist.json_lines import read_cards
from deckwright.rules.schedule import require_format
from validation.models import Format


def get_deck(actor: Actor, key: str) -> Deck:
    """A deck, for any use that needs its game."""
    if (deck := get_deck_to_read(actor, key)).game_is_closed:
        raise PermissionDenied(GAME_CLOSED)
    return deck


def get_deck_to_read(actor: Actor, key: str) -> Deck:
    """Also the actor's own deck of a game that is closed to them. Show nothing of that game but its lines."""
    decks = Deck.objects.select_related("game", "format", "owner").filter(key=key).order_by()
    deck = next(iter(decks), None)
    if deck and not _is_plainly_open(actor, deck):
        deck = decks.visible_to(actor).first()
    if deck:
        deck.game.viewer = actor
        if catalogue_of(deck.game).is_veiled:  # only its owner gets here if it holds a hidden card
            deck.game.shown_cards = frozenset(deck.entries.values_list("card", flat=True))
        return deck
    raise Http404("There is no such deck.")


def _is_plainly_open(actor: Actor, deck: Deck) -> bool:
    """Most decks are, and the query that decides for the rest takes longer to build than a page to draw."""
    if not deck.game.is_public or deck.visibility == REGISTERED:
        return False
    if isinstance(actor, User) and deck.owner_id == actor.pk:
        return True
    return deck.visibility != Visibility.PRIVATE and not (
        deck.is_hidden or whole_catalogue(deck.game).has_hidden
    )


def shown_revisions(deck: Deck) -> QuerySet[Revision]:
    """The versions that whoever opened the deck may see."""
    viewer = deck.game.viewer
    if deck.first_shared_revision and not (viewer and can_change(viewer, deck)):
        return deck.revisions.filter(number__gte=deck.first_shared_revision)
    return deck.revisions.all()


def get_revision(deck: Deck, number: int) -> Revision:
    if 0 < number <= deck.revision and (found := shown_revisions(deck).filter(number=number).first()):
        return as_of_today(deck, [found])[0]
    raise Http404(f"This deck has no version {number}.")


def can_change(actor: Actor, deck: Deck) -> bool:
    """A deck is its owner's; a starter deck is its game's maintainers'."""
    if deck.owner_id is None:
        return can_edit(actor, deck.game)
    return deck.owner_id == getattr(actor, "pk", None)


def require_owner(actor: Actor, deck: Deck) -> None:
    if not can_change(actor, deck):
        raise PermissionDenied("Only its owner may change this deck; copy it to make it yours.")


def starter_decks(game: Game) -> QuerySet[Deck]:
    """Without those that hold a hidden card, unless whoever opened the game may see it."""
    decks = game.decks.without_spoilers(game.viewer or AnonymousUser())
    decks = decks.filter(owner=None, visibility=Visibility.PUBLIC, is_hidden=False)
    return decks.select_related("format").order_by("pk")


@transaction.atomic
def create_deck(
    *,
    actor: Actor,
    game: Game,
    name: str,
    cards: DeckList,
    format: str | None = None,
    visibility: str = Visibility.PRIVATE,
    notes: str = "",
    note: str = "",
    tags: Sequence[str] = (),
    locked: Collection[Card] = (),
    attempt: str = "",
) -> Deck:
    """A request that comes twice has one `attempt`, and gets the deck that it made the first time."""
    game = get_game(actor, game.slug)
    deck = Deck(
        owner=(owner := require_user(actor)),
        game=game,
        name=name,
        visibility=require_visibility(visibility),
        notes=notes,
        choices=dict(cards.choices),
        locked_cards=sorted(card.id for card in locked) or None,
    )
    chosen = _format(game, format)
    if attempt:
        locked_rulebook(chosen)  # so that the second waits for the first
        if made := deck_made_by(owner, game, attempt):
            return made
        deck.key = key_for("deck", owner, game, attempt)
    save_version(actor, deck, chosen, cards, note, attempt=attempt)
    if tags:
        store_tags(deck, tags)
    return deck


def deck_made_by(owner: User, game: Game, attempt: str) -> Deck | None:
    return game.decks.filter(key=key_for("deck", owner, game, attempt)).first()


def key_for(kind: str, owner: User, game: Game, attempt: str) -> str:
    """The address of what an attempt makes. Nobody can work it out from the attempt."""
    return salted_hmac(f"{kind} key", f"{owner.pk} {game.pk} {attempt}", algorithm="sha256").hexdigest()[:24]


@transaction.atomic
def update_deck(
    *,
    actor: Actor,
    deck: Deck,
    revision: int | None,
    name: str | None = None,
    cards: DeckList | None = None,
    format: str | None = None,
    visibility: str | None = None,
    notes: str | None = None,
    note: str = "",
    clear_art: Collection[decklist.Entry] = (),
    choices: Choices | None = None,
    clear_values: Collection[decklist.Entry] = (),
    tags: Sequence[str] | None = None,
    locked: Collection[Card] | None = None,
    share_history: bool | None = None,
    attempt: str = "",
) -> Deck:
    """Change what is given. `revision` is the one that the caller last saw, or None to save over any.

    A line that picks no art keeps what is stored for its card and zone, unless it is among `clear_art`.
    Its values are kept likewise. The stored choices stay unless `choices` is given, or `cards` has some.
    Tags, locks and `share_history` are no part of a version. With the last false, others see the deck's
    history only from this save on.
    """
    require_owner(actor, deck)
    if not Game.objects.visible_to(actor).filter(pk=deck.game_id).exists():
        raise PermissionDenied(GAME_CLOSED)
    chosen = _format(deck.game, format) if format else deck.format
    locked_rulebook(chosen)  # always before the deck's own lock, or two writers could wait on each other
    held = _lock(deck, revision)
    if visibility is not None and require_visibility(visibility) not in (held.visibility, Visibility.PRIVATE):
        refuse_hidden(held, "shared")
    for field, value in (("name", name), ("visibility", visibility), ("notes", notes)):
        if value is not None:
            setattr(held, field, value)
    if choices is not None:
        held.choices = dict(choices)
    elif cards and cards.choices:
        held.choices = dict(cards.choices)
    chosen = chosen if format else held.format
    save_version(actor, held, chosen, cards, note, clear_art, clear_values, attempt)
    stored = Deck.objects.filter(pk=deck.pk)
    if tags is not None:
        store_tags(held, tags)
    if locked is not None and (ids := sorted(card.id for card in locked) or None) != held.locked_cards:
        stored.update(locked_cards=ids)
    if share_history is not None:
        stored.update(first_shared_revision=0 if share_history else held.revision)
    deck.refresh_from_db()
    deck.game.viewer = actor
    return deck


@transaction.atomic
def delete_deck(*, actor: Actor, deck: Deck, revision: int | None = None) -> None:
    require_owner(actor, deck)
    _lock(deck, revision).delete()


@transaction.atomic
def delete_earlier_versions(*, actor: Actor, deck: Deck, revision: int | None = None) -> int:
    """Make room by keeping only the current version, and say how many went."""
    require_owner(actor, deck)
    return deck.revisions.filter(number__lt=_lock(deck, revision).revision).delete()[0]


def copy_deck(*, actor: Actor, deck: Deck, attempt: str = "") -> Deck:
    deck = get_deck(actor, deck.key)
    refuse_hidden(deck, "copied")
    return create_deck(
        actor=actor,
        game=deck.game,
        name=deck.name,
        cards=list_of(deck),
        format=deck.format.slug,
        notes=deck.notes,
        note=f"Copied from “{deck.name}”",
        attempt=attempt,
    )


def restore_deck(*, actor: Actor, deck: Deck, number: int, revision: int | None = None) -> Deck:
    """Save an earlier version as the newest."""
    require_owner(actor, deck)
    old, catalogue = get_revision(deck, number), catalogue_of(deck.game)
    if old.withholds_cards:
        raise refuse("hidden_card", f"Version {number} holds a card that is hidden for now.", field="cards")
    raise_any(
        Problem(
            "unknown_card",
            f"Version {number} holds “{line['name']}”, which has since been deleted.",
            f"cards.{index}.card",
        )
        for index, line in enumerate(old.cards)
        if line.get("deleted")
    )
    # Values go round the reader, which would refuse those that the game no longer offers.
    cards = read_cards(catalogue, [{**line, "values": None} for line in old.cards])
    values = {(line["card"], line["zone"]): line_values(line.get("values", {})) for line in old.cards}
    cards = build_deck(
        catalogue,
        [replace(each, values=values.get((each.card.slug, each.zone), ())) for each in cards.entries],
    )
    return update_deck(
        actor=actor,
        deck=deck,
        revision=revision,
        name=old.name,
        cards=cards,
        clear_art=cards.entries,
        clear_values=cards.entries,
        choices=old.choices,
        format=old.format if old.format in catalogue.definition.formats else None,
        notes=old.notes,
        note=f"Restored version {number}",
    )


@transaction.atomic
def save_starter_deck(
    *, actor: Actor, game: Game, name: str, cards: DeckList, format: str | None = None, notes: str = ""
) -> Deck:
    """Add one of a game's own public decks, or bring the one of that name up to date."""
    require_maintainer(actor, game)
    game.viewer = actor
    chosen = _format(game, format)
    deck = game.decks.filter(owner=None, name=tidy_name(name)).order_by("pk").first()
    if deck is None:
        deck = Deck(
            game=game, name=name, notes=notes, choices=dict(cards.choices), visibility=Visibility.PUBLIC
        )
        return save_version(actor, deck, chosen, cards, "")
    return update_deck(
        actor=actor,
        deck=deck,
        revision=None,
        cards=cards,
        format=chosen.slug,
        notes=notes,
        clear_art=cards.entries,
        clear_values=cards.entries,
        choices=cards.choices,
    )


def _lock(deck: Deck, revision: int | None) -> Deck:
    """The deck as it is now, provided that it is still at the revision that the caller saw."""
    locked = Deck.objects.select_for_update(no_key=True).filter(pk=deck.pk).first()
    if locked is None:
        raise Http404("There is no such deck.")
    if revision not in (None, locked.revision):
        message = f"This deck was saved elsewhere: it is at revision {locked.revision}, not {revision}."
        raise Conflict(Problem("stale_revision", message, "revision"))
    return locked


def refuse_hidden(deck: Deck, use: str) -> None:
    if deck.is_hidden:
        message = f"A moderator has hidden this deck. It cannot be {use} until they unhide it."
        raise Conflict(Problem("deck_hidden", message))


def _format(game: Game, slug: str | None) -> Format:
    return game.formats.get(slug=require_format(catalogue_of(game), slug))
