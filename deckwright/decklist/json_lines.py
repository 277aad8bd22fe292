"""A deck from the lines that the API takes."""

from typing import Any

import orjson

from deckwright.catalogue import Catalogue, names
from deckwright.core.card import Card
from deckwright.core.limits import LIMITS
from deckwright.core.problems import InputError, Problem, collecting, placed, raise_any, refuse
from deckwright.core.text import fold, listed
from deckwright.decklist.deck import ANY_ZONE, DeckList, Entry, PrintingCopies, build_deck, check_size
from deckwright.decklist.line_values import read_line_values
from deckwright.decklist.zones import default_zones, require_zone

_MOST_PROBLEMS = 50
_NOT_QUANTITY = ("qty", "count", "copies", "amount", "Quantity")  # taking these for 1 copy would go unnoticed


def read_card(catalogue: Catalogue, reference: object) -> Card:
    return names.resolve(catalogue, _read_reference(reference))


def _read_reference(reference: object) -> str:
    if not isinstance(reference, str) or not reference.strip():
        raise refuse("required", "Give the card's slug or name, as text.")
    return reference


def read_cards(catalogue: Catalogue, cards: object) -> DeckList:
    """A deck from the API's `[{card, quantity, zone}]`, with every bad line reported."""
    if not isinstance(cards, list):
        raise refuse("not_a_list", "This must be a list of {card, quantity, zone}.", field="cards")
    LIMITS.enforce("deck_lines", len(cards), "The deck has {} lines", field="cards")
    spelled, zones, most = names.by_spelling(catalogue), catalogue.definition.zones, LIMITS.line_copies
    keys, defaults, rows = list(zones), b"", catalogue.rows
    lines: list[Entry] = []
    problems: list[Problem] = []
    resolver = names.NameResolver(catalogue)
    for index, given in enumerate(cards):
        try:
            # Nearly every line is written just so, and this halves the cost of a validation request.
            card, zone = spelled[given["card"]], given.get("zone")
            quantity = given["quantity"] if len(given) > 1 else 1
            is_plain = type(quantity) is int and 0 < quantity <= most and "values" not in given
            if is_plain and (zone is None or zone in zones):
                art = _read_printings(card, quantity, given["printings"]) if "printings" in given else ()
                if zone is None:  # here, so that the entry need not be made again
                    defaults = defaults or default_zones(catalogue)
                    zone = keys[defaults[rows[card.slug]]]
                lines.append(Entry(card, zone, quantity, art))
                continue
        except (KeyError, TypeError, InputError):
            pass
        with collecting(problems):
            lines.append(_read_line(catalogue, resolver, given, f"cards.{index}"))
        if len(problems) >= _MOST_PROBLEMS:
            break
    raise_any(problems)
    return check_size(build_deck(catalogue, lines))


def _read_line(catalogue: Catalogue, resolver: names.NameResolver, given: object, field: str) -> Entry:
    if not isinstance(given, dict):
        raise refuse("not_an_object", "This must be {card, quantity, zone}.", field=field)
    problems: list[Problem] = []
    with collecting(problems, field=f"{field}.card"):
        card = resolver.resolve(_read_reference(given.get("card")))
    with collecting(problems, field=f"{field}.quantity"):
        quantity = _read_quantity(given)
    with collecting(problems, field=f"{field}.zone"):
        zone = (
            ANY_ZONE if given.get("zone") in (None, "") else require_zone(catalogue.definition, given["zone"])
        )
    raise_any(problems)
    with placed(field=f"{field}.values"):
        values = read_line_values(catalogue, card, given.get("values"))
    if given.get("printings") is None:
        return Entry(card, zone, quantity, _art_named_by(card, given["card"], quantity), values)
    with placed(field=f"{field}.printings"):
        return Entry(card, zone, quantity, _read_printings(card, quantity, given["printings"]), values)


def _art_named_by(card: Card, reference: str, copies: int) -> tuple[PrintingCopies, ...]:
    """An outside id that just one of a card's several printings has picks that printing."""
    printings, id = card.printings, fold(reference.strip())
    found = [each for each in printings if id in map(fold, each.outside_ids.values())]
    picks = len(found) == 1 < len(printings) and found[0].id and id != card.slug
    return (PrintingCopies(found[0].id, copies),) if picks else ()


def _read_printings(card: Card, copies: int, given: object) -> tuple[PrintingCopies, ...]:
    if not isinstance(given, list) or not all(isinstance(each, dict) for each in given):
        raise refuse("not_a_list", "This must be a list of {id, quantity}.")
    ids = card.printing_ids
    for each in given:
        if each.get("id") not in ids:
            known = f"its printings are {listed(ids)}" if ids else "it has none"
            raise refuse(
                "unknown_printing", f"“{str(each.get('id'))[:40]}” is not a printing of {card.name}; {known}."
            )
    picked = tuple(PrintingCopies(each["id"], _read_quantity(each)) for each in given)
    if (total := sum(each.quantity for each in picked)) > copies:
        raise refuse(
            "bad_quantity", f"The printings add up to {total:,} copies, but the line has {copies:,}."
        )
    return picked


def _read_quantity(line: dict[str, Any]) -> int:
    if "quantity" not in line:
        if other := next((key for key in _NOT_QUANTITY if key in line), None):
            raise refuse("bad_quantity", f"Give the number of copies as `quantity`, not `{other}`.")
        return 1
    quantity = line["quantity"]
    if type(quantity) not in (int, float) or not 1 <= quantity < 2**53 or quantity % 1:
        shown = orjson.dumps(quantity).decode()[:40]
        raise refuse(
            "bad_quantity", f"A quantity is a whole number from 1 to {LIMITS.line_copies:,}, not {shown}."
        )
    LIMITS.enforce("line_copies", int(quantity), "The line has {} copies")
    return int(quantity)
