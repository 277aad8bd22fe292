from django.db import models
from django.db.models import Q

from accounts.models import User
from cards.models import Card, CardSet, Game


class Collection(models.Model):
    owner = models.ForeignKey(User, models.CASCADE, related_name="collections", db_index=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="collections")
    revision = models.BigIntegerField(default=0, help_text="Rises with every change.")
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "game"], name="collection_unique")]

    def __str__(self) -> str:
        return f"{self.owner}’s {self.game} collection"


class OwnedSet(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="sets", db_index=False)
    set = models.ForeignKey(CardSet, models.CASCADE, related_name="+")
    boxes = models.PositiveIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "set"], name="owned_set_unique"),
            models.CheckConstraint(condition=Q(boxes__gte=1), name="owned_set_has_boxes"),
        ]

    def __str__(self) -> str:
        return f"{self.boxes} × {self.set}"


class OwnedCard(models.Model):
    """Copies besides those in the collection's boxes."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="cards", db_index=False)
    card = models.ForeignKey(Card, models.CASCADE, related_name="owned")
    copies = models.PositiveIntegerField()
    # By public id, as on a deck's line, so that the copies outlive a deleted printing.
    printings = models.JSONField(null=True, blank=True, help_text="Some of the copies, as {id: copies}.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "card"], name="owned_card_unique"),
            models.CheckConstraint(condition=Q(copies__gte=1), name="owned_card_has_copies"),
        ]

    def __str__(self) -> str:
        return f"{self.copies} × {self.card}"
