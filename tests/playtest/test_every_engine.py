"""One suite of seeded random playouts, for every bundled game that names an engine, and for the table."""

from collections import Counter
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from functools import cache
from random import Random

import pytest

from deckwright.core.problems import InputError
from deckwright.engines.base import IllegalAction
from deckwright.engines.checks import check_playtest
from deckwright.engines.pieces import Piece, PlayCard
from deckwright.engines.registry import TABLETOP
from deckwright.engines.state import Action
from deckwright.matches.bots import random_bot, sensible_bot
from deckwright.matches.session import Session
from tests.playtest.bundled import FIXTURES, PLAYABLE, catalogue_of, pairings, setup_of, table_of

every_engine = pytest.mark.parametrize("game", [*PLAYABLE, TABLETOP])
with_rules = pytest.mark.parametrize("game", PLAYABLE)
LONGEST = 600  # actions in one playout


@cache
def setups(game):
    """Every pairing, and a table of each larger size."""
    if game == TABLETOP:
        return [table_of(each, seats) for seats, each in enumerate(PLAYABLE[:4], 1)]
    pairs = list(pairings(game))
    found = [setup_of(game, *pair) for pair in pairs]
    for pair in {setup.format: pair for setup, pair in zip(found, pairs, strict=True)}.values():
        found += [setup_of(game, *(pair * 3)[:seats]) for seats in setup_of(game, *pair).engine.seats[1:]]
    return found


def playouts(game, count):
    """At least `count` fresh matches, and one for each setup."""
    tables = setups(game)
    for seed in range(max(count, len(tables))):
        setup = tables[seed % len(tables)]
        yield setup, setup.engine, setup.engine.start(setup.decks, seed)


def steps(engine, state):
    """Play on, pausing before each action. Odd seeds mix in sensible moves, to reach the late game."""
    rng = Random(state.seed)
    for _ in range(LONGEST):
        if state.outcome:
            return
        bot = sensible_bot if state.seed % 2 and rng.random() < 0.7 else random_bot
        action = bot(engine, state, rng) if engine.has_rules else by_verb(engine, state, rng)
        yield action
        engine.apply(state, action)


def by_verb(engine, state, rng):
    """At a table, a rare kind of action comes as often as a common one, and conceding only late."""
    actions = [each for each in engine.legal_actions(state) if each.verb != "concede" or len(state.log) > 120]
    verb = rng.choice(sorted({each.verb for each in actions}) + ["move"] * 4)
    return rng.choice([each for each in actions if each.verb == verb] or actions)


def snapshot(thing, seen=None):
    """Everything reachable from a state, as plain values."""
    seen = {} if seen is None else seen
    if thing is None or isinstance(thing, str | int | float):
        return thing
    if isinstance(thing, PlayCard):
        return thing.slug
    if isinstance(thing, Random):
        return hash(thing.getstate())
    if isinstance(thing, set | frozenset):
        return sorted(map(repr, thing))
    if isinstance(thing, dict):
        thing = list(thing.items())
    if hasattr(thing, "__len__"):
        return [snapshot(each, seen) for each in thing]
    if id(thing) in seen:
        return seen[id(thing)]
    seen[id(thing)] = len(seen)
    slots = [name for kind in type(thing).__mro__ for name in getattr(kind, "__slots__", ())]
    names = [name for name in (*slots, *getattr(thing, "__dict__", ())) if name != "offered"]
    return {name: snapshot(getattr(thing, name, None), seen) for name in names}


@contextmanager
def secrets_changed(engine, state, seat, rng):
    """The same match, but for everything that a seat may not know."""
    piles = list(engine.hidden(state, seat))
    before, chance = [list(pile) for pile in piles], (state.rng, state.seed)
    mixed = [piece for pile in piles for piece in pile]
    rng.shuffle(mixed)
    for pile in piles:
        pile[:] = [mixed.pop() for _ in pile]
    state.rng, state.seed = Random(rng.random()), -1
    yield
    state.rng, state.seed = chance
    for pile, pieces in zip(piles, before, strict=True):
        pile[:] = pieces


def hidden_from(engine, state, seat):
    return {piece for pile in engine.hidden(state, seat) for piece in pile}


def pieces_in(thing):
    if isinstance(thing, tuple):
        return {piece for each in thing for piece in pieces_in(each)}
    return {thing} if isinstance(thing, Piece) else set()


@every_engine
def test_there_is_always_a_legal_action_until_the_end_and_cards_are_conserved(game):
    ended = 0
    for _, engine, state in playouts(game, 20):
        for _ in steps(engine, state):
            actions = engine.legal_actions(state)
            assert len({action.id for action in actions}) == len(actions) > 0
            assert sorted(piece.id for piece in engine.pieces(state)) == list(range(len(state.dealt)))
        assert Counter(engine.pieces(state)) == Counter(state.dealt)
        if outcome := engine.outcome(state):
            ended += 1
            assert engine.legal_actions(state) == []
            assert set(outcome.winners) <= set(range(state.seats))
            assert engine.view(state, 0).prompt == outcome.reason
    assert ended


@pytest.mark.parametrize("index", [0, -1])
@with_rules
def test_a_client_that_always_takes_the_first_or_the_last_action_reaches_the_end(game, index):
    for seed, setup in enumerate(setups(game)):
        session = Session(setup, ["person", *["sensible"] * (len(setup.lists) - 1)], seed)
        session.let_bots_play()
        while not session.outcome:
            session.play(f"{session.moves + 1}.{session.engine.legal_actions(session.state)[index].id}")
        assert session.state.outcome


@every_engine
def test_a_view_its_actions_and_the_sensible_bot_depend_on_nothing_hidden(game):
    def known_to(seat):
        known = [engine.table(state, seat)]
        if seat == state.active:
            actions = engine.offer(state)
            known += [engine.prompt(state), [(each.id, engine.label(state, each)) for each in actions]]
            known.append(engine.advise(engine.observe(state, seat), actions, Random(0)))
        return known

    rng = Random(0)
    for _, engine, state in playouts(game, 4):
        for _ in steps(engine, state):
            if rng.random() < 0.15:
                for seat in {state.active, rng.randrange(state.seats)}:
                    truth = known_to(seat)
                    with secrets_changed(engine, state, seat, rng):
                        assert known_to(seat) == truth


@every_engine
def test_the_log_names_no_card_that_stayed_hidden_unless_a_rule_reveals_it(game):
    for _, engine, state in playouts(game, 4):
        seat, read = state.seed % state.seats, 0
        before = set(state.dealt)
        for _ in steps(engine, state):
            now = hidden_from(engine, state, seat)
            for event in state.log[read:]:
                if event.audience is None and not event.reveals:
                    assert not pieces_in(event.args) & before & now, event.text
            before, read = now, len(state.log)
        lines = [line.text for line in engine.view(state, seat).log]
        assert lines == [event.text for event in state.log if event.audience in (None, seat)]


@every_engine
def test_an_illegal_action_is_refused_and_changes_nothing(game):
    for _, engine, state in playouts(game, 2):
        earlier = [Action("cheat")]
        for number, action in enumerate(steps(engine, state)):
            if number == 15 + state.seed:
                before = snapshot(state)
                for illegal in [each for each in earlier if each not in engine.legal_actions(state)]:
                    with pytest.raises(IllegalAction):
                        engine.apply(state, illegal)
                assert snapshot(state) == before
                break
            earlier += [*engine.legal_actions(state), action._replace(detail="too much")]


@every_engine
def test_a_replay_from_seed_and_action_ids_ends_equal(game):
    for setup, engine, state in playouts(game, 4):
        ids = []
        for action in steps(engine, state):
            ids.append(action.id)
            if len(ids) % 40 == 0:
                engine.view(state, state.active)  # looking must change nothing
        again = engine.start(setup.decks, state.seed)
        for each in ids:
            engine.apply(again, engine.action_by_id(again, each))
        assert snapshot(again) == snapshot(state)


def edited(setup, rng):
    """The setup after a careless designer has changed numbers and types, and thinned the decks."""
    cards, types = deepcopy(setup.cards), sorted({card["type"] for card in setup.cards.values()})
    for card in cards.values():
        for key, value in list(card["attributes"].items()):
            if rng.random() < 0.05:
                del card["attributes"][key]
            elif type(value) is int and rng.random() < 0.15:
                card["attributes"][key] = rng.choice([0, -3, 1.5, "X", 10**15])
        if "effects" not in card["attributes"] and rng.random() < 0.03:
            card["type"] = rng.choice(types)
    kept = rng.choice([1, 1, 0.7, 0.2])
    lists = [
        {**each, "lines": [line for line in each["lines"] if rng.random() < kept]} for each in setup.lists
    ]
    return replace(setup, cards=cards, lists=lists)


@with_rules
def test_odd_cards_and_decks_are_refused_or_play_without_a_crash_or_a_dead_end(game):
    played = 0
    for seed in range(30):
        setup = edited(setups(game)[seed % len(setups(game))], Random(seed))
        try:
            state = setup.engine.start(setup.decks, seed)
        except InputError:
            continue
        played += sum(1 for _ in steps(setup.engine, state))
        assert state.outcome or setup.engine.legal_actions(state)
        assert setup.engine.view(state, 0).prompt
    assert played


@with_rules
def test_the_definition_suits_its_engine_and_every_card_with_text_has_effect_data(game):
    catalogue = catalogue_of(game)
    assert list(check_playtest(catalogue.definition)) == []
    assert catalogue.definition.playtest.house_rules
    assert [card.name for card in catalogue.cards if card.text and "effects" not in card.attributes] == []


@with_rules
def test_the_manual_lists_every_option_and_every_word_of_the_vocabulary(game):
    engine = setups(game)[0].engine
    page = (FIXTURES.parent / "docs" / "playtest" / f"{game}.md").read_text("utf-8")
    words = engine.vocabulary
    terms = [*words.triggers.values(), *words.conditions.values(), *words.verbs.values()]
    expected = [*engine.Options.model_fields, *(term.usage for term in terms)]
    assert [each for each in expected if f"`{each}`" not in page] == []
