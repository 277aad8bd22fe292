from functools import cached_property

from django.db import models
from django.db.models import Q

from accounts.actors import Actor
from accounts.models import User
from cards.models import Game
from decks.models import ATTEMPT_LENGTH, new_key
from deckwright.engines.registry import TABLETOP
from deckwright.engines.state import PLAYERS
from deckwright.matches.session import FRIEND, PERSON


class MatchQuerySet(models.QuerySet["Match"]):
    def visible_to(self, actor: Actor) -> "MatchQuerySet":
        """One's own matches, and any visitor's whose address one has. One with friends takes a seat."""
        games = Game.objects.visible_to(actor).values("pk")
        visitors = Q(owner=None) & ~Q(pk__in=Seat.objects.values("match"))
        return self.filter(visitors | _played_by(actor), game__in=games)

    def listed_for(self, actor: Actor) -> "MatchQuerySet":
        return self.filter(_played_by(actor), game__in=Game.objects.visible_to(actor).values("pk"))


def _played_by(actor: Actor) -> Q:
    return Q(owner=actor) | Q(pk__in=actor.seats.values("match")) if isinstance(actor, User) else Q(pk=None)


class Match(models.Model):
    """A match is its setup, seed and actions; its state is played again from them."""

    key = models.CharField("address", max_length=24, unique=True, default=new_key, editable=False)
    owner = models.ForeignKey(
        User, models.CASCADE, related_name="matches", null=True, blank=True, help_text="None for a visitor."
    )
    game = models.ForeignKey(Game, models.CASCADE, related_name="matches")
    setup = models.JSONField(help_text="The options, decks and cards as they were at the start.")
    players = models.JSONField(help_text="By seat: `person`, `friend`, or the name of a bot.")
    seed = models.BigIntegerField()
    actions = models.JSONField(default=list, help_text="The id of every action, the bots' included.")
    moves = models.PositiveIntegerField(default=0, help_text="How many of the actions were people's.")
    revision = models.PositiveIntegerField(
        default=0, db_default=0, help_text="Rises with each move and join."
    )
    finished = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)

    objects = MatchQuerySet.as_manager()
    # Never stored. They are about whoever opened this instance.
    seat: int | None = None  # in a match with friends
    seat_key = ""  # only when it has just been made

    class Meta:
        verbose_name_plural = "matches"
        ordering = ["-updated_at", "-id"]
        indexes = [models.Index(fields=["owner", "updated_at"], name="match_by_age")]

    def __str__(self) -> str:
        return " against ".join(deck["name"] for deck in self.setup["lists"])

    @property
    def has_friends(self) -> bool:
        return FRIEND in self.players

    @property
    def is_table(self) -> bool:
        return self.setup["engine_name"] == TABLETOP

    @property
    def is_hosted(self) -> bool:
        """Whether it was opened by whoever started it."""
        return self.seat is None or self.players[self.seat] == PERSON

    @property
    def own_seats(self) -> list[int]:
        """All the people at the first screen share one key."""
        if self.seat is not None and not self.is_hosted:
            return [self.seat]
        return [seat for seat, player in enumerate(self.players) if player == PERSON]

    @cached_property
    def seat_list(self) -> list["Seat"]:
        return list(self.seats.all()) if self.has_friends else []


class Seat(models.Model):
    """A screen's place in a match with friends."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField(help_text="From 0.")
    invitation = models.CharField(max_length=40, blank=True, help_text="Until it is used.")
    key_digest = models.CharField(max_length=64, blank=True)
    account = models.ForeignKey(User, models.SET_NULL, related_name="seats", null=True, blank=True)
    attempt = models.CharField(max_length=ATTEMPT_LENGTH, blank=True, help_text="Of the form that took it.")

    class Meta:
        ordering = ["match_id", "number"]
        constraints = [models.UniqueConstraint(fields=["match", "number"], name="seat_unique")]

    def __str__(self) -> str:
        return PLAYERS[self.number]


class Simulation(models.Model):
    """A page's simulation, kept for a while so that any server can answer for it."""

    key = models.CharField(max_length=64, primary_key=True, help_text="A digest of its plan.")
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    # Always None, as the queue gives out turns. Release 1.0 has the field.
    slot = models.PositiveSmallIntegerField(unique=True, null=True, help_text="Held while it runs.")
    report = models.JSONField(null=True, help_text="None while it runs, and if it failed.")
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key
