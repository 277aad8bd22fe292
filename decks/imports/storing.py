"""Storing imported decks, a batch at a time so that no other write waits long.

Each deck is stored whole, and known again later. So an import that was cut off can just be run again.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from django.contrib.auth.hashers import make_password
from django.db import connection, transaction
from django.utils import timezone

from accounts.actors import OPERATOR
from accounts.models import Tally, User
from cards.catalogue_cache import whole_catalogue
from cards.models import Game
from decks.filing import store_tags
from decks.imports.reading import ReadDeck
from decks.legality_cache import locked_rulebook
from decks.models import Deck, Entry, ImportedDeck, Revision, Tag
from decks.offered import as_offered
from decks.saving import entries_of, save_version, version_of
from decks.stored import as_list
from deckwright.core.limits import LIMITS
from deckwright.core.problems import Conflict, Problem
from deckwright.sheets.bundle import Progress
from validation.models import Format
from validation.rulebook_cache import rulebook_for

_BATCH = 200
_NOTE = "Imported"


@dataclass
class DeckImport:
    """What an import would do."""

    game: Game
    new: list[ReadDeck] = field(default_factory=list)
    changed: list[tuple[ReadDeck, ImportedDeck]] = field(default_factory=list)
    unchanged: int = 0
    left_alone: int = 0  # changed in the files, and by their owners too; or deleted here
    accounts: dict[str, User] = field(default_factory=dict)  # by folded name; a new one is not saved yet
    new_accounts: list[User] = field(default_factory=list)
    illegal: int = 0  # of those added, once it is applied


def plan_decks(game: Game, decks: Sequence[ReadDeck]) -> DeckImport:
    plan = DeckImport(game)
    known = {each.identity: each for each in game.imported_decks.all()}
    saved = dict(
        Deck.objects.filter(pk__in=game.imported_decks.values("deck")).values_list("pk", "updated_at")
    )
    for deck in decks:
        if not (earlier := known.get(deck.identity)):
            plan.new.append(deck)
        elif earlier.deck_id and earlier.contents == deck.contents:
            plan.unchanged += 1
        elif saved.get(earlier.deck_id or 0) == earlier.saved_at:
            plan.changed.append((deck, earlier))
        else:
            plan.left_alone += 1
    for deck in plan.new:
        if (account := plan.accounts.get(name := deck.owner.casefold())) is None:
            account = User.objects.alike(deck.owner).order_by("pk").first()
            account = (
                User.objects.named(deck.owner)
                or account
                or User(username=deck.owner, password=make_password(None))
            )
            plan.accounts[name] = account
            plan.new_accounts += [] if account.pk else [account]
        if not account.pk:
            account.email = account.email or deck.email
            account.date_joined = min(account.date_joined, deck.created_at or account.date_joined)
    return plan


def apply_decks(plan: DeckImport, progress: Progress) -> None:
    """No quota holds the operator back."""
    formats, done = {each.slug: each for each in plan.game.formats.all()}, 0
    total = len(plan.new) + len(plan.changed)
    for slug, group in groupby(sorted(plan.new, key=lambda deck: deck.format), lambda deck: deck.format):
        decks = list(group)
        for start in range(0, len(decks), _BATCH):
            progress("Saving decks", done, total)
            _add(plan, formats[slug], batch := decks[start : start + _BATCH])
            done += len(batch)
    for count, (deck, earlier) in enumerate(plan.changed):
        progress("Saving decks", done + count, total)
        _update(plan.game, formats[deck.format], deck, earlier)
    progress("Saving decks", total, total)


def _add(plan: DeckImport, format: Format, batch: Sequence[ReadDeck]) -> None:
    game, now = Game.objects.get(pk=plan.game.pk), timezone.now()
    rulebook = rulebook_for(catalogue := whole_catalogue(game), format.slug)
    lists = [as_list(catalogue, each.lines, each.choices) for each in batch]
    decks = [
        Deck(
            game=game,
            format=format,
            owner=plan.accounts[each.owner.casefold()],
            revision=1,
            was_legal=rulebook.judge_stored(as_offered(rulebook, cards)).legal,
            **{name: getattr(each, name) for name in ("name", "notes", "visibility", "choices")},
        )
        for each, cards in zip(batch, lists, strict=True)
    ]
    versions = [version_of(deck, cards, _NOTE) for deck, cards in zip(decks, lists, strict=True)]
    entries = [
        entry for deck, each in zip(decks, batch, strict=True) for entry in entries_of(deck, each.lines)
    ]
    owners = list({id(deck.owner): deck.owner for deck in decks if deck.owner}.values())
    with transaction.atomic():
        if locked_rulebook(format).catalogue.revision != game.revision:
            raise Conflict(
                Problem("game_changed", f"{game.name} has just been changed. Run this again to go on.")
            )
        User.objects.bulk_create(owner for owner in owners if not owner.pk)
        Tally.objects.filter(account__in=owners).delete()  # so that their quotas are counted afresh
        Deck.objects.bulk_create(decks)
        Entry.objects.bulk_create(entries, 2_000)
        Revision.objects.bulk_create(versions)
        pairs = list(zip(decks, batch, strict=True))
        Tag.objects.bulk_create(Tag(deck=deck, name=tag) for deck, each in pairs for tag in each.tags)
        _date([(deck.pk, each.created_at or now, each.updated_at or now) for deck, each in pairs])
        ImportedDeck.objects.bulk_create(
            ImportedDeck(
                game=game,
                identity=each.identity,
                contents=each.contents,
                deck=deck,
                saved_at=each.updated_at or now,
            )
            for deck, each in pairs
        )
    plan.illegal += sum(not deck.was_legal for deck in decks)


def _date(decks: Sequence[tuple]) -> None:
    """With plain SQL, since Django stamps these columns with today's date."""
    adapt = connection.ops.adapt_datetimefield_value
    rows = [(adapt(made), adapt(saved), pk) for pk, made, saved in decks]
    with connection.cursor() as cursor:
        cursor.executemany("UPDATE decks_deck SET created_at = %s, updated_at = %s WHERE id = %s", rows)
        cursor.executemany(
            "UPDATE decks_revision SET created_at = %s WHERE deck_id = %s", [row[1:] for row in rows]
        )


@transaction.atomic
def _update(game: Game, format: Format, read: ReadDeck, earlier: ImportedDeck) -> None:
    rulebook = locked_rulebook(format)
    untouched = game.decks.select_for_update(no_key=True).filter(
        pk=earlier.deck_id or 0, updated_at=earlier.saved_at
    )
    if deck := untouched.first():
        deck.name, deck.notes, deck.visibility, deck.choices = (
            read.name,
            read.notes,
            read.visibility,
            dict(read.choices),
        )
        cards = as_list(rulebook.catalogue, read.lines, read.choices)
        save_version(OPERATOR, deck, format, cards, f"{_NOTE} again", cards.entries, cards.entries)
        store_tags(
            deck,
            list(dict.fromkeys([*deck.tags.values_list("name", flat=True), *read.tags]))[: LIMITS.deck_tags],
        )
        earlier.contents, earlier.saved_at = read.contents, read.updated_at or deck.updated_at
        game.decks.filter(pk=deck.pk).update(updated_at=earlier.saved_at)
        earlier.save()
