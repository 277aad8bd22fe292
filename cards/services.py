"""Every change to one card, printing or set. The API, the admin and the pages all come here."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from datetime import date, datetime
from types import EllipsisType
from typing import Any

from django.db.models import ProtectedError, QuerySet, RestrictedError

from accounts.actors import Actor
from cards.editing import editing, touch
from cards.history.recording import remember, remember_deletion
from cards.images import stored_bytes
from cards.models import Card, CardSet, FormerSlug, Game, Printing
from cards.printing_writer import replace_printings, write_printing
from cards.quotas import Growth, check_printing_count
from cards.states import read_state
from deckwright.core.card import Face
from deckwright.core.limits import LIMITS
from deckwright.core.problems import Conflict, InputError, Problem, placed, raise_any, refuse
from deckwright.core.text import fold, fold_label, listed, nearest
from deckwright.drafts.cards import (
    CardDraft,
    card_key,
    draft_card,
    read_text,
)
from deckwright.drafts.identity import Owner, clash, former_slugs, new_slug
from deckwright.drafts.renaming import NamingRules
from validation.rulebook_cache import stored_queries

CARD_FIELDS = ("slug", "name", "type", "text", "attributes", "demo", "faces")
_BATCH = 500


def check_card(game: Game, given: Mapping[str, Any], card: Card | None = None) -> CardDraft:
    """The card that these fields would give, laid over `card`. A null attribute clears it."""
    stored = {name: getattr(card, name) for name in CARD_FIELDS} if card else {}
    attributes = {**stored.get("attributes", {}), **(given.get("attributes") or {})}
    slug = given.get("slug") or stored.get("slug")
    draft = draft_card(game.definition, {**stored, **given, "attributes": attributes, "slug": slug})
    others = game.cards.exclude(pk=card.pk) if card else game.cards.all()
    key_owner = _owner(others.filter(key=card_key(game.definition, draft)))
    if found := clash(game.definition, [draft.slug], key_owner, lambda slug: _owner(others.known_as(slug))):
        raise InputError(found)
    return draft


def save_card(*, actor: Actor, game: Game, given: Mapping[str, Any], card: Card | None = None) -> Card:
    """Add a card, or change the given fields of one. `printings`, when given, replaces them all.

    `retired` and `reveal_at` (a time, its text, or None) keep their stored values when left out.
    The card's `warnings` then name the rules that its new name or slug has changed for.
    """
    with editing(actor, game):
        if stored := card if card and card.pk else None:
            stored.refresh_from_db()
            remember(game, [stored.pk])
        draft, state = check_card(game, given, stored), read_state(given)
        related = None if given.get("related") is None else related_ids(game, given["related"], stored)
        _charge_card(actor, game, stored, draft.name, given.get("printings"))
        card = card or Card(game=game)
        if stored and "faces" in given:
            _follow_faces(stored, draft.faces)
        before = (card.slug, card.name)
        if not draft.slug:
            slug = new_slug(game.definition, draft, _Slugs(game), has_namesake=_has_namesake(game, draft))
            draft = replace(draft, slug=slug)
        vars(card).update(asdict(draft), key=card_key(game.definition, draft), revision=game.revision)
        vars(card).update(state)
        card.save()
        if stored:
            rules = NamingRules(game.definition, stored_queries(game))
            card.warnings = rules.warnings(before, (card.slug, card.name))
        if stored and before[0] != card.slug:
            held = [before[0], *card.former_slugs.values_list("slug", flat=True)]
            keep_former_slugs(game, {card.pk: former_slugs(held, card.slug)})
            touch(game, card.related_from.all())
        if related is not None:
            card.related.set(related)
        if given.get("printings") is not None:
            replace_printings(game, card, given["printings"])
        return card


def _charge_card(
    actor: Actor, game: Game, stored: Card | None, name: str, printings: Sequence[object] | None
) -> None:
    before = stored.printings.count() if stored and printings else 0
    check_printing_count(name, before, len(printings or ()), field="printings")
    Growth(cards=0 if stored else 1, printings=len(printings or ()) - before).charge(actor, game)


def related_ids(game: Game, references: Sequence[str], card: Card | None) -> list[int]:
    """The cards that some slugs or names mean. It reads no catalogue, as the game may be in mid-change."""
    LIMITS.enforce("lookup_size", len(references), "{} cards were named", field="related")
    ids: list[int] = []
    problems: list[Problem] = []
    for index, reference in enumerate(references):
        found = list(game.cards.known_as(reference.strip().lower())) or list(
            game.cards.filter(name__iexact=reference.strip())
        )
        if len(found) > 1:
            slugs = listed([each.slug for each in found], "or")
            problems.append(
                Problem(
                    "ambiguous_card", f"“{reference}” could be {slugs}; use the slug.", f"related.{index}"
                )
            )
        elif not found:
            near = nearest(reference, game.cards.values_list("name", flat=True)) if len(problems) < 10 else ()
            problems.append(
                Problem(
                    "unknown_card", f"No card is called “{reference}”.", f"related.{index}", suggestions=near
                )
            )
        elif found[0] != card:
            ids.append(found[0].pk)
    raise_any(problems)
    return ids


def _follow_faces(card: Card, faces: Sequence[Face]) -> None:
    """A translation's faces are in the card's order, so they move when one is taken out or put first."""
    old, new = [face["name"] for face in card.faces], [face.name for face in faces]
    if len(old) == len(new) and sorted(old) != sorted(new):
        return  # one was renamed
    if old != new:
        for translation in card.translations.exclude(faces=[]):
            by_name = dict(zip(old, translation.faces, strict=False))
            translation.faces = [by_name.get(name, asdict(Face(""))) for name in new]
            translation.save()


def keep_former_slugs(game: Game, slugs: Mapping[int, Sequence[str]]) -> None:
    """Make these, by card id, the cards' former slugs. Call inside `editing`."""
    ids = list(slugs)
    for start in range(0, len(ids), _BATCH):
        game.former_slugs.filter(card__in=ids[start : start + _BATCH]).delete()
    rows = (FormerSlug(game=game, card_id=card, slug=slug) for card in ids for slug in slugs[card])
    FormerSlug.objects.bulk_create(rows, batch_size=_BATCH)


def delete_cards(*, actor: Actor, game: Game, cards: QuerySet[Card]) -> None:
    with editing(actor, game):
        remember_deletion(game, list(cards.filter(game=game).values_list("pk", flat=True)))
        touch(game, game.cards.filter(related__in=cards.values("pk")))
        try:
            cards.filter(game=game).delete()
        except (ProtectedError, RestrictedError) as error:
            names = sorted({entry.card.name for entry in list(error.args[1])[:200]})
            message = f"A deck uses {listed(names)}, so nothing was deleted."
            raise Conflict(Problem("card_in_use", message)) from None


def save_printing(
    *,
    actor: Actor,
    card: Card,
    given: Mapping[str, Any],
    printing: Printing | None = None,
    image: str | None = None,
) -> Printing:
    """Add or replace a printing. `image` is a name from `store_image`; empty clears it, None keeps it."""
    game = card.game
    with editing(actor, game):
        remember(game, [card.pk])
        printing = printing or Printing(card=card)
        if not printing.pk:
            check_printing_count(card.name, count := card.printings.count(), count + 1)
        Growth(
            printings=0 if printing.pk else 1,
            images={image: stored_bytes([image])} if image else {},
            repictured=[printing.pk] if printing.pk else [],
        ).charge(actor, game)
        if image is not None:
            printing.image = image
        write_printing(game, printing, given)
        touch(game, game.cards.filter(pk=card.pk))
        return printing


def delete_printing(*, actor: Actor, printing: Printing) -> None:
    game = printing.card.game
    with editing(actor, game):
        remember(game, [printing.card_id])
        touch(game, game.cards.filter(pk=printing.card_id))
        printing.delete()


def check_set_code(game: Game, code: str, card_set: CardSet | None = None) -> str:
    with placed(field="code"):
        if not (code := read_text("set", code)):
            raise refuse("missing_code", "A set needs a code.")
        others = game.sets.exclude(pk=card_set.pk) if card_set and card_set.pk else game.sets.all()
        if fold_label(code) in map(fold_label, others.values_list("code", flat=True)):
            raise refuse("duplicate_set", f"This game already has a set “{code}”.")
    return code


def save_set(
    *,
    actor: Actor,
    game: Game,
    code: str,
    name: str,
    released_on: date | None,
    card_set: CardSet | None = None,
    reveal_at: datetime | EllipsisType | None = ...,
) -> CardSet:
    """Add or change a set. Left out, `reveal_at` keeps its stored value."""
    with editing(actor, game):
        code = check_set_code(game, code, card_set)
        card_set = card_set or CardSet(game=game)
        if reveal_at is not ...:
            card_set.reveal_at = reveal_at
        elif card_set.pk:
            card_set.refresh_from_db(fields=["reveal_at"])
        card_set.code, card_set.name, card_set.released_on = code, name or code, released_on
        card_set.save()
        touch(game, game.cards.filter(printings__set=card_set))
        return card_set


def delete_set(*, actor: Actor, card_set: CardSet) -> None:
    with editing(actor, card_set.game):
        if count := card_set.printings.count():
            raise Conflict(Problem("set_in_use", f"{card_set.name} still holds {count} printings."))
        card_set.delete()


def _owner(cards: QuerySet[Card]) -> Owner | None:
    return cards.values_list("name", "slug").first()


def _has_namesake(game: Game, draft: CardDraft) -> bool:
    names = game.cards.values_list("name", flat=True) if len(game.definition.card_key) > 1 else ()
    return fold(draft.name) in map(fold, names)


class _Slugs:
    def __init__(self, game: Game) -> None:
        self._game = game

    def __contains__(self, slug: object) -> bool:
        return self._game.cards.known_as(str(slug)).exists()
