"""Every change to a stored match."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import timedelta

from django.core.exceptions import PermissionDenied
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
from deckwright.core.problems import Conflict, InputError, Problem, refuse
from deckwright.decklist.deck import DeckList
from deckwright.matches.bots import BOTS
from deckwright.matches.session import FRIEND, PERSON, Session
from playtest.models import Match
from playtest.seating import seat_at_table, seat_decks
from playtest.seats import lay_seats, require_open, stored_match, take_seat
from playtest.sessions import give_back, played_to

Choice = str | DeckList | None  # a stored deck's id, a deck that is not stored, or any starter deck
_TRIES = 5
MATCHES = Quota(
    "account_matches",
    "matches",
    "Delete your matches, on the account’s page.",
    lambda account: account.matches.count(),
)


def get_match(actor: Actor, key: str, *, seat_key: str = "", seat: int | None = None) -> Match:
    """One with friends opens by a seat's key, for its account, or for the `seat` that a browser holds."""
    require_open(match := stored_match(key), actor)
    if match.has_friends:
        take_seat(match, actor, seat_key=seat_key, number=seat)
    elif match.owner_id not in (None, getattr(actor, "pk", None)):
        raise Http404("There is no such match.")
    return match


def session_of(match: Match, at: int | None = None) -> Session:
    """The match as it stands or, once it is over, as it stood after `at` actions."""
    if at is not None and not match.finished:
        raise refuse("not_over", "A match can be replayed once it is over.", field="at")
    if at is not None and at > len(match.actions):
        raise refuse("bad_number", f"This match has {len(match.actions)} actions, not {at}.", field="at")
    session = played_to(match, at)
    if at in (None, len(match.actions)) and not session.outcome:
        # A match is stored only at its end or at a person's move; anything else is another match.
        session.outdated = match.finished or match.players[session.state.active] in BOTS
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
    table: bool = False,
) -> tuple[Match, Session]:
    """By default, one person against sensible bots; at a `table`, a person for each deck."""
    game = get_game(actor, game.slug)
    others = [PERSON] * (len(decks) - 1) if table else ["sensible"] * max(1, len(decks) - 1)
    players = list(players) or [PERSON, *others]
    if PERSON not in players:
        raise refuse("no_person", "A match needs a person; to watch bots, simulate.", field="players")
    if table and any(each in BOTS for each in players):
        raise refuse("no_bots", "A table has no rules, so no bot can play at it.", field="players")
    seating = seat_at_table if table else seat_decks
    setup = seating(game, chosen_decks(actor, game, decks), seats=len(players), format=format)
    if len(people := [seat for seat, player in enumerate(players) if player not in BOTS]) > 1:
        setup = replace(setup, watched=people, is_seed_chosen=FRIEND in players and seed is not None)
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
        if match.has_friends:
            lay_seats(match)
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
    """Of two moves sent at once, one is stored and the other is stale, unless they are from two seats."""
    require_open(match, actor)
    if not match.has_friends and match.owner_id not in (None, getattr(actor, "pk", None)):
        raise Http404("There is no such match.")
    for _ in range(_TRIES):
        session = session_of(match)
        try:
            session.play(move)
        except InputError:
            give_back(match, session)
            raise
        changes = {
            "actions": session.actions.copy(),
            "moves": session.moves,
            "revision": match.revision + 1,
            "finished": session.outcome is not None,
            "updated_at": timezone.now(),
        }
        if Match.objects.filter(pk=match.pk, revision=match.revision, moves=match.moves).update(**changes):
            vars(match).update(changes)
            return session
        newer = stored_match(match.key)
        if not match.has_friends or newer.setup != match.setup:
            break
        vars(match).update({field: getattr(newer, field) for field in changes})
    raise Conflict(Problem("stale_action", "Another move was played first.", "action"))


def delete_match(*, actor: Actor, match: Match) -> None:
    own = match if match.seat is not None else get_match(actor, match.key)
    if not own.is_hosted:
        raise PermissionDenied("Only whoever started this match may delete it.")
    own.delete()


def delete_own_matches(*, actor: Actor) -> int:
    """All of them, in any game; and say how many."""
    return require_user(actor).matches.all().delete()[1].get(Match._meta.label, 0)
