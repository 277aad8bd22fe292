"""Merging two cards into one, with all that points at them."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db import transaction

from accounts.actors import Actor
from cards import merged_cards as parts
from cards.editing import editing, require_maintainer, shut_out_deck_saves, touch
from cards.forms.locking import lock_game
from cards.history.recording import remember, remember_deletion
from cards.models import Card, Game
from cards.quotas import check_printing_count
from decks import merged_cards as in_decks
from decks.models import Deck, Entry
from decks.stored import with_lists
from deckwright.core.problems import Conflict, Problem, refuse
from deckwright.definition.values import show_value
from deckwright.drafts.renaming import NamingRules
from ownership import merged_cards as in_collections
from validation import merged_cards as in_lists
from validation.rulebook_cache import stored_queries

MOST_JUDGED = 1000  # the others get their verdict when they are next shown, as every deck does


@dataclass(frozen=True)
class DroppedValue:
    field: str
    merged: str
    kept: str


@dataclass(frozen=True)
class Merge:
    """What a merge did, or would do."""

    decks: int
    judged: int  # the newest of the decks that hold either card
    made_illegal: int
    made_legal: int
    printings: int
    rulings: int
    translations: int
    related: int
    lists: list[str]
    pools: list[str]
    dropped: list[DroppedValue]
    warnings: list[Problem]


def merge_cards(*, actor: Actor, merged: Card, kept: Card, dry_run: bool = False) -> Merge:
    """Delete `merged`, and give `kept` its place everywhere. `kept`'s own fields stay as they are.

    A dry run does it all and then undoes it, so a preview cannot differ from the real thing.
    """
    game = Game.objects.get(pk=kept.game_id)
    require_maintainer(actor, game)
    with transaction.atomic():
        lock_game(game.pk)
        shut_out_deck_saves(game)
        merged, kept = _checked(game, merged, kept)
        printings = [card.printings.count() for card in (merged, kept)]
        check_printing_count(kept.name, max(printings), sum(printings), field="into")
        holders = Entry.objects.filter(card__in=[merged, kept]).values("deck")
        judged = list(Deck.objects.filter(pk__in=holders).values_list("pk", flat=True)[:MOST_JUDGED])
        was_legal = _legal(judged)
        with editing(actor, game):
            dropped, warnings = list(_dropped(game, merged, kept)), list(_warnings(game, merged, kept))
            remember(game, [kept.pk])
            remember_deletion(game, [merged.pk], merged_into=kept)
            moved = {
                "decks": in_decks.follow_merge(game, merged, kept),
                "printings": parts.move_printings(merged, kept),
                "rulings": parts.move_rulings(merged, kept),
                "translations": parts.move_translations(merged, kept),
                "related": parts.move_related(game, merged, kept),
            }
            lists, pools = in_lists.follow_merge(merged, kept)
            in_collections.follow_merge(merged, kept)
            parts.move_slugs(game, merged, kept)
            merged.delete()
            touch(game, game.cards.filter(pk=kept.pk))
        is_legal = _legal(judged)
        transaction.set_rollback(dry_run)
    return Merge(
        judged=len(judged),
        made_illegal=len(was_legal - is_legal),
        made_legal=len(is_legal - was_legal),
        lists=lists,
        pools=pools,
        dropped=dropped,
        warnings=warnings,
        **moved,
    )


def _checked(game: Game, merged: Card, kept: Card) -> tuple[Card, Card]:
    """Both as they are stored now."""
    if merged.pk == kept.pk:
        raise refuse("same_card", f"“{kept.name}” cannot be merged into itself.", field="into")
    stored = game.cards.in_bulk([merged.pk, kept.pk])
    if len(stored) < 2:
        raise Conflict(Problem("card_gone", "One of these cards has just been deleted or merged.", "into"))
    if _is_hidden(kept) and not _is_hidden(merged):
        message = f"“{kept.name}” is still hidden, and “{merged.name}” is not. Merge them the other way."
        raise refuse("hidden_card", message, field="into")
    return stored[merged.pk], stored[kept.pk]


def _is_hidden(card: Card) -> bool:
    return Card.objects.hidden().filter(pk=card.pk).exists()


def _legal(ids: list[int]) -> set[int]:
    decks = Deck.objects.filter(pk__in=ids).prefetch_related("game", "format")
    return {deck.pk for deck, _, verdict in with_lists(decks) if verdict.legal}


def _dropped(game: Game, merged: Card, kept: Card) -> Iterator[DroppedValue]:
    definition = game.definition
    pairs = [(name.capitalize(), vars(merged)[name], vars(kept)[name]) for name in ("name", "type", "text")]
    pairs += [
        (definition.attribute_label(key), merged.attributes.get(key), kept.attributes.get(key))
        for key in definition.attributes
    ]
    for label, lost, stays in pairs:
        if lost != stays and (shown := show_value(lost)):
            yield DroppedValue(label, shown, show_value(stays))
    if merged.faces and merged.faces != kept.faces:
        yield DroppedValue("Faces", *(show_value([face["name"] for face in c.faces]) for c in (merged, kept)))


def _warnings(game: Game, merged: Card, kept: Card) -> Iterator[Problem]:
    rules = NamingRules(game.definition, stored_queries(game))
    yield from rules.warnings((merged.slug, merged.name), (kept.slug, kept.name))
    if kept.retired and not merged.retired:
        yield Problem("retired_card", f"“{kept.name}” is retired, so decks that gain it are legal nowhere.")
    if _is_hidden(merged) and not _is_hidden(kept):
        message = (
            f"“{merged.name}” is hidden. Its slug, rulings and translations will show, "
            "as will any printing that is not in a hidden set."
        )
        yield Problem("hidden_card", message)
