"""Card pools and restriction lists from JSON files, and back to them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import orjson

from accounts.actors import Actor
from cards.catalogue_cache import catalogue_of
from cards.editing import require_maintainer
from cards.models import Game
from deckwright.catalogue import Catalogue
from deckwright.core.problems import raise_any
from deckwright.lists.documents import repeats
from deckwright.lists.files import read_list_files
from deckwright.lists.shapes import LIST, POOL
from validation.documents import completed, document_of
from validation.models import CardPool, RestrictionList
from validation.services import CheckedDocument, store, stored_in

KINDS: dict[str, Any] = {POOL: CardPool, LIST: RestrictionList}
_FOLDERS = {POOL: "pools", LIST: "lists"}


@dataclass
class ListChanges:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    notes: list[str] = field(default_factory=list)
    drafts: list[CheckedDocument] = field(default_factory=list)  # those to store
    catalogue: Catalogue | None = None  # that they were checked against

    def save(self, actor: Actor, game: Game) -> None:
        if self.drafts:
            store(actor=actor, game=game, drafts=self.drafts, catalogue=self.catalogue)


def import_lists(*, actor: Actor, game: Game, files: Sequence[tuple[str, object]]) -> ListChanges:
    """Add or update pools and lists, matched by format and slug. Those that the files leave out are kept."""
    require_maintainer(actor, game)
    changes = plan_lists(game, catalogue_of(game), files)
    changes.save(actor, game)
    return changes


def plan_lists(game: Game, catalogue: Catalogue, files: Sequence[tuple[str, object]]) -> ListChanges:
    """Nothing is written. The catalogue may be one that an import is about to give, even to a new game."""
    changes = ListChanges(catalogue=catalogue)
    rows = {
        (kind, row.format.slug, row.slug): row
        for kind, model in KINDS.items()
        for row in (stored_in(game, model) if game.pk else ())
    }
    stored = {key: document_of(_renamed(row, catalogue)) for key, row in rows.items()}
    read = read_list_files(catalogue, files, stored, changes.notes)
    documents = {key: completed(key[0], document, stored.get(key)) for key, (_, document) in read.items()}
    new = {key: document for key, document in documents.items() if document != stored.get(key)}
    problems = []
    for kind in KINDS:
        own = [key for key in new if key[0] == kind]
        others = [
            (*key[1:], each["starts_on"]) for key, each in stored.items() if key[0] == kind and key not in new
        ]
        for index, problem in repeats(kind, [new[key] for key in own], others):
            problems.append(replace(problem, file=read[own[index]][0]))
    raise_any(problems)
    changes.changed, changes.unchanged = len(new.keys() & stored.keys()), len(documents) - len(new)
    changes.added = len(new) - changes.changed
    changes.drafts = [CheckedDocument(rows.get(key) or KINDS[key[0]](), each) for key, each in new.items()]
    return changes


def _renamed(row: CardPool | RestrictionList, catalogue: Catalogue) -> CardPool | RestrictionList:
    """With its prefetched cards under the slugs that the catalogue gives them."""
    if isinstance(row, CardPool):
        cards = list(row.cards.all())
    else:
        cards = [entry.card for entry in row.entries.all()]
        cards += [member.card for group in row.groups.all() for member in group.members.all()]
    for card in cards:
        if card.pk in catalogue.rows_by_id:
            card.slug = catalogue.cards[catalogue.rows_by_id[card.pk]].slug
    return row


def export_lists(game: Game) -> dict[str, bytes]:
    """Every pool and list as a file, by its path inside a game's folder."""
    files = {}
    for kind, model in KINDS.items():
        for row in stored_in(game, model):
            said = {
                key: value
                for key, value in document_of(row).items()
                if value or key == "starts_on" or type(value) is int
            }
            options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
            files[f"{_FOLDERS[kind]}/{row.format.slug}/{row.slug}.json"] = orjson.dumps(
                {"kind": kind, **said}, option=options
            )
    return files
