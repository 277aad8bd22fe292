"""Importing cards: plan, then apply. Commands, the API, the admin and the pages all come here."""

from collections.abc import Sequence

from accounts.actors import OPERATOR, Actor
from authoring.games import draft_game
from authoring.imports import sql
from authoring.imports.applying import Import, with_progress
from authoring.imports.planned_lists import add_lists
from authoring.quotas import check_import
from authoring.redefinition import Redefinition, locating
from cards.editing import require_maintainer
from cards.models import Game
from deckwright import importer
from deckwright.core.problems import InputError, collecting, refuse
from deckwright.core.text import is_storable
from deckwright.definition import read_definition
from deckwright.definition_checks import check_definition
from deckwright.importer import (
    USUAL,
    Inferred,
    Options,
    as_defined,
    plan_bundle,
    read_uploads,
    usual_columns,
    without_collecting,
)
from deckwright.sheets.bundle import Upload
from deckwright.sheets.inference import ROLES
from deckwright.sheets.plan import Plan
from deckwright.sheets.stored import Stored

__all__ = [
    "ROLES",
    "Inferred",
    "Options",
    "Plan",
    "Upload",
    "apply_import",
    "create_from_sheets",
    "infer_game",
    "plan_import",
    "plan_new_game",
]
LONGEST_RELEASE_NAME = 200


def infer_game(uploads: Sequence[Upload], *, slug: str, name: str, options: Options = USUAL) -> Inferred:
    """A definition that keeps every column of these sheets."""
    return importer.infer_game(uploads, slug=slug, name=name, options=with_progress(options))


@without_collecting()
def plan_import(game: Game, uploads: Sequence[Upload], options: Options = USUAL) -> Plan:
    """What `apply_import` would do, and every problem that would stop it. Nothing is written."""
    source, options = game.read_source(), with_progress(options)
    plan = Plan(source.definition)
    with collecting(plan.problems):
        bundle, stored = read_uploads(uploads, source.definition, options), sql.read_stored(game)
        try:
            plan = plan_bundle(source, bundle, stored, options)
        except InputError:
            plan.columns = usual_columns(source, read_uploads(uploads, source.definition, options), options)
            raise
        if not plan.problems:
            with collecting(plan.problems):
                if plan.writes.definition:
                    with locating(changed := read_definition(plan.writes.definition)):
                        Redefinition(changed).check(game, options.progress)
                if bundle.lists:
                    add_lists(plan, game, stored, bundle.lists)
                check_import(game.viewer or OPERATOR, game, plan.writes)
    plan.revision = game.revision
    return plan


def apply_import(
    *,
    actor: Actor,
    game: Game,
    uploads: Sequence[Upload],
    options: Options = USUAL,
    based_on: int | None = None,
    release: str = "",
) -> Plan:
    """All or nothing. An import that changes nothing leaves the game's revision too.

    `based_on` is the revision of the plan that the actor saw; `release` names the release that this makes.
    """
    require_maintainer(actor, game)
    return Import(actor, game, uploads, options, based_on, _release_name(release)).apply()


@without_collecting()
def plan_new_game(
    text: str, uploads: Sequence[Upload], options: Options = USUAL, *, actor: Actor = OPERATOR
) -> Plan:
    """What `create_from_sheets` would do."""
    source, options = check_definition(text), with_progress(options)
    plan = Plan(source.definition)
    with collecting(plan.problems):
        bundle = read_uploads(uploads, source.definition, options)
        plan = plan_bundle(source, bundle, Stored(), as_defined(options))
        if not plan.problems:
            with collecting(plan.problems):
                if bundle.lists:
                    add_lists(plan, Game(source=source.text), Stored(), bundle.lists)
                check_import(actor, None, plan.writes)
    return plan


def create_from_sheets(
    *,
    actor: Actor,
    text: str,
    uploads: Sequence[Upload],
    options: Options = USUAL,
    public: bool = False,
    release: str = "",
) -> tuple[Game, Plan]:
    game = draft_game(actor=actor, text=text, public=public)
    return game, Import(actor, game, uploads, as_defined(options), release=_release_name(release)).apply()


def _release_name(given: str) -> str:
    if len(name := " ".join(given.split())) > LONGEST_RELEASE_NAME or not is_storable(name):
        message = f"A release's name is text of up to {LONGEST_RELEASE_NAME} characters."
        raise refuse("bad_value", message, field="release")
    return name
