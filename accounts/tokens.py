"""Making, checking and revoking API tokens."""

import hashlib
import secrets
from collections.abc import Collection
from datetime import datetime

from django.http import Http404
from django.utils import timezone

from accounts.actors import Actor, require_user
from accounts.models import Token, User
from accounts.scopes import read_scopes
from deckwright.core.problems import refuse


def create_token(
    *, actor: Actor, name: str = "", scopes: Collection[str] = (), expires_at: datetime | None = None
) -> str:
    """A new token's secret, which is never shown again. With no scopes it has them all."""
    if expires_at and expires_at <= timezone.now():
        raise refuse("past_expiry", "This time has passed already.", field="expires_at")
    secret = secrets.token_hex(24)
    Token.objects.create(
        user=require_user(actor),
        name=name,
        digest=digest_of(secret),
        prefix=secret[:8],
        scopes=read_scopes(scopes) or None,
        expires_at=expires_at,
    )
    return secret


def revoke_token(*, actor: Actor, token_id: int) -> None:
    if not Token.objects.filter(user=require_user(actor), pk=token_id).delete()[0]:
        raise Http404("There is no such token.")


def user_for(secret: str) -> User | None:
    return token.user if (token := token_for(secret)) and not token.has_expired else None


def token_for(secret: str) -> Token | None:
    """Even one that has expired."""
    return Token.objects.select_related("user").filter(digest=digest_of(secret), user__is_active=True).first()


def digest_of(secret: str) -> str:
    # 192 random bits cannot be guessed, so a slow password hash would add cost and no safety.
    return hashlib.sha256(secret.encode()).hexdigest()
