"""These tables stay out of backups. So a cursor from before a restore is known: its ledger is gone."""

import secrets

from django.db import models

from accounts.models import User
from cards.models import Game


def new_key() -> str:
    return secrets.token_hex(8)


class Ledger(models.Model):
    """The order in which one collection of things changed, as one audience sees it."""

    is_backed_up = False

    name = models.CharField(max_length=100, unique=True)
    key = models.CharField(max_length=16, default=new_key, help_text="In each of its cursors.")
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="+")
    account = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    edition = models.CharField(max_length=100, blank=True, help_text="Of what it was last compared with.")
    position = models.BigIntegerField(default=0, help_text="That of its newest entry.")
    horizon = models.BigIntegerField(default=0, help_text="Deletions up to here have been forgotten.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class LedgerEntry(models.Model):
    """The last change to one thing."""

    is_backed_up = False

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="entries", db_index=False)
    item = models.CharField(max_length=200, help_text="Its slug, code or id.")
    position = models.BigIntegerField()
    stamp = models.CharField(max_length=16, blank=True, help_text="Changes if its JSON may have.")
    digest = models.CharField(max_length=16, blank=True, help_text="Of its JSON. Blank once it has gone.")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["ledger", "item"], name="ledger_entry_unique")]
        indexes = [models.Index(fields=["ledger", "position"], name="ledger_order")]

    def __str__(self) -> str:
        return self.item
