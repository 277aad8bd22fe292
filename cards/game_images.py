"""Listing, saving and deleting a game's icons and card back."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.http import Http404

from accounts.actors import Actor
from cards.editing import editing, require_maintainer
from cards.face_images import game_image_url
from cards.models import Game, GameImage
from cards.quotas import Growth
from deckwright.catalogue import Catalogue
from deckwright.core.limits import LIMITS
from deckwright.core.problems import Problem, collecting, raise_any, refuse
from deckwright.core.text import fold
from deckwright.definition.schema import Definition
from deckwright.drafts.game_images import check_game_image_name, game_image_names, settle_game_image
from deckwright.sheets.bundle import Upload


@dataclass(frozen=True)
class ListedImage:
    name: str
    symbols: list[str]  # the tokens whose icon it is
    is_back: bool
    url: str | None  # None while it is missing


def listed_images(catalogue: Catalogue) -> list[ListedImage]:
    """Those that the definition names, uploaded or not, and then those that it no longer names."""
    definition = catalogue.definition
    stored = list(GameImage.objects.filter(game_id=catalogue.game_id).values_list("name", flat=True))
    return [
        ListedImage(
            name,
            [token for token, symbol in definition.symbols.items() if symbol.icon == name],
            name == definition.face.back,
            game_image_url(catalogue, name) if name in stored else None,
        )
        for name in dict.fromkeys([*game_image_names(definition), *sorted(stored)])
    ]


def settle_uploads(definition: Definition, uploads: Sequence[Upload], name: str = "") -> dict[str, bytes]:
    """What would be stored, by name. With no `name`, each file goes by its own."""
    if name and len(uploads) > 1:
        raise refuse("too_many_files", "Send one file with a name, or several with none.", field="file")
    LIMITS.enforce("game_images", len(uploads), "The upload has {} images", field="file")
    problems: list[Problem] = []
    images: dict[str, bytes] = {}
    for upload in uploads:
        with collecting(problems, file=upload.name):
            chosen = name or _name_for(definition, upload.name)
            check_game_image_name(definition, chosen)
            if chosen in images:
                raise refuse("repeated_image", f"Another of these files is also for “{chosen}”.")
            images[chosen] = settle_game_image(upload.content, is_back=chosen == definition.face.back)
    raise_any(problems)
    return images


def save_game_images(*, actor: Actor, game: Game, uploads: Sequence[Upload], name: str = "") -> list[str]:
    """Add or replace images, all or none, and give their names."""
    require_maintainer(actor, game)
    images = settle_uploads(game.definition, uploads, name)  # slow, so before the lock
    with editing(actor, game):
        Growth(icons=images).charge(actor, game)
        write_game_images(game, images)
    return list(images)


def write_game_images(game: Game, images: Mapping[str, bytes]) -> None:
    """Call inside `editing`, with images that are settled."""
    if images:
        check_room(game, list(images))
    for name, content in images.items():
        game.images.update_or_create(name=name, defaults={"content": content})


def check_room(game: Game, names: Sequence[str]) -> None:
    count = len({*names, *game.images.values_list("name", flat=True)})
    LIMITS.enforce("game_images", count, "The game would have {} icons and backs")


def delete_game_image(*, actor: Actor, game: Game, name: str) -> None:
    with editing(actor, game):
        if "\x00" in name or not game.images.filter(name=name).delete()[0]:
            raise Http404("There is no such image.")


def _name_for(definition: Definition, file_name: str) -> str:
    """The one name that a file's matches, whatever the case, folder and extension."""
    names = game_image_names(definition)
    alike = [name for name in names if _stem(name) == _stem(file_name)]
    return alike[0] if len(alike) == 1 else file_name


def _stem(name: str) -> str:
    return fold(posixpath.splitext(posixpath.basename(name))[0])
