"""All of an event's lists in one file."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

import orjson

from accounts.actors import Actor
from decks.exports import Export
from decks.offered import choices_in_words
from deckwright.catalogue.names import distinct_name
from deckwright.core.dates import time_text
from deckwright.core.problems import refuse
from deckwright.core.safe_csv import write_csv
from deckwright.core.text import listed, slugify
from deckwright.deck_files.text_writers import write_text
from deckwright.decklist.line_notes import values_note
from deckwright.rendering.pdf import finished, new_document, paint, paper_size
from deckwright.rendering.tournament_list import draw_decklist
from events.access import JudgedList, judged, shown_registrations
from events.models import Event
from jobs.running import report_progress
from validation.rulebook_cache import rulebook_for

_CSV = "text/csv; charset=utf-8"
_KINDS = {  # the label, the content type and the end of the file's name
    "pdf": ("Deck lists to print (PDF)", "application/pdf", ".pdf"),
    "players": ("Players and placings (CSV)", _CSV, " players.csv"),
    "csv": ("Every card of every list (CSV)", _CSV, " lists.csv"),
    "zip": ("A text file for each list (zip)", "application/zip", ".zip"),
    "json": ("JSON", "application/json", ".json"),
}
EXPORTS = {kind: label for kind, (label, _, _) in _KINDS.items()}
CONTENT_TYPES = sorted({content_type.partition(";")[0] for _, content_type, _ in _KINDS.values()})


def export_event(actor: Actor, event: Event, kind: str, paper: str = "a4") -> Export:
    """The lists that the actor may see."""
    if kind not in _KINDS:
        raise refuse(
            "unknown_export", f"An event can be exported as {listed(list(_KINDS), 'or')}.", field="as"
        )
    lists = judged(event, shown_registrations(actor, event))
    match kind:
        case "pdf":
            content = _printed(event, lists, paper)
        case "players":
            content = write_csv(_players(lists))
        case "csv":
            content = write_csv(_cards(lists))
        case "zip":
            content = _zipped(lists)
        case _:
            about = {
                "name": event.name,
                "game": event.game.slug,
                "format": event.format.slug,
                "date": event.date,
            }
            content = orjson.dumps({**about, "decks": list(map(registration_json, lists))})
    return Export(content, _KINDS[kind][1], event.name[:80].strip() + _KINDS[kind][2])


def registration_json(each: JudgedList) -> dict[str, Any]:
    registration = each.registration
    return {
        "id": registration.key,
        "player": registration.player.username,
        "player_name": registration.player_name,
        "placing": registration.placing,
        "registered_at": time_text(registration.registered_at),
        "name": each.cards.name,
        **each.verdict.as_json(),
    }


def _printed(event: Event, lists: Sequence[JudgedList], paper: str) -> bytes:
    if not lists:
        raise refuse("nothing_to_print", "There are no lists to print.")
    canvas = new_document(event.name, paper_size(paper))
    for done, each in enumerate(sorted(lists, key=lambda each: each.registration.player_name.casefold())):
        report_progress("Drawing lists", done, len(lists))
        registration, verdict = each.registration, each.verdict
        filled = {"Player": registration.player_name, "Player ID": registration.player.username}
        filled |= {"Event": event.name, "Date": event.date.isoformat()}
        remark = (
            ""
            if verdict.legal
            else f"{verdict.heading}: {' '.join(v.message for v in verdict.violations[:3])}"
        )
        for page in draw_decklist(each.catalogue, each.cards, paper, _choices(each), filled, remark):
            paint(canvas, page)
            canvas.showPage()
    return finished(canvas)


def _choices(each: JudgedList) -> list[tuple[str, str]]:
    return choices_in_words(rulebook_for(each.catalogue, each.cards.format), each.cards)


def _players(lists: Sequence[JudgedList]) -> Iterator[Sequence[object]]:
    yield "Placing", "Player", "Username", "Deck", "Choices", "Legal", "Problems", "Registered"
    for each in lists:
        registration, verdict = each.registration, each.verdict
        yield (
            *(registration.placing, registration.player_name, registration.player.username, each.cards.name),
            "; ".join(map(": ".join, _choices(each))),
            "yes" if verdict.legal else "no",
            " ".join(violation.message for violation in verdict.violations),
            time_text(registration.registered_at.replace(microsecond=0)),
        )


def _cards(lists: Sequence[JudgedList]) -> Iterator[Sequence[object]]:
    yield "Placing", "Player", "Deck", "Zone", "Quantity", "Name", "Line values", "Demo"
    for registration, catalogue, cards, _ in lists:
        for entry in cards.entries:
            yield (
                *(registration.placing, registration.player_name, cards.name),
                catalogue.definition.zone_label(entry.zone),
                entry.quantity,
                distinct_name(catalogue, entry.card),
                values_note(catalogue, entry.values),
                "yes" if entry.card.demo else None,
            )


def _zipped(lists: Sequence[JudgedList]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("players.csv", write_csv(_players(lists)))
        for number, each in enumerate(lists, 1):
            name = f"{number:03} {slugify(each.registration.player_name)[:60]}".strip()
            archive.writestr(f"{name}.txt", write_text(each.catalogue, each.cards))
    return content.getvalue()
