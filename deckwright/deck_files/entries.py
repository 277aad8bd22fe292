"""From lines whose cards are known to a deck's entries, with a remark on all that they leave in doubt."""

from collections import Counter

from deckwright.catalogue import Catalogue
from deckwright.catalogue.names import NameResolver, ambiguous
from deckwright.core.card import Card
from deckwright.core.limits import LIMITS
from deckwright.core.problems import InputError, refuse
from deckwright.core.text import listed
from deckwright.deck_files.choices import file_values
from deckwright.deck_files.parsed import FileLine, Interpretation
from deckwright.deck_files.printing_lookup import picked_printing, unmet_hint
from deckwright.deck_files.sections import Placer
from deckwright.decklist.deck import ANY_ZONE, Entry, PrintingCopies

_MOST_UNMET = 5


class EntryMaker:
    def __init__(self, catalogue: Catalogue, placer: Placer) -> None:
        self._catalogue = catalogue
        self._placer = placer
        self._entries: list[Entry] = []
        self._companions: list[Entry] = []
        self._unmet: dict[str, None] = {}
        self._names = NameResolver(catalogue)

    def add(self, line: FileLine, reading: Interpretation, cards: list[Card]) -> None:
        catalogue, placer, quantity = self._catalogue, self._placer, _quantity(reading)
        if len(cards) > 1:
            raise ambiguous(catalogue, reading.name, cards)
        card = cards[0]
        if (placed := placer.with_hinted_zone(line, card, reading.zones) if reading.zones else line) is None:
            return
        zone = placer.zone_for(placed, card) or ANY_ZONE
        printing = picked_printing(catalogue, card, reading)
        art = (PrintingCopies(printing.id, quantity),) if printing else ()
        values = file_values(catalogue, card, line.values) if reading.takes_values else ()
        entries = self._companions if placer.holds_companion(placed) else self._entries
        entries.append(Entry(card, zone, quantity, art, values))
        if reading.is_guess:
            placer.remark_on_card(
                line, card, "was taken to be the card, though the name is not exactly its own"
            )
        if unused := [f"“{each[:80]}”" for each in dict.fromkeys(reading.unused)]:
            placer.remark_on_card(line, card, f"was read without {listed(unused)}, which does not fit it")
        if not printing and (hint := unmet_hint(catalogue, card, reading)):
            self._unmet[f"{card.name} has no printing “{hint[:80]}”, so no art was picked for it."] = None

    def unknown(self, name: str) -> InputError:
        return self._names.unknown(name) if name else refuse("unknown_card", "The card has no name.")

    def finish(self) -> list[Entry]:
        """A companion counts once, whether or not the list has it in its zone again."""
        remarks = self._placer.remarks
        remarks += list(self._unmet)[:_MOST_UNMET]
        if len(self._unmet) > _MOST_UNMET:
            remarks.append(f"Printings that were not found either: {len(self._unmet) - _MOST_UNMET:,} more.")
        held: Counter[tuple[Card, str]] = Counter()
        for entry in self._entries if self._companions else ():
            held[entry.card, entry.zone] += entry.quantity
        return self._entries + [
            each for each in self._companions if not (each.zone and held[each.card, each.zone])
        ]


def _quantity(reading: Interpretation) -> int:
    quantity = 1 if reading.quantity is None else reading.quantity
    if quantity < 0:
        raise refuse("bad_quantity", f"{quantity} is not a number of copies.")
    LIMITS.enforce("line_copies", quantity, "The line has {} copies")
    return quantity
