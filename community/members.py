"""A game's people: its one owner, who is always a maintainer too, its other maintainers and its testers."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.http import Http404
from django.urls import reverse

from accounts.actors import OPERATOR, Actor, is_staff
from accounts.models import User
from cards import quotas
from cards.editing import can_edit
from cards.models import Game
from community.models import Role
from community.notices import notify
from decks.quotas import DECKS, VERSIONS, versions_of
from deckwright.core.problems import Conflict, Problem, refuse

OWNER = "owner"
ROLES = (Role.TESTER.value, Role.MAINTAINER.value, OWNER)  # each may do all that the one before may


@dataclass(frozen=True)
class Member:
    user: User
    role: str


def members_of(game: Game) -> list[Member]:
    """The owner, then maintainers, then testers, each by name."""
    roles: dict[User, str] = dict.fromkeys(game.testers.all(), Role.TESTER.value)
    roles |= {
        user: OWNER if user.pk == game.owner_id else Role.MAINTAINER.value for user in game.maintainers.all()
    }
    members = [Member(user, role) for user, role in roles.items()]
    return sorted(members, key=lambda each: (-ROLES.index(each.role), each.user.username.casefold()))


def members_shown_to(actor: Actor, game: Game) -> list[Member]:
    """A tester sees the maintainers and themselves, and not who else is testing."""
    if can_edit(actor, game):
        return members_of(game)
    if role_of(actor, game) is None:
        raise PermissionDenied(f"Only the maintainers and testers of {game.name} may see who they are.")
    return [each for each in members_of(game) if each.role != Role.TESTER or each.user == actor]


def role_of(actor: Actor, game: Game) -> str | None:
    if not isinstance(actor, User):
        return None
    if game.maintainers.filter(pk=actor.pk).exists():
        return OWNER if actor.pk == game.owner_id else Role.MAINTAINER.value
    return Role.TESTER.value if game.testers.filter(pk=actor.pk).exists() else None


def get_member(game: Game, username: str) -> Member:
    if (user := User.objects.named(username)) and (role := role_of(user, game)):
        return Member(user, role)
    raise Http404(f"{game.name} has no maintainer or tester “{username[:150]}”.")


def can_manage_people(actor: Actor, game: Game) -> bool:
    return is_staff(actor) or (isinstance(actor, User) and actor.pk == game.owner_id)


def require_game_owner(actor: Actor, game: Game) -> None:
    if not can_manage_people(actor, game):
        raise PermissionDenied(f"Only the owner of {game.name} may invite and remove people.")


@contextmanager
def locked(game: Game) -> Iterator[None]:
    """Lock a game and refresh `game`. Unlike `editing`, this changes no card, so the revision stays."""
    with transaction.atomic():
        game.refresh_from_db(from_queryset=Game.objects.select_for_update(no_key=True))
        yield


def change_role(*, actor: Actor, game: Game, username: str, role: str) -> Member:
    """Making someone the owner hands the game over. Whoever had it stays a maintainer."""
    with locked(game):
        require_game_owner(actor, game)
        member = get_member(game, username)
        if role not in ROLES:
            raise refuse("bad_role", "This can be tester, maintainer or owner.", field="role")
        if role != member.role:
            _keep_owner(member)
            _appoint(actor, game, member.user, role)
            if member.user != actor:
                text = f"You are now {'the' if role == OWNER else 'a'} {role} of {game.name}."
                notify([member.user], text, reverse("game", args=[game.slug]))
    return Member(member.user, role)


def remove_member(*, actor: Actor, game: Game, username: str) -> None:
    """The owner removes anyone else, and anyone else may leave. Their decks stay theirs."""
    with locked(game):
        is_leaving = User.objects.named(username) == actor
        if not is_leaving:
            require_game_owner(actor, game)
        member = get_member(game, username)
        _keep_owner(member)
        place(game, member.user, None)
        if not is_leaving:
            notify([member.user], f"You are no longer a {member.role} of {game.name}. Your decks stay yours.")


def set_people(
    *, actor: Actor, game: Game, owner: User | None, maintainers: Collection[User], testers: Collection[User]
) -> None:
    """For the admin, which needs no invitations. Someone who is named twice gets the higher role.

    With no owner named, the game goes to whoever has maintained it for longest.
    """
    with locked(game):
        require_game_owner(actor, game)
        roles: dict[User, str | None] = dict.fromkeys(each.user for each in members_of(game))
        roles |= dict.fromkeys(testers, Role.TESTER.value) | dict.fromkeys(maintainers, Role.MAINTAINER.value)
        for user, role in (roles | ({owner: OWNER} if owner else {})).items():
            if role != role_of(user, game):
                _appoint(actor, game, user, role)
        if game.owner_id is None and (heir := heir_of(game)):
            _appoint(actor, game, heir, OWNER)


def pass_on_games(user: User) -> None:
    """Before an account is deleted: each game that it owns goes to its heir, if it has one."""
    for game in user.owned_games.all():
        with locked(game):
            if game.owner_id == user.pk and (heir := heir_of(game)):
                _appoint(OPERATOR, game, heir, OWNER)  # no quota may stop an account's deletion
                text = f"You are now the owner of {game.name}, as its owner’s account has been deleted."
                notify([heir], text, reverse("game", args=[game.slug]), subject=f"{game.name} is yours now")


def heirs_to(user: User) -> list[tuple[Game, str]]:
    """Each game that an account owns and could pass on, with the name of its `heir_of`."""
    others = Game.maintainers.through.objects.filter(game=OuterRef("pk"), user__is_active=True).exclude(
        user=user
    )
    games = user.owned_games.annotate(heir=Subquery(others.order_by("pk").values("user__username")[:1]))
    return [(game, game.heir) for game in games if game.heir]


def heir_of(game: Game) -> User | None:
    """The maintainer, other than the owner, who has been one for longest."""
    others = Game.maintainers.through.objects.filter(game=game, user__is_active=True)
    first = others.exclude(user=game.owner_id or 0).order_by("pk").first()
    return first.user if first else None


def place(game: Game, user: User, role: str | None) -> None:
    """Inside `locked`: give an account this role and no other."""
    (game.testers.add if role == Role.TESTER else game.testers.remove)(user)
    (game.maintainers.add if role in (Role.MAINTAINER, OWNER) else game.maintainers.remove)(user)
    if role == OWNER or game.owner_id == user.pk:
        game.owner = user if role == OWNER else None
        game.save(update_fields=["owner"])
    if role in (None, Role.TESTER):  # a former owner must not come back by a link of their own
        game.invitations.filter(invited_by=user, accepted_at=None).delete()


def _appoint(actor: Actor, game: Game, user: User, role: str | None) -> None:
    """`place`, where the role may be the owner's, who takes on all that the game holds."""
    if role == OWNER:
        games, starters = Game.objects.filter(pk=game.pk), game.decks.filter(owner=None)
        quotas.GAMES.charge(actor, user)
        quotas.CARDS.charge(actor, user, quotas.cards_in(games))
        quotas.PRINTINGS.charge(actor, user, quotas.printings_in(games))
        quotas.charge_images_of(actor, game, user)
        DECKS.charge(actor, user, starters.count())
        VERSIONS.charge(actor, user, versions_of(starters))
    place(game, user, role)


def _keep_owner(member: Member) -> None:
    if member.role == OWNER:
        raise Conflict(Problem("owner_needed", "A game needs its owner. Make someone else the owner first."))
