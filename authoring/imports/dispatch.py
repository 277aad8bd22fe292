"""One import as a command, the API or the admin asks for it: into a game or as a new one, for real or not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import capwords

from accounts.actors import Actor
from authoring.imports import service
from authoring.imports.service import Inferred, Options, Plan, Upload
from cards.editing import get_game, require_maintainer
from cards.models import Game
from deckwright.core.problems import Problem, raise_any, refuse
from deckwright.core.text import nearest, slugify


@dataclass(frozen=True)
class ImportOutcome:
    plan: Plan
    game: Game | None  # None after a dry run for a new game
    inferred: Inferred | None = None


def slug_for(name: str) -> str:
    return "_".join(map(slugify, name.split("_")))


def run_import(
    *,
    actor: Actor,
    game: str,
    uploads: Sequence[Upload],
    options: Options,
    create: bool = False,
    dry_run: bool = False,
    public: bool = False,
    based_on: int | None = None,
    release: str = "",
) -> ImportOutcome:
    """`game` is a slug, or a new game's name. `create` infers the game, or the columns that it lacks."""
    slug = slug_for(game)
    if not create or Game.objects.visible_to(actor).filter(slug__in=(game, slug)).exists():
        found = Game.objects.visible_to(actor).filter(slug=game).first() or get_game(actor, slug or game)
        require_maintainer(actor, found)
        found.viewer, options = actor, replace(options, extend=create)
        if dry_run:
            return ImportOutcome(service.plan_import(found, uploads, options), found)
        plan = service.apply_import(
            actor=actor, game=found, uploads=uploads, options=options, based_on=based_on, release=release
        )
        return ImportOutcome(plan, found)
    if not slug[:1].isalnum() or len(slug) > 64:
        raise refuse(
            "bad_name", "A game's name must start with a Latin letter or digit, and have 64 at most."
        )
    name = capwords(game.replace("-", " ").replace("_", " ")) if game == slug else game
    inferred = service.infer_game(uploads, slug=slug, name=name, options=options)
    headings = [column.heading for column in inferred.columns]
    raise_any(
        Problem("unknown_column", f"There is no column “{each}”.", suggestions=nearest(each, headings, 1))
        for each in options.roles
        if each not in headings
    )
    if dry_run:
        plan = service.plan_new_game(inferred.text, uploads, options, actor=actor)
        return ImportOutcome(replace(plan, columns=inferred.columns), None, inferred)
    made, plan = service.create_from_sheets(
        actor=actor, text=inferred.text, uploads=uploads, options=options, public=public, release=release
    )
    return ImportOutcome(replace(plan, columns=inferred.columns), made, inferred)
