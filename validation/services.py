"""Every change to card pools and restriction lists. None touches a deck, whose verdict is not stored."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import count
from typing import Any, NamedTuple, TypeVar

from django.db.models import QuerySet
from django.utils import timezone

from accounts.actors import Actor
from cards.catalogue_cache import whole_catalogue
from cards.editing import editing, require_maintainer
from cards.models import Game
from deckwright.catalogue import Catalogue
from deckwright.core.card import Card
from deckwright.core.problems import Conflict, InputError, Problem, raise_any
from deckwright.core.text import slugify
from deckwright.lists.documents import read_overrides, repeats
from deckwright.lists.shapes import LIST
from deckwright.lists.versions import blank, following
from deckwright.query import Fields
from deckwright.query.tree import leaves
from deckwright.rules.written_queries import card_query, in_definition, too_slow
from validation.documents import Document, check_document, completed, document_of, kind_of, with_documents
from validation.models import CardPool, Format, GroupMember, ListEntry, ListGroup, RestrictionList
from validation.rulebook_cache import stored_queries, today

_MOST_PROBLEMS = 10
Kind = TypeVar("Kind", CardPool, RestrictionList)


class CheckedDocument(NamedTuple):
    """A checked document, and the row that is to hold it: a stored one, or a new one."""

    row: Any
    document: Document


def stored_in(game: Game, model: type[Kind]) -> QuerySet[Kind]:
    """A game's pools or lists, with all that `document_of` reads."""
    return with_documents(model.objects.filter(game=game))


def in_force_on(format: Format, model: type[Kind], day: date) -> Kind | None:
    """A format's own pool or list that is the latest to have started."""
    return (
        stored_in(format.game, model).filter(format=format, starts_on__lte=day).order_by("-starts_on").first()
    )


def next_document(format: Format, model: Any, source: Any = None, day: date | None = None) -> Document:
    """Where a new pool or list starts: with the cards of `source`, or of the one in force on a day."""
    source = source or in_force_on(format, model, day or today())
    return following(document_of(source)) if source else blank(kind_of(model), format.slug)


def free_slug(format: Format, model: type[Kind], name: str) -> str:
    """A slug for a name that an earlier pool or list may have had too."""
    stem, taken = slugify(name)[:90] or "untitled", model.objects.filter(format=format)
    slugs = set(taken.values_list("slug", flat=True))
    return next(slug for n in count(1) if (slug := stem if n == 1 else f"{stem}-{n}") not in slugs)


def check_dated(game: Game, row: CardPool | RestrictionList, given: object) -> CheckedDocument:
    document = check_document(whole_catalogue(game), type(row), given)
    if isinstance(row, RestrictionList):
        stored = stored_in(game, RestrictionList).filter(pk=row.pk).first() if row.pk else None
        document = completed(LIST, document, document_of(stored) if stored else None)
    draft = CheckedDocument(row, document)
    raise_any(problem for _, problem in clashes(game, [draft]))
    return draft


def save_dated(*, actor: Actor, game: Game, row: Kind, given: object, revision: int | None = None) -> Kind:
    """Fill a new pool or list from a document, or replace all that a stored one says.

    `revision` is the one that the caller last saw, or None to save over any. A save that would change
    nothing writes nothing, whatever its revision, so it is safe to send twice.
    """
    require_maintainer(actor, game)
    draft = check_dated(game, row, given)
    stored = stored_in(game, type(row)).filter(pk=row.pk).first() if row.pk else None
    if stored and document_of(stored) == draft.document:
        return stored
    store(actor=actor, game=game, drafts=[draft], revision=revision)
    return stored_in(game, type(row)).get(pk=row.pk)


def delete_dated(*, actor: Actor, row: CardPool | RestrictionList, revision: int | None = None) -> None:
    with editing(actor, row.game):
        if revision is not None:
            _revision_now(row, revision)
        row.delete()


def _revision_now(row: CardPool | RestrictionList, seen: int | None) -> int:
    """Inside `editing`: a row's stored revision, provided that it is the one that the caller saw."""
    what = row._meta.verbose_name
    now = type(row).objects.filter(pk=row.pk).values_list("revision", flat=True).first()
    if now is None:
        raise Conflict(Problem("conflict", f"This {what} has just been deleted."))
    if seen not in (None, now):
        message = f"This {what} was saved elsewhere: it is at revision {now}, not {seen}."
        raise Conflict(Problem("stale_revision", message, "revision"))
    return now


def store(
    *,
    actor: Actor,
    game: Game,
    drafts: Sequence[CheckedDocument],
    revision: int | None = None,
    catalogue: Catalogue | None = None,
) -> None:
    """`catalogue` is the one that the drafts were checked against, if the game's own is not."""
    catalogue = whole_catalogue(game) if catalogue is None else catalogue
    with editing(actor, game):
        raise_any(problem for _, problem in clashes(game, drafts))
        formats = {format.slug: format for format in game.formats.all()}
        for row, _ in drafts:
            row.updated_at = timezone.now()
            if row.pk:
                row.revision = _revision_now(row, revision) + 1
                type(row).objects.filter(pk=row.pk).update(starts_on=None)  # so that two can swap days
        for row, document in drafts:
            row.game, row.format = game, formats[document["format"]]
            own = {field.name for field in row._meta.concrete_fields} - {"format"}
            vars(row).update({key: value for key, value in document.items() if key in own})
            row.save()
            if isinstance(row, CardPool):
                row.sets.set(game.sets.filter(code__in=document["sets"]))
                row.cards.set([_card_id(catalogue, slug) for slug in document["cards"]])
            else:
                row.entries.all().delete()
                ListEntry.objects.bulk_create(_entries(catalogue, row, document))
                row.groups.all().delete()
                _store_groups(catalogue, row, document.get("groups", ()))


def clashes(game: Game, drafts: Sequence[CheckedDocument]) -> Iterator[tuple[CheckedDocument, Problem]]:
    """Drafts that would share a slug or a starting day with another of their kind and format."""
    for model in {type(draft.row) for draft in drafts}:
        own = [draft for draft in drafts if isinstance(draft.row, model)]
        others = model.objects.filter(game=game).exclude(pk__in=[row.pk for row, _ in own if row.pk])
        taken = others.values_list("format__slug", "slug", "starts_on")
        for index, problem in repeats(kind_of(model), [each for _, each in own], taken):
            yield own[index], problem


def check_stored(game: Game) -> Iterator[Problem]:
    """What a changed definition would break in the game's stored pools and lists."""
    definition = game.definition
    fields = Fields(definition)
    rows: list[CardPool | RestrictionList] = [*stored_in(game, CardPool), *stored_in(game, RestrictionList)]
    for row in rows:
        document, name = document_of(row), f"The {row._meta.verbose_name} “{row}”"
        try:
            card_query(fields, document.get("query") or document.get("banned_query", ""))
        except InputError as error:
            yield Problem("query_in_use", f"{name} has a query that would break: {error}", "attributes")
        for key in {*document.get("values", ()), *document.get("card_values", ())} - {
            *definition.list_values
        }:
            yield Problem(
                "value_in_use", f"{name} gives “{key}”; keep it, or change the list.", "list_values"
            )


def refit_overrides(game: Game) -> list[Problem]:
    """Read the lists' overrides again under a changed definition. Any that do not fit are returned."""
    definition, problems = game.definition, list[Problem]()
    entries = ListEntry.objects.filter(restriction_list__game=game).exclude(overrides={})
    changed = []
    for entry in entries.select_related("restriction_list", "card"):
        row = entry.card
        try:
            card = Card(row.slug, row.name, row.type, row.text, row.attributes)
            overrides = read_overrides(definition, card, entry.overrides)
        except InputError as error:
            what = f"The restriction list “{entry.restriction_list}” rewrites {row.name}"
            problems.append(
                Problem("override_in_use", f"{what}, and that would break: {error}", "attributes")
            )
            continue
        if repr(overrides) != repr(dict(sorted(entry.overrides.items()))):
            entry.overrides = overrides
            changed.append(entry)
    ListEntry.objects.bulk_update(changed, ["overrides"], batch_size=200)
    return problems[:_MOST_PROBLEMS]


def _store_groups(catalogue: Catalogue, row: RestrictionList, groups: Sequence[Document]) -> None:
    stored = ListGroup.objects.bulk_create(
        ListGroup(
            restriction_list=row, name=each["name"], limit=each["limit"], conditional=bool(each["if_any"])
        )
        for each in groups
    )
    GroupMember.objects.bulk_create(
        GroupMember(group=group, card_id=_card_id(catalogue, slug), condition=key == "if_any")
        for group, document in zip(stored, groups, strict=True)
        for key in ("cards", "if_any")
        for slug in document[key]
    )


def _entries(catalogue: Catalogue, row: RestrictionList, document: Document) -> list[ListEntry]:
    limits = document["limited"] | dict.fromkeys(document["banned"], 0)
    restricted, points, by_key = set(document["restricted"]), document["points"], document["card_values"]
    overrides = document.get("overrides", {})
    return [
        ListEntry(
            restriction_list=row,
            card_id=_card_id(catalogue, slug),
            limit=limits.get(slug),
            restricted=slug in restricted,
            points=points.get(slug),
            values={key: cards[slug] for key, cards in by_key.items() if slug in cards},
            overrides=overrides.get(slug, {}),
        )
        for slug in sorted(restricted.union(limits, points, overrides, *by_key.values()))
    ]


def _card_id(catalogue: Catalogue, slug: str) -> int:
    return catalogue.cards[catalogue.rows[slug]].id


def uncheckable_rules(game: Game) -> list[Problem]:
    """For its maintainers: the rules, zones, pools and lists that are too slow for the game's cards."""
    written = [*in_definition(game.definition, Fields(game.definition)), *stored_queries(game)]
    if not any(getattr(leaf, "kind", "") == "matches" for each in written for leaf in leaves(each.query)):
        return []  # and so a large catalogue need not be loaded
    return list(too_slow(whole_catalogue(game), written))
