"""Keeping `Deck.was_legal` true, so that decks can be filtered by legality.

Changing a card, rule or list touches no deck. The next save or legality filter in that format works out
which decks the change can affect and marks them as due; only a filter then waits for them to be judged.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from cards.catalogue_cache import whole_catalogue
from cards.editing import hold_for_deck_save
from cards.models import Card, Game
from decks.models import Deck, Entry, Judgement
from decks.offered import as_offered
from decks.stored import as_list, stored_entries
from deckwright.decklist.deck import Choices
from deckwright.rules.rulebook import Rulebook
from jobs.running import report_progress
from validation.models import Format
from validation.rulebook_cache import rulebook_for, today

_BATCH = 250  # decks whose verdicts are written at once
_MARKED_CARDS = 500  # in one statement
_MOST_RESTARTS = 5  # for a game that keeps changing, whose other decks then stay due


def locked_rulebook(format: Format) -> Rulebook:
    """Today's rules, with the decks marked that they may judge anew. Locks until the transaction ends."""
    return _lock(format)[0]


def decks_due(games: Iterable[Game]) -> int:
    """The most decks that `catch_up` would judge. It writes nothing and loads no cards."""
    formats = Format.objects.filter(game__in=games)
    unmarked = Deck.objects.filter(format__in=formats.filter(~_is_marked()).values("pk"))
    marked = Deck.objects.filter(format__in=formats.filter(_is_marked()).values("pk"), was_legal=None)
    return unmarked.count() + marked.count()


def catch_up(games: Iterable[Game]) -> int:
    """Judge every deck of these games whose verdict may have changed, and say how many there were.

    Call it outside a transaction: it holds a lock only while it marks decks or writes a batch of verdicts.
    """
    decks = Deck.objects.filter(format=OuterRef("pk"))
    behind = Q(Exists(decks), ~_is_marked()) | Q(Exists(decks.filter(was_legal=None)))
    formats = list(Format.objects.filter(behind, game__in=games))
    judged, total = 0, decks_due(games) if formats else 0
    for format in formats:
        with suppress(Format.DoesNotExist, Game.DoesNotExist):  # its decks went with it
            for count in _judge_due(format):
                judged += count
                report_progress("Judging decks", judged, max(judged, total))
    return judged


def _is_marked() -> Exists:
    """Of a format: the decks that its game's changes may affect are marked as due."""
    return Exists(
        Judgement.objects.filter(format=OuterRef("pk"), game_revision=OuterRef("game__revision"), day=today())
    )


def _lock(format: Format) -> tuple[Rulebook, date]:
    hold_for_deck_save(format.game_id)
    if not Format.objects.filter(pk=format.pk).exists():
        raise Format.DoesNotExist(f"The format {format} has just been removed.")
    judgement, _ = Judgement.objects.select_for_update().defer("card_marks").get_or_create(format=format)
    game, day = Game.objects.get(pk=format.game_id), today()
    rulebook = rulebook_for(whole_catalogue(game), format.slug, day)
    if (judgement.game_revision, judgement.day) != (game.revision, day):
        marks = rulebook.card_marks()
        judged = format.decks.filter(was_legal__isnull=False)
        if judgement.fingerprint != rulebook.fingerprint:
            judged.update(was_legal=None)
        else:
            _mark_users_of_changed_cards(judged, judgement, rulebook, marks)
        judgement.game_revision, judgement.day = game.revision, day
        judgement.fingerprint, judgement.card_marks = rulebook.fingerprint, marks
        judgement.save()
    return rulebook, day


def _mark_users_of_changed_cards(
    decks: QuerySet[Deck], judgement: Judgement, rulebook: Rulebook, marks: dict[str, str]
) -> None:
    before = judgement.card_marks
    changed = [
        card.id
        for card in rulebook.catalogue.cards
        if card.revision > judgement.game_revision or before.get(card.slug) != marks.get(card.slug)
    ]
    for start in range(0, len(changed), _MARKED_CARDS):
        users = Entry.objects.filter(card__in=changed[start : start + _MARKED_CARDS])
        decks.filter(pk__in=users.values("deck")).update(was_legal=None)


def _judge_due(format: Format) -> Iterator[int]:
    """The size of each batch, once it is stored."""
    due = format.decks.filter(was_legal=None).order_by()
    for _ in range(1 + _MOST_RESTARTS):
        _load_rules(format)
        with transaction.atomic():
            rulebook, day = _lock(format)
        while batch := dict(due.values_list("pk", "choices")[:_BATCH]):
            try:
                legal = _verdicts(rulebook, batch)
            except Card.DoesNotExist:  # a deck was given a card that is newer than these rules
                break
            if not _store(format, legal, rulebook.catalogue.revision, day):
                break
            yield len(batch)
        else:
            return


def _load_rules(format: Format) -> None:
    """So that nobody waits behind the lock while a game's cards are read and its rules compiled."""
    catalogue = whole_catalogue(Game.objects.get(pk=format.game_id))
    if format.slug in catalogue.definition.formats:
        rulebook_for(catalogue, format.slug, today())


def _verdicts(rulebook: Rulebook, choices: dict[int, Choices]) -> dict[int, bool]:
    rows = stored_entries(list(choices))
    return {
        pk: rulebook.judge_stored(as_offered(rulebook, as_list(rulebook.catalogue, rows[pk], made))).legal
        for pk, made in choices.items()
    }


@transaction.atomic
def _store(format: Format, legal: dict[int, bool], revision: int, day: date) -> bool:
    """Write verdicts that were reached at a revision of the game and on a day, unless either has passed.

    Only those two make a deck due. So a deck that was saved meanwhile is not due, and keeps its own verdict.
    """
    hold_for_deck_save(format.game_id)
    marked = Judgement.objects.select_for_update().filter(format=format, game_revision=revision, day=day)
    if not (marked.values("pk") and Game.objects.filter(pk=format.game_id, revision=revision).exists()):
        return False
    still_due = format.decks.filter(was_legal=None)
    for verdict in (True, False):
        still_due.filter(pk__in=[pk for pk in legal if legal[pk] == verdict]).update(was_legal=verdict)
    return True
