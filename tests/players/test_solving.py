"""What to buy, and repair within a collection, against brute force."""

import itertools
import random
from collections import Counter

import numpy as np
import pytest

from deckwright.catalogue import Catalogue
from deckwright.catalogue.sets import CardSet
from deckwright.collection.buying import what_to_buy
from deckwright.collection.holdings import Shortage
from deckwright.core.card import Card, Printing
from deckwright.core.limits import LIMITS
from deckwright.decklist.deck import Entry, build_deck
from deckwright.definition import read_definition
from deckwright.repair import repair
from deckwright.usage.learning import learn
from deckwright.usage.played import PlayedDeck, tabulate
from deckwright.usage.usage import Usage
from validation.rulebook_cache import rulebook_for, today

GAME = """
format_version: 1
slug: small
name: Small
attributes: {cost: {type: number}}
zones: {main: {}, side: {}}
formats:
  standard:
    rules:
      - {id: size, zones: [main], min: %d, max: 5}
      - {id: side, zones: [side], min: %d, max: 2}
      - {id: copies, zones: [main, side], per: name, max: %d}
      - {id: cost, zones: [main], measure: sum(cost), max: %d}
"""
PLAIN = read_definition("format_version: 1\nslug: plain\nname: Plain\n").definition


def boxed(chance):
    codes = "abcd"
    contents = {code: [chance.choice([0, 0, 1, 2, 3]) for _ in range(5)] for code in codes}
    cards = [
        Card(
            f"c{n}",
            f"C{n}",
            printings=[Printing(each, quantity=contents[each][n]) for each in codes if contents[each][n]],
        )
        for n in range(5)
    ]
    catalogue = Catalogue(PLAIN, cards, [CardSet(code, code) for code in codes])
    return catalogue, contents, [Shortage(card, need, 0) for card in cards if (need := chance.randint(0, 3))]


def covers(contents, boxes, lacking):
    return all(
        sum(contents[code][int(each.card.slug[1])] * count for code, count in boxes.items()) >= each.missing
        for each in lacking
    )


def test_what_to_buy_is_as_few_boxes_as_brute_force_finds():
    chance, sizes = random.Random(1), Counter()
    for _ in range(120):
        catalogue, contents, lacking = boxed(chance)
        found = what_to_buy(catalogue, lacking)
        assert found.singles == [each for each in lacking if not each.card.printings]
        sold = [each for each in lacking if each.card.printings]
        ways = (dict(zip(contents, each, strict=True)) for each in itertools.product(range(4), repeat=4))
        fewest = min(sum(way.values()) for way in ways if covers(contents, way, sold))
        assert (found.boxes, found.optimal) == (fewest, True)
        assert covers(contents, {each.set.code: each.boxes for each in found.purchases}, sold)
        assert sum(n for each in found.purchases for _, n in each.gives) == sum(each.missing for each in sold)
        sizes[fewest] += 1
    assert len(sizes) > 3


def test_out_of_time_it_still_completes_the_deck_and_claims_no_proof(monkeypatch):
    monkeypatch.setattr(LIMITS, "repair_seconds", 0)
    catalogue, contents, lacking = boxed(random.Random(3))
    found = what_to_buy(catalogue, lacking := [each for each in lacking if each.card.printings])
    assert covers(contents, {each.set.code: each.boxes for each in found.purchases}, lacking)
    assert (found.optimal, found.message.endswith("fewer may be enough.")) == (False, True)


@pytest.mark.parametrize("has_habits", [False, True])
def test_a_repair_within_a_collection_is_as_short_as_brute_force_finds(has_habits):
    chance, outcomes = random.Random(2), Counter()
    for _ in range(80):
        numbers = (chance.randint(2, 4), chance.randint(0, 1), chance.randint(1, 3), chance.randint(3, 8))
        cards = [
            Card(f"c{n}", f"C{n}", attributes={"cost": chance.randint(1, 2)}, id=n + 1) for n in range(5)
        ]
        catalogue = Catalogue(read_definition(GAME % numbers).definition, cards)
        rulebook, owned = rulebook_for(catalogue), [chance.choice([0, 1, 1, 2, 3]) for _ in cards]
        start = {(n, zone): chance.choice([0, 0, 0, 1, 2]) for n in range(5) for zone in ("main", "side")}
        locked = [n for n in range(5) if chance.random() < 0.1]

        def deck_of(copies, cards=cards, catalogue=catalogue):
            return build_deck(
                catalogue, [Entry(cards[n], zone, count) for (n, zone), count in copies.items()]
            )

        splits = [
            [(start[n, "main"], start[n, "side"])]
            if n in locked
            else [(main, side) for main in range(owned[n] + 1) for side in range(min(2, owned[n] - main) + 1)]
            for n in range(5)
        ]
        decks = (dict(zip(start, itertools.chain(*each), strict=True)) for each in itertools.product(*splits))
        lengths = [
            sum(abs(each[place] - start[place]) for place in start)
            for each in decks
            if rulebook.judge(deck_of(each)).legal
        ]
        habits = None
        if has_habits:
            lines = (
                [(n + 1, "main", chance.randint(1, 3)) for n in chance.sample(range(5), 3)] for _ in range(4)
            )
            played = tabulate(PlayedDeck(n, n, "standard", today(), each) for n, each in enumerate(lines))
            habits = Usage(catalogue, played, learn(played))
        given = {"locked": [cards[n] for n in locked], "owned": np.array(owned, float), "habits": habits}
        found = repair(rulebook, deck_of(start), **given)
        assert (found.found, found.optimal or bool(found.conflicts)) == (bool(lengths), True)
        if lengths:
            assert sum(abs(change.quantity) for change in found.changes) == min(lengths)
            assert rulebook.judge(found.deck).legal
            assert all(found.deck.copies(cards[n]) <= owned[n] for n in range(5) if n not in locked)
        outcomes[found.found] += 1
    assert min(outcomes[True], outcomes[False]) > 10
