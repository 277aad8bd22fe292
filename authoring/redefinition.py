"""Giving a game another definition: checked and worked out first, and then written under the lock."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace

from django.db.models import ProtectedError, RestrictedError

from authoring.attribute_values import unconfirmed_losses
from authoring.card_conversion import Conversion, concerns_cards
from cards.bulk.edits import BulkEdit
from cards.editing import shut_out_deck_saves
from cards.history.snapshots import Snapshot, snapshots_of
from cards.models import Game
from cards.parsed_definitions import keep_parsed
from decks.zone_changes import follow_zones
from deckwright.core.problems import InputError, Problem
from deckwright.core.text import listed
from deckwright.definition import Definition, Source
from deckwright.sheets.bundle import Progress
from validation.models import Format
from validation.services import check_stored, refit_overrides


class Misfit(InputError):
    """Problems whose `field` is a path in the definition, and whose lines are not known yet."""


@contextmanager
def locating(source: Source, file: str | None = None) -> Iterator[None]:
    """Give a `Misfit` its lines. That parses the text, so it belongs outside the lock."""
    try:
        yield
    except Misfit as error:
        source.raise_located(replace(problem, file=file) for problem in error.problems)


@dataclass(frozen=True)
class Redefinition:
    """Use it inside `locating`.

    `convert` lets an attribute's new type change values for good, such as the text `007` to the number 7.
    `remove_attributes` confirms that these, if the definition drops them, may take their values along.
    """

    source: Source
    convert: bool = False
    remove_attributes: Collection[str] = ()

    def conversion(self, game: Game) -> Conversion | None:
        old, new = game.definition, self.source.definition
        return Conversion(old, new, convert=self.convert) if concerns_cards(old, new) else None

    def check(self, game: Game, progress: Progress) -> None:
        for _ in self.converted_cards(game, progress):
            pass

    def stage(self, game: Game, edit: BulkEdit, progress: Progress) -> None:
        for card in self.converted_cards(game, progress):
            edit.change(*card)

    def converted_cards(
        self, game: Game, progress: Progress
    ) -> Iterator[tuple[int, str, Snapshot, Snapshot]]:
        """Each card's id and new key, with its snapshots before and after; none, if no card can change.

        Whatever stands in the definition's way is raised before the first or after the last.
        """
        if self.source.definition.slug != game.slug:
            message = f"The slug stays “{game.slug}”, as addresses and clients rely on it."
            raise Misfit(Problem("slug_changed", message, "slug"))
        if conversion := self.conversion(game):
            unconfirmed = [key for key in conversion.dropped if key not in self.remove_attributes]
            _refuse_any(unconfirmed_losses(game, unconfirmed))
            ids = list(game.cards.values_list("pk", flat=True))
            for done, (pk, now) in enumerate(snapshots_of(ids), 1):
                key, target = conversion.snapshot(now)
                yield pk, key, now, target
                progress("Checking the game’s cards", done, len(ids))
            _refuse_any(conversion.problems)
        redefined = copy(game)
        redefined.source = self.source.text
        _refuse_any(check_stored(redefined))

    @contextmanager
    def writing(self, game: Game) -> Iterator[None]:
        """Inside `editing`, and around the write of the converted cards."""
        old, new = game.definition, self.source.definition
        if old.zones != new.zones or old.formats.keys() - new.formats.keys():
            shut_out_deck_saves(game)
            _refuse_any(follow_zones(game, old, new))
        game.source, game.name = self.source.text, new.name
        game.save(update_fields=["source", "name"])
        keep_parsed(game, self.source)
        game.translated_labels.filter(field__in=old.attributes.keys() - new.attributes.keys()).delete()
        keep_formats(game, new)
        yield
        _refuse_any(refit_overrides(game))


def keep_formats(game: Game, definition: Definition) -> None:
    """Inside `editing`: give each of the definition's formats its row, and delete any other."""
    Format.objects.bulk_create(
        [
            Format(game=game, slug=slug, name=definition.format_name(slug), position=position)
            for position, slug in enumerate(definition.formats)
        ],
        update_conflicts=True,
        unique_fields=["game", "slug"],
        update_fields=["name", "position"],
    )
    dropped = game.formats.exclude(slug__in=list(definition.formats))
    try:
        dropped.delete()
    except (ProtectedError, RestrictedError) as error:
        kinds = sorted({str(each._meta.verbose_name_plural) for each in error.args[1]})
        names = listed([f"“{each.slug}”" for each in dropped], "or")
        message = f"Keep the format {names}: {listed(kinds)} still use it."
        raise Misfit(Problem("format_in_use", message, "formats")) from None


def _refuse_any(problems: Iterable[Problem]) -> None:
    if found := list(problems):
        raise Misfit(*found)
