"""Every change to a stored match."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import timedelta

from django.db import transaction
from django.http import Http404
from django.utils import timezone

from accounts.actors import Actor, require_user
from accounts.models import User
from accounts.quotas import Quota
from cards.editing import get_game
from cards.models import Game
from decks.models import Deck
from decks.stored import deck_lists
from deckwright.core.limits import LIMITS
from deckwright.core.problems import Conflict, Problem, refuse
from deckwright.decklist.deck import DeckList
from deckwright.engines.setup import Setup
from deckwright.matches.session import PERSON, Session
from playtest.models import Match
from playtest.seating import seat_decks

Choice = str | DeckList | None  # a stored deck's id, a deck that is not stored, or any starter deck
MATCHES = Quota(
    "account_matches",
    "matches",
    "Delete your matches, on the account’s page.",
    lambda account: account.matches.count(),
)


def get_match(actor: Actor, key: str) -> Match:
    if match := Match.objects.visible_to(actor).select_related("game").filter(key=key).first():
        return match
    raise Http404("There is no such match.")


def session_of(match: Match, at: int | None = None) -> Session:
    """The match as it stands or, once it is over, as it stood after `at` actions."""
    if at is not None and not match.finished:
        raise refuse("not_over", "A match can be replayed once it is over.", field="at")
    if at is not None and at > len(match.actions):
        raise refuse("bad_number", f"This match has {len(match.actions)} actions, not {at}.", field="at")
    session = Session(Setup(**match.setup), match.players, match.seed, match.actions[:at])
    if at in (None, len(match.actions)) and not session.outcome:
        # A match is stored only at its end or at a person's move; anything else is another match.
        session.outdated = match.finished or session.state.active not in session.people
    return session


def chosen_decks(actor: Actor, game: Game, given: Sequence[Choice]) -> list[DeckList | None]:
    """Each id becomes that deck of this game, and the rest stay as they are."""
    keys = [each for each in given if isinstance(each, str)]
    found = Deck.objects.visible_to(actor).filter(game=game, key__in=keys).select_related("game", "format")
    decks = dict(zip([deck.key for deck in found], deck_lists(found), strict=True))
    for key in keys:
        if key not in decks:
            raise refuse("unknown_deck", f"{game.name} has no deck “{key}”.", field="decks")
    return [decks[each] if isinstance(each, str) else each for each in given]


def start_match(
    *,
    actor: Actor,
    game: Game,
    decks: Sequence[Choice] = (),
    players: Sequence[str] = (),
    format: str | None = None,
    seed: int | None = None,
) -> tuple[Match, Session]:
    """By default, one person against sensible bots. Visitors may play too."""
    game = get_game(actor, game.slug)
    players = list(players) or [PERSON, *["sensible"] * max(1, len(decks) - 1)]
    if PERSON not in players:
        raise refuse("no_person", "A match needs a person; to watch bots, simulate.", field="players")
    setup = seat_decks(game, chosen_decks(actor, game, decks), seats=len(players), format=format)
    if players.count(PERSON) > 1:
        setup = replace(setup, watched=[seat for seat, player in enumerate(players) if player == PERSON])
    seed = secrets.randbits(53) if seed is None else seed  # as wide as JSON clients read exactly
    session = Session(setup, players, seed)
    session.let_bots_play()
    match = Match(
        owner=actor if isinstance(actor, User) else None,
        game=game,
        setup=asdict(setup),
        players=players,
        seed=seed,
        actions=session.actions,
        finished=session.outcome is not None,
    )
    with transaction.atomic():
        MATCHES.charge(actor, match.owner)
        match.save()
        _sweep_visitors_matches()
    return match, session


def _sweep_visitors_matches() -> None:
    """A visitor has no account to charge, so all of them share one bound, and the longest idle go."""
    matches = Match.objects.filter(owner=None).order_by("-updated_at")
    idle_since = timezone.now() - timedelta(days=LIMITS.visitor_match_days)
    surplus = matches.values_list("updated_at", flat=True)[
        LIMITS.visitor_matches : LIMITS.visitor_matches + 1
    ]
    matches.filter(updated_at__lte=max([idle_since, *surplus])).delete()


def play_move(*, actor: Actor, match: Match, move: str) -> Session:
    """Of two moves sent at once, one is stored and the other is stale."""
    session = session_of(match)
    session.play(move)
    changes = {
        "actions": session.actions,
        "moves": session.moves,
        "finished": session.outcome is not None,
        "updated_at": timezone.now(),
    }
    if not Match.objects.visible_to(actor).filter(pk=match.pk, moves=match.moves).update(**changes):
        get_match(actor, match.key)
        raise Conflict(Problem("stale_action", "Another move was played first.", "action"))
    for field, value in changes.items():
        setattr(match, field, value)
    return session


def delete_match(*, actor: Actor, match: Match) -> None:
    get_match(actor, match.key).delete()


def delete_own_matches(*, actor: Actor) -> int:
    """All of them, in any game; and say how many."""
    return require_user(actor).matches.all().delete()[0]
