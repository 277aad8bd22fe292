"""Cards as one file, and a whole game as the folder that `load_game` reads."""

import shutil
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from django.contrib.auth.models import AnonymousUser
from django.core.files.storage import default_storage

from cards.catalogue_cache import whole_catalogue
from cards.face_images import back_image, png_url
from cards.history.export import RELEASE_NOTES, release_notes
from cards.models import Game, Printing, Ruling, TranslatedLabel
from decks.exports import Export, export_deck
from decks.services import starter_decks
from decks.stored import list_of
from deckwright.catalogue import Catalogue
from deckwright.catalogue.search import Results
from deckwright.core.card import Card
from deckwright.core.card import Printing as PrintingValue
from deckwright.core.card import Ruling as RulingValue
from deckwright.core.problems import refuse
from deckwright.core.safe_csv import write_csv
from deckwright.core.text import listed, nearest, slugify
from deckwright.drafts.game_images import game_image_names
from deckwright.game_folder import DECKS, DEFINITION
from deckwright.query.tree import EVERYTHING
from deckwright.sheets import writers
from deckwright.sheets.cockatrice_writer import cockatrice_database
from deckwright.sheets.icons import ICONS
from deckwright.sheets.native_tables import TRANSLATIONS
from deckwright.sheets.octgn_writer import octgn_game
from validation.list_files import export_lists

CARD_EXPORTS = {
    "csv": ("text/csv; charset=utf-8", writers.cards_csv),
    "xlsx": ("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", writers.cards_xlsx),
    "json": ("application/json", writers.cards_json),
}
_IMAGES = "images"
PROGRAM_EXPORTS = {"cockatrice": ("application/xml", "xml"), "octgn": ("application/zip", "zip")}
CONTENT_TYPES = {kind: each[0] for kind, each in (CARD_EXPORTS | PROGRAM_EXPORTS).items()}


def cards_to_export(results: Results, ordering: str = "") -> Results:
    """With no query, an export is of the whole game, so it has the retired cards too."""
    if results.retired_left_out and results.query == EVERYTHING:
        return Results(
            results.catalogue, EVERYTHING, ordering, with_retired=True, vocabulary=results.vocabulary
        )
    return results


def export_cards(
    catalogue: Catalogue, kind: str, cards: Iterable[Card] | None = None, *, base_url: str = ""
) -> Export:
    """Some cards, such as a search's, or else all. Cockatrice loads faces from `base_url`."""
    if kind not in CONTENT_TYPES:
        message = f"Cards can be exported as {listed(list(CONTENT_TYPES), 'or')}."
        raise refuse("unknown_export", message, field="as", suggestions=nearest(kind, CONTENT_TYPES, 1))
    chosen, slug = catalogue.cards if cards is None else cards, catalogue.definition.slug
    if kind in PROGRAM_EXPORTS:
        content = _for_program(catalogue, kind, list(chosen), base_url.rstrip("/"))
        return Export(content, CONTENT_TYPES[kind], f"{slug}-{kind}.{PROGRAM_EXPORTS[kind][1]}")
    content_type, write = CARD_EXPORTS[kind]
    content = write(catalogue.definition, chosen, list(catalogue.sets.values()))
    return Export(content, content_type, f"{slug}.{kind}")


def _for_program(catalogue: Catalogue, kind: str, cards: list[Card], site: str) -> bytes:
    if kind == "octgn":
        return octgn_game(catalogue, cards, back_image(catalogue))

    def picture(card: Card, printing: PrintingValue, face: int) -> str:
        if printing.image_url and not (face or printing.image):
            return printing.image_url
        return site and site + png_url(catalogue, card, printing if printing.id else None, face=face)

    is_public = Game.objects.visible_to(AnonymousUser()).filter(pk=catalogue.game_id).exists()
    return cockatrice_database(catalogue, cards, picture if is_public else None)


def export_game(game: Game, folder: Path) -> int:
    """Write a game into a new or empty folder, and give the number of files."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise refuse(
            "folder_in_use", "This already holds something. Name a new or empty folder.", file=str(folder)
        )
    written = 0
    try:
        for name, content in _game_files(game):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
            written += 1
    except OSError:
        for made in list(folder.glob("*")):  # so that the same folder can be named again
            shutil.rmtree(made) if made.is_dir() else made.unlink()
        raise
    return written


def _game_files(game: Game) -> Iterator[tuple[str, bytes]]:
    catalogue = whole_catalogue(game)
    if catalogue.sets:
        yield "sets.csv", write_csv(writers.set_rows(catalogue.sets.values()))
    if catalogue.cards:
        yield "cards.csv", write_csv(writers.card_rows(catalogue.definition, catalogue.cards, _IMAGES))
    yield from _attached_files(game, catalogue)
    yield from export_lists(game).items()
    if notes := release_notes(game):
        yield RELEASE_NOTES, notes.encode()
    taken = set()
    for deck in starter_decks(game):
        stem = slugify(deck.name)[:60] or "deck"
        taken.add(
            name := next(each for n in count(1) if (each := f"{stem}-{n}".removesuffix("-1")) not in taken)
        )
        yield f"{DECKS}/{name}.txt", export_deck(catalogue, list_of(deck), "text", base_url="").content
    for image in set(
        Printing.objects.filter(card__game=game).exclude(image="").values_list("image", flat=True)
    ):
        with default_storage.open(image) as stored:
            yield f"{_IMAGES}/{image.rpartition('/')[2]}", stored.read()
    # Last, so that an export that stops halfway cannot be loaded as if it were whole.
    yield DEFINITION, game.source.encode()


def _attached_files(game: Game, catalogue: Catalogue) -> Iterator[tuple[str, bytes]]:
    rulings = Ruling.objects.filter(card__game=game).order_by("card__slug", "pk")
    if rows := list(rulings.values_list("card__slug", "text", "date", "source")):
        yield "rulings.csv", write_csv(writers.ruling_rows((row[0], RulingValue(*row[1:])) for row in rows))
    for language in catalogue.supplements.languages():
        words = catalogue.supplements.translations(language)
        if found := [(card.slug, words[card.id]) for card in catalogue.cards if card.id in words]:
            yield (
                f"{TRANSLATIONS}/{language}.csv",
                write_csv(writers.translation_rows(catalogue.definition, found)),
            )
    for name in game_image_names(catalogue.definition):
        if content := catalogue.supplements.image(name):
            yield f"{ICONS}/{name}", content
    header = ("language", "field", "value", "label")
    if labels := list(TranslatedLabel.objects.filter(game=game).values_list(*header)):
        yield "labels.csv", write_csv([header, *labels])
