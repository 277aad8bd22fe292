import re
from typing import ClassVar

from django.contrib.auth import models as auth
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

_LONGEST_NAME = 150


class UserManager(auth.UserManager["User"]):
    use_in_migrations = False

    def alike(self, username: str) -> models.QuerySet["User"]:
        """The accounts with this name in any case. SQLite's own comparison knows only A to Z."""
        username = User.normalize_username(username)
        if len(username) > _LONGEST_NAME or not username.isprintable():
            return self.none()
        if username.isascii():
            return self.alias(lower=Lower("username")).filter(lower=Lower(models.Value(username)))
        return self.filter(username__iregex=f"^{re.escape(username)}$")

    def named(self, username: str) -> "User | None":
        """Where “Émile” and “émile” both signed up under release 1.0, each goes by the exact spelling."""
        found = list(self.alike(username))
        exact = (user for user in found if user.username == User.normalize_username(username))
        return found[0] if len(found) == 1 else next(exact, None)

    def get_by_natural_key(self, username: str | None) -> "User":
        """Every way of signing in comes here."""
        if user := self.named(username or ""):
            return user
        raise User.DoesNotExist


class User(AbstractUser):
    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        ordering = ["username"]
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="username_unique_in_any_case",
                violation_error_message="That name is taken.",
            )
        ]


class Token(models.Model):
    """An API token. Only its hash is kept, so a stolen database signs nobody in."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    prefix = models.CharField(
        max_length=8, editable=False, help_text="How the token starts, to tell it from others."
    )
    scopes = models.JSONField(null=True, blank=True, help_text="What it may do. With none, it has them all.")
    expires_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.name or 'Token'} ({self.prefix}…)"

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class FirstAnswer(models.Model):
    """What a request with an `Idempotency-Key` was told, for its retries. It is kept for a day."""

    is_backed_up = False

    account = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    key = models.CharField(max_length=64, unique=True, help_text="A digest of the key and whose it is.")
    request = models.CharField(max_length=64, help_text="A digest of the route and the body.")
    status = models.PositiveSmallIntegerField(null=True, help_text="None until it has been answered.")
    headers = models.JSONField(default=dict)
    content = models.BinaryField(help_text="Deflated.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.key


class Tally(models.Model):
    """No less than what an account has of one quota, so that most writes need not count its rows."""

    account = models.ForeignKey(User, models.CASCADE, related_name="tallies", db_index=False)
    quota = models.CharField(max_length=40)
    amount = models.BigIntegerField(default=0)

    class Meta:
        verbose_name_plural = "tallies"
        constraints = [models.UniqueConstraint(fields=["account", "quota"], name="tally_unique")]

    def __str__(self) -> str:
        return f"{self.quota}: {self.amount}"
