"""Loading a game's folder into the site."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from django.conf import settings

from accounts.actors import OPERATOR, Actor
from authoring.games import draft_game
from authoring.imports.applying import Import
from authoring.imports.service import Options, Plan
from authoring.redefinition import Redefinition
from cards.catalogue_cache import catalogue_of
from cards.editing import require_maintainer
from cards.models import Game
from decks.services import save_starter_deck
from deckwright.core.files import read_file
from deckwright.core.problems import Problem, collecting, placed, raise_any
from deckwright.deck_files import read_deck_file
from deckwright.game_folder import DEFINITION, bundled_folders, card_files_in, deck_files_in, definition_in
from deckwright.importer import USUAL


def load_missing_bundled_games() -> None:
    """Add the bundled games that have cards. One that is already here is never touched."""
    present = set(Game.objects.values_list("slug", flat=True))
    for folder in bundled_folders(settings.FIXTURES_DIR):
        if folder.name not in present and (folder / "cards.csv").exists():
            load_game(actor=OPERATOR, folder=folder)


def load_game(*, actor: Actor, folder: Path, public: bool = True) -> Game:
    return load_folder(actor=actor, folder=folder, public=public)[0]


def load_folder(
    *,
    actor: Actor,
    folder: Path,
    public: bool = True,
    options: Options = USUAL,
    convert: bool = False,
    remove_attributes: Collection[str] = (),
) -> tuple[Game, Plan]:
    """Add a game or bring it up to date, all or nothing. `public` is for a new game only."""
    source, file, decks = definition_in(folder), str(folder / DEFINITION), deck_files_in(folder)
    if game := Game.objects.filter(slug=source.definition.slug).first():
        require_maintainer(actor, game)
    else:
        with placed(file=file):
            game = draft_game(actor=actor, text=source.text, public=public)
    loading = Import(
        actor,
        game,
        card_files_in(folder) or None,
        options,
        redefinition=Redefinition(source, convert, remove_attributes),
        definition_file=file,
        then=partial(_load_decks, actor, decks) if decks else None,
    )
    return game, loading.apply()


def _load_decks(actor: Actor, paths: list[Path], game: Game) -> None:
    problems: list[Problem] = []
    for path in paths:
        with collecting(problems, file=str(path)):
            deck = read_deck_file(catalogue_of(game), read_file(path), path.name)
            name = deck.name or path.stem
            save_starter_deck(
                actor=actor, game=game, name=name, cards=deck, format=deck.format, notes=deck.notes
            )
    raise_any(problems)
