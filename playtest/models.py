from django.db import models
from django.db.models import Q

from accounts.actors import Actor
from accounts.models import User
from cards.models import Game
from decks.models import new_key


class MatchQuerySet(models.QuerySet["Match"]):
    def visible_to(self, actor: Actor) -> "MatchQuerySet":
        """One's own matches, and any visitor's whose address one has."""
        mine = Q(owner=None) | Q(owner=actor) if isinstance(actor, User) else Q(owner=None)
        return self.filter(mine, game__in=Game.objects.visible_to(actor).values("pk"))

    def listed_for(self, actor: Actor) -> "MatchQuerySet":
        return self.visible_to(actor).exclude(owner=None)


class Match(models.Model):
    """A match is its setup, seed and actions; its state is played again from them."""

    key = models.CharField("address", max_length=24, unique=True, default=new_key, editable=False)
    owner = models.ForeignKey(
        User, models.CASCADE, related_name="matches", null=True, blank=True, help_text="None for a visitor."
    )
    game = models.ForeignKey(Game, models.CASCADE, related_name="matches")
    setup = models.JSONField(help_text="The options, decks and cards as they were at the start.")
    players = models.JSONField(help_text="By seat: `person`, or the name of a bot.")
    seed = models.BigIntegerField()
    actions = models.JSONField(default=list, help_text="The id of every action, the bots' included.")
    moves = models.PositiveIntegerField(default=0, help_text="How many of the actions were people's.")
    finished = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)

    objects = MatchQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "matches"
        ordering = ["-updated_at", "-id"]
        indexes = [models.Index(fields=["owner", "updated_at"], name="match_by_age")]

    def __str__(self) -> str:
        return " against ".join(deck["name"] for deck in self.setup["lists"])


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
