from django.db import models

from deckwright.cards.models import Game


class Format(models.Model):
    """A format of the game's definition, as a row that decks and lists can point at. Its rules stay there."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="formats")
    slug = models.SlugField(max_length=64)
    name = models.CharField(max_length=200)
    position = models.PositiveIntegerField(help_text="Its place in the definition; the first is the default.")

    class Meta:
        ordering = ["game_id", "position"]
        constraints = [models.UniqueConstraint(fields=["game", "slug"], name="format_slug_unique")]

    def __str__(self) -> str:
        return self.name
