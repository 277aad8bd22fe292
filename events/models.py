from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.actors import Actor
from accounts.models import User
from cards.models import Game
from decks.models import NAME_LENGTH, Deck, new_key
from validation.models import Format

PLAYER_LENGTH = 150


class EventQuerySet(models.QuerySet["Event"]):
    def visible_to(self, actor: Actor) -> "EventQuerySet":
        """The events that someone who has the link may open."""
        return self.filter(game__in=Game.objects.visible_to(actor).values("pk"))

    def listed_for(self, actor: Actor) -> "EventQuerySet":
        """The published ones, and those that the actor organises or plays in."""
        shown = Q(published_at__isnull=False)
        if isinstance(actor, User):
            shown |= Q(organiser=actor) | Q(pk__in=actor.registrations.values("event"))
        return self.visible_to(actor).filter(shown)


class Event(models.Model):
    key = models.CharField("address", max_length=24, unique=True, default=new_key, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="events")
    format = models.ForeignKey(Format, models.RESTRICT, related_name="events")
    organiser = models.ForeignKey(
        User,
        models.SET_NULL,
        related_name="events",
        null=True,
        help_text="None once that account is deleted.",
    )
    name = models.CharField(max_length=NAME_LENGTH)
    notes = models.TextField(blank=True, help_text="In Markdown.")
    date = models.DateField(help_text="Decks are judged by the rules of this day.")
    deadline = models.DateTimeField(help_text="Until then, players can register, change decks and withdraw.")
    published_at = models.DateTimeField(null=True, help_text="Since when everyone sees the lists.")
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True, help_text="A list or a placing counts too.")

    objects = EventQuerySet.as_manager()

    class Meta:
        ordering = ["-date", "-id"]
        constraints = [models.CheckConstraint(condition=~Q(name=""), name="event_has_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_published(self) -> bool:
        return self.published_at is not None

    @property
    def is_open(self) -> bool:
        return not self.published_at and timezone.now() < self.deadline


class Registration(models.Model):
    key = models.CharField("id", max_length=24, unique=True, default=new_key, editable=False)
    event = models.ForeignKey(Event, models.CASCADE, related_name="registrations", db_index=False)
    player = models.ForeignKey(User, models.CASCADE, related_name="registrations")
    player_name = models.CharField(max_length=PLAYER_LENGTH, help_text="As the organiser knows them.")
    deck = models.OneToOneField(
        Deck,
        models.CASCADE,
        related_name="registration",
        help_text="A frozen copy, which only the event shows.",
    )
    placing = models.PositiveIntegerField(null=True, blank=True)
    registered_at = models.DateTimeField()

    class Meta:
        ordering = [models.F("placing").asc(nulls_last=True), "id"]
        constraints = [models.UniqueConstraint(fields=["event", "player"], name="one_registration_a_player")]

    def __str__(self) -> str:
        return self.player_name
