"""Making, redefining and deleting a game. The API, the admin, the pages and the commands all come here."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress

from django.db import transaction

from accounts.actors import Actor, Operator, require_user
from accounts.models import User
from authoring.attribute_values import cards_with_values, loss_in_words
from authoring.redefinition import Misfit, Redefinition, keep_formats, locating
from cards.bulk.deleting import delete_rows
from cards.bulk.edits import BulkEdit
from cards.bulk.staging import staging
from cards.editing import editing, replanning, require_maintainer, shut_out_deck_saves
from cards.image_files import discard_unused_images, images_of
from cards.models import Game
from cards.parsed_definitions import keep_parsed
from cards.quotas import GAMES
from community.members import set_people
from community.site import require_publisher
from deckwright.core.problems import Conflict, InputError, Problem
from deckwright.definition import Source
from deckwright.definition.source import load_document
from deckwright.definition_checks import check_definition
from jobs.running import report_progress

_UNREADABLE = ("bad_yaml", "limit_exceeded")


def create_game(*, actor: Actor, text: str, public: bool = False) -> Game:
    """Any account may make a game, and becomes its owner and first maintainer."""
    game = draft_game(actor=actor, text=text, public=public)
    with creating(actor, game):
        return game


def draft_game(*, actor: Actor, text: str, public: bool = False) -> Game:
    """A game that is checked and not yet stored."""
    owner = None if isinstance(actor, Operator) else require_user(actor)
    if public:
        require_publisher(actor)
    GAMES.check(actor, owner)
    report_progress("Reading the definition", 0, 0)
    source = check_definition(text)
    definition = source.definition
    with locating(source):
        _require_free(definition.slug)
    return Game(slug=definition.slug, name=definition.name, source=source.text, is_public=public, owner=owner)


@contextmanager
def creating(actor: Actor, game: Game) -> Iterator[None]:
    """Store a game from `draft_game`. The block is inside `editing`, and stands or falls with it."""
    source = game.read_source()
    with locating(source), transaction.atomic():
        _require_free(game.slug)
        GAMES.charge(actor, game.owner)
        game.save()
        keep_parsed(game, source)
        game.maintainers.set([game.owner] if game.owner else [])
        with editing(actor, game):
            keep_formats(game, source.definition)
            yield


def update_game(
    *,
    actor: Actor,
    game: Game,
    text: str | Callable[[], str] | None = None,
    public: bool | None = None,
    convert: bool = False,
    remove_attributes: Collection[str] = (),
) -> Game:
    """Change a game's definition or visibility. A definition that would lose stored data is refused.

    A `text` that is an edit of the game's own is given as a function, which is called again if the game
    changes meanwhile. `convert` and `remove_attributes` are a `Redefinition`'s.
    """
    require_maintainer(actor, game)

    def attempt() -> None:
        report_progress("Reading the definition", 0, 0)
        source = None if text is None else check_new_text(game, text() if callable(text) else text)
        if source and source.text != game.source:
            with redefining(game, Redefinition(source, convert, remove_attributes)) as write:
                write(actor, public)
        elif public not in (None, game.is_public):
            with editing(actor, game):
                _publish(actor, game, public)

    replanning(game, attempt)
    return game


@contextmanager
def redefining(game: Game, redefinition: Redefinition) -> Iterator[Callable[[Actor, bool | None], None]]:
    """Check and stage it. The function given writes it and the visibility, inside `replanning`."""

    def write(actor: Actor, public: bool | None) -> None:
        report_progress("Saving", 0, 0)
        with editing(actor, game, as_planned=True):
            _publish(actor, game, public)
            with redefinition.writing(game):
                edit.write()

    with locating(redefinition.source), staging() as tables:
        edit = BulkEdit(tables, game)
        redefinition.stage(game, edit, report_progress)
        tables.flush()
        yield write


def set_maintainers(*, actor: Actor, game: Game, maintainers: list[User]) -> None:
    """If that leaves out the owner, the game goes to whoever has maintained it for longest."""
    owner = next((user for user in maintainers if user.pk == game.owner_id), None)
    set_people(actor=actor, game=game, owner=owner, maintainers=maintainers, testers=list(game.testers.all()))


def delete_game(*, actor: Actor, game: Game) -> None:
    """Delete a game with its cards, unless that would take other people's decks too."""
    require_maintainer(actor, game)
    images = images_of(game)
    with editing(actor, game):
        shut_out_deck_saves(game)
        Game.objects.select_for_update().get(pk=game.pk)  # so that nothing new can point at it either
        if reason := reason_to_keep(actor, game):
            raise Conflict(Problem("game_in_use", reason))
        delete_rows(game.releases.all())  # first, or history would be unhooked from each card only to go too
        delete_rows(Game.objects.filter(pk=game.pk))
        game.pk = None
        discard_unused_images(images)


def reason_to_keep(actor: Actor, game: Game) -> str | None:
    others = game.decks.exclude(owner=None)
    if (others.exclude(owner=actor) if isinstance(actor, User) else others).exists():
        return f"Other players keep decks for {game.name}. Make the game private instead."
    return None


def check_new_text(game: Game, text: str) -> Source:
    """Where a dropped attribute may be what broke the definition, say too what its removal would cost."""
    try:
        return check_definition(text)
    except InputError as error:
        if error.problems[0].code in _UNREADABLE:
            raise
        losses = cards_with_values(game, _dropped_by(game, text))
        remarks = [
            Problem(
                "attribute_in_use",
                f"{loss_in_words(key, names)} First change whatever still reads it.",
                "attributes",
            )
            for key, names in losses.items()
        ]
        raise InputError(*error.problems, *remarks) from None


def _dropped_by(game: Game, text: str) -> list[str]:
    with suppress(InputError):
        if isinstance(kept := load_document(text).get("attributes"), dict):
            return [key for key in game.definition.attributes if key not in kept]
    return []


def _require_free(slug: str) -> None:
    if Game.objects.filter(slug=slug).exists():
        raise Misfit(Problem("duplicate_slug", f"The slug “{slug}” is taken.", "slug"))


def _publish(actor: Actor, game: Game, public: bool | None) -> None:
    if public is not None and public != game.is_public:
        if public:
            require_publisher(actor, game)
        game.is_public = public
        game.save(update_fields=["is_public"])
