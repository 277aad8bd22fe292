import hashlib

from django.db import models
from django.db.models import Q

from accounts.actors import Actor, is_staff
from accounts.models import User
from deckwright.definition.schema import Definition
from deckwright.definition.source import Source, read_stored


class GameQuerySet(models.QuerySet["Game"]):
    def editable_by(self, actor: Actor) -> "GameQuerySet":
        if is_staff(actor):
            return self
        return self.filter(maintainers=actor) if isinstance(actor, User) else self.none()

    def visible_to(self, actor: Actor) -> "GameQuerySet":
        if is_staff(actor):
            return self
        if not isinstance(actor, User):
            return self.filter(is_public=True)
        return self.filter(Q(is_public=True) | _has_member(actor))

    def joined_by(self, user: User) -> "GameQuerySet":
        """The games that an account maintains or tests."""
        return self.filter(_has_member(user))

    def outlined(self) -> "GameQuerySet":
        """For a list: each with its `outline`, and without its definition."""
        return self.select_related("parsed").defer("source", "parsed__document")


def _has_member(user: User) -> Q:
    return Q(pk__in=user.maintained_games.values("pk")) | Q(pk__in=user.tested_games.values("pk"))


class Game(models.Model):
    slug = models.SlugField(max_length=64, unique=True)
    name = models.CharField(max_length=200)
    # Kept as text: JSON columns lose comments, and PostgreSQL's lose the order of zones and formats.
    source = models.TextField("definition", help_text="The text of game.yaml.")
    maintainers = models.ManyToManyField(User, related_name="maintained_games", blank=True)
    owner = models.ForeignKey(
        User,
        models.SET_NULL,
        related_name="owned_games",
        null=True,
        blank=True,
        help_text="The maintainer who invites and removes people. With none, the site's staff do.",
    )
    testers = models.ManyToManyField(
        User, related_name="tested_games", blank=True, help_text="They may see the game while it is private."
    )
    is_public = models.BooleanField("public", default=False)
    is_featured = models.BooleanField(
        "featured", default=False, db_default=False, help_text="Leads the home page while it is public."
    )
    is_hidden = models.BooleanField(
        "hidden",
        default=False,
        db_default=False,
        editable=False,
        help_text="Made private by staff, and kept so until they unhide it.",
    )
    revision = models.BigIntegerField(
        default=0, editable=False, help_text="Rises with every change to the game."
    )

    objects = GameQuerySet.as_manager()
    # Never stored. They say which hidden cards `catalogue_of` shows for this instance: by default, none.
    viewer: Actor | None = None  # who opened it
    shown_cards: frozenset[int] = frozenset()  # by id, those of the deck that it was opened for

    class Meta:
        ordering = ["name", "slug"]
        constraints = [
            models.CheckConstraint(
                condition=Q(is_hidden=False) | Q(is_public=False), name="hidden_game_is_private"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def definition(self) -> Definition:
        return self.read_source().definition

    @property
    def outline(self) -> "ParsedDefinition":
        """What a list of games shows of the definition."""
        stored = getattr(self, "parsed", None) if "source" in self.get_deferred_fields() else None
        return stored or ParsedDefinition.of(self.read_source())

    def read_source(self) -> Source:
        def kept_document() -> str | None:
            kept = ParsedDefinition.objects.filter(pk=self.pk, digest=digest_of(self.source))
            return kept.values_list("document", flat=True).first()

        return read_stored(self.source, kept_document)


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class ParsedDefinition(models.Model):
    """Derived from a game's `source`, so that no read has to parse YAML."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="parsed")
    digest = models.CharField(max_length=64, help_text="Of the text that this was read from.")
    document = models.TextField(help_text="The text's data, as JSON.")
    description = models.TextField(blank=True)
    formats = models.JSONField(help_text="Their slugs, in order.")
    has_art = models.BooleanField(help_text="Whether a printing's image is only the art of a drawn face.")
    has_engine = models.BooleanField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.digest

    @classmethod
    def of(cls, source: Source) -> "ParsedDefinition":
        definition = source.definition
        return cls(
            digest=digest_of(source.text),
            document=source.document,
            description=definition.description,
            formats=list(definition.formats),
            has_art=bool(definition.face.art),
            has_engine=definition.playtest is not None,
        )


class GameImage(models.Model):
    """An icon or a card back, by the name that the definition calls it. It is small, so it is kept here."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="images", db_index=False)
    name = models.CharField(max_length=200)
    content = models.BinaryField(help_text="A PNG or JPEG that this site encoded.")

    class Meta:
        ordering = ["game_id", "name"]
        constraints = [models.UniqueConstraint(fields=["game", "name"], name="game_image_unique")]

    def __str__(self) -> str:
        return self.name
