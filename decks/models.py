import secrets

from django.db import models
from django.db.models import Q

from accounts.actors import Actor
from accounts.models import User
from cards.models import Card, Game
from cards.models.cards import games_unveiled_to, hidden_card_ids
from validation.models import Format

NAME_LENGTH, TAG_LENGTH, ATTEMPT_LENGTH = 200, 40, 40
# In place of a visibility, on the frozen copy that an event holds. Only the event shows it.
REGISTERED = "event"
_FILTERED = ("visibility", "owner", "was_legal", "format", "is_hidden")


def new_key() -> str:
    return secrets.token_hex(12)


class Visibility(models.TextChoices):
    PRIVATE = "private"
    UNLISTED = "unlisted"
    PUBLIC = "public"


def _gives_nothing_away(actor: Actor) -> Q:
    harmless = ~Q(pk__in=Entry.objects.filter(card__in=hidden_card_ids()).values("deck"))
    return harmless | Q(game__in=games_unveiled_to(actor).values("pk"))


class DeckQuerySet(models.QuerySet["Deck"]):
    def visible_to(self, actor: Actor) -> "DeckQuerySet":
        """The decks that someone who has the address may open.

        Staff see no more than anyone else, except that a hidden deck stays open to them and to its game's
        maintainers, who may have to unhide it.
        """
        shown = Q(is_hidden=False) | Q(game__in=Game.objects.editable_by(actor).values("pk"))
        return self._own_or(actor, Q(visibility__in=[Visibility.UNLISTED, Visibility.PUBLIC]) & shown)

    def listed_for(self, actor: Actor) -> "DeckQuerySet":
        """The decks that lists, searches and counts may show."""
        return self._own_or(actor, Q(visibility=Visibility.PUBLIC, is_hidden=False))

    def without_spoilers(self, actor: Actor) -> "DeckQuerySet":
        """Those that hold no card which is hidden from this actor."""
        return self.filter(_gives_nothing_away(actor))

    def _own_or(self, actor: Actor, shared: Q) -> "DeckQuerySet":
        # Put as an exclusion, so that the database walks the newest decks and does not sort each game's.
        games = Game.objects.exclude(pk__in=Game.objects.visible_to(actor).values("pk"))
        closed = Q(game__in=games.values("pk"))
        shared &= _gives_nothing_away(actor) & ~closed
        if not isinstance(actor, User):
            return self.filter(shared)
        own = Q(owner=actor) & ~Q(visibility=REGISTERED)
        return self.filter(shared | own).annotate(game_is_closed=closed)


class Deck(models.Model):
    key = models.CharField("address", max_length=24, unique=True, default=new_key, editable=False)
    owner = models.ForeignKey(
        User,
        models.CASCADE,
        related_name="decks",
        null=True,
        blank=True,
        help_text="None for a starter deck.",
    )
    game = models.ForeignKey(Game, models.CASCADE, related_name="decks", db_index=False)
    format = models.ForeignKey(Format, models.RESTRICT, related_name="decks", db_index=False)
    name = models.CharField(max_length=NAME_LENGTH)
    notes = models.TextField(blank=True, help_text="In Markdown.")
    choices = models.JSONField(
        default=dict, blank=True, help_text="What its player decided, as {key: value}."
    )
    visibility = models.CharField(
        max_length=8,
        choices=[*Visibility.choices, (REGISTERED, "Registered for an event")],
        default=Visibility.PRIVATE,
    )
    first_shared_revision = models.PositiveIntegerField(
        default=0, db_default=0, editable=False, help_text="Earlier versions are for its owner alone."
    )
    locked_cards = models.JSONField(null=True, editable=False, help_text="By id: those that a repair keeps.")
    is_hidden = models.BooleanField(
        "hidden",
        default=False,
        db_default=False,
        editable=False,
        help_text="By a moderator. It is then not shared, whatever its visibility.",
    )
    revision = models.PositiveIntegerField(default=0, editable=False)
    was_legal = models.BooleanField(
        "legal",
        null=True,
        editable=False,
        help_text="For filtering only, and None while due to be judged again.",
    )
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)

    objects = DeckQuerySet.as_manager()
    game_is_closed = False  # never stored: it was found for its owner, who may no longer see its game

    class Meta:
        ordering = ["-updated_at", "-id"]
        constraints = [
            models.CheckConstraint(condition=~Q(name=""), name="deck_has_name"),
            models.CheckConstraint(
                condition=Q(visibility__in=[*Visibility.values, REGISTERED]), name="deck_visibility_known"
            ),
        ]
        indexes = [
            # Wide enough that lists are filtered, counted and ordered without reading a deck.
            models.Index(fields=["-updated_at", "-id", "game", *_FILTERED], name="deck_newest"),
            models.Index(fields=["game", "-updated_at", "-id", *_FILTERED], name="deck_newest_in_game"),
            models.Index(fields=["name", "-id"], name="deck_by_name"),
            models.Index(fields=["format", "was_legal"], name="deck_due"),
        ]

    def __str__(self) -> str:
        return self.name


class Entry(models.Model):
    deck = models.ForeignKey(Deck, models.CASCADE, related_name="entries", db_index=False)
    zone = models.CharField(max_length=64)
    card = models.ForeignKey(Card, models.RESTRICT, related_name="entries", db_index=False)
    quantity = models.PositiveIntegerField()
    # By public id, not by row, so that deleting a printing touches no deck: reading drops what is gone.
    printings = models.JSONField(null=True, blank=True, help_text="The art picked, as [{id, quantity}].")
    values = models.JSONField(null=True, blank=True, help_text="The attributes that this line sets.")

    class Meta:
        verbose_name_plural = "entries"
        constraints = [
            models.UniqueConstraint(fields=["deck", "zone", "card"], name="entry_unique"),
            models.CheckConstraint(condition=Q(quantity__gte=1), name="entry_has_copies"),
        ]
        indexes = [models.Index(fields=["card", "deck"], name="decks_by_card")]

    def __str__(self) -> str:
        return f"{self.quantity} {self.card}"


class Revision(models.Model):
    """A deck as one save left it. History is only ever added to."""

    deck = models.ForeignKey(Deck, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=NAME_LENGTH)
    format = models.CharField(max_length=64)
    notes = models.TextField(blank=True)
    cards = models.JSONField(help_text="Slugs and names, so that history outlives a deleted card.")
    card_ids = models.JSONField(
        default=list, help_text="The row of each line's card; 0 for one that is gone."
    )
    choices = models.JSONField(default=dict, blank=True)
    note = models.CharField(max_length=300, blank=True, help_text="What this save was.")
    attempt = models.CharField(
        max_length=ATTEMPT_LENGTH,
        blank=True,
        db_default="",
        help_text="By this the builder knows its own save.",
    )
    created_at = models.DateTimeField(auto_now_add=True)

    withholds_cards = False  # never stored: `as_of_today` left out lines that the reader may not see

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["deck", "number"], name="revision_unique")]

    def __str__(self) -> str:
        return f"Version {self.number}"


class Tag(models.Model):
    """A word that an owner files a deck under. Nobody else sees it."""

    deck = models.ForeignKey(Deck, models.CASCADE, related_name="tags", db_index=False)
    name = models.CharField(max_length=TAG_LENGTH)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["deck", "name"], name="tag_unique")]

    def __str__(self) -> str:
        return self.name


class Favourite(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="favourites", db_index=False)
    deck = models.ForeignKey(Deck, models.CASCADE, related_name="favourites")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "deck"], name="favourite_unique")]

    def __str__(self) -> str:
        return str(self.deck)


class ImportedDeck(models.Model):
    """By this, `import_decks` knows a deck again, even one that its owner has since changed or deleted."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="imported_decks", db_index=False)
    identity = models.CharField(max_length=32, help_text="A digest of what tells it from other decks.")
    contents = models.CharField(max_length=32, help_text="A digest of the deck as it was last imported.")
    deck = models.OneToOneField(Deck, models.SET_NULL, null=True, related_name="+")
    saved_at = models.DateTimeField(help_text="The deck's `updated_at`, as the import left it.")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["game", "identity"], name="imported_deck_unique")]

    def __str__(self) -> str:
        return self.identity


class ZoneRename(models.Model):
    """By these, a deck's earlier versions are read in the zones of today."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="zone_renames")
    old = models.CharField(max_length=64)
    new = models.CharField(max_length=64)
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.old} to {self.new}"


class Judgement(models.Model):
    """What a format was like when `Deck.was_legal` was last brought in line with it."""

    format = models.OneToOneField(Format, models.CASCADE, primary_key=True, related_name="+")
    game_revision = models.BigIntegerField(default=0)
    day = models.DateField(null=True)
    fingerprint = models.TextField()
    card_marks = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"{self.format} on {self.day}"
