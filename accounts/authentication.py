"""`Authorization: Token …` for the API."""

from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.request import Request

from accounts.models import Token, User
from accounts.scopes import scopes_for
from accounts.tokens import token_for
from deckwright.core.text import listed

PROVEN_USER = "deckwright.user"  # in `META`: whose token a request had, when a job sends it again


class TokenAuthentication(authentication.TokenAuthentication):
    """It also holds a token to its scopes, since no view can leave this out as it could a permission."""

    def authenticate(self, request: Request) -> tuple[User, Token | None] | None:
        # Most requests are visitors', and DRF's own look for the header is slow enough to show.
        if "HTTP_AUTHORIZATION" not in (meta := request._request.META):
            return None
        if (proven := meta.get(PROVEN_USER)) is None:
            if (found := super().authenticate(request)) and found[1].scopes:
                _require_scope(request, found[1].scopes)
            return found
        if user := User.objects.filter(pk=proven, is_active=True).first():
            return user, None
        raise AuthenticationFailed("This account has been closed.")

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        if (token := token_for(key)) is None:
            raise AuthenticationFailed("This token is not valid; it may have been revoked.")
        if token.has_expired:
            message = f"This token expired at {token.expires_at:%Y-%m-%d %H:%M} UTC; get a new one."
            raise AuthenticationFailed(message, "token_expired")
        return token.user, token


def _require_scope(request: Request, held: list[str]) -> None:
    needed = scopes_for((request.parser_context or {}).get("view"), request.method or "")
    if needed is not None and not any(scope in held for scope in needed):
        wanted = f"the scope {listed(needed, 'or', most=len(needed))}" if needed else "every scope"
        raise PermissionDenied(
            f"This needs a token with {wanted}; yours has {listed(held)}.", "missing_scope"
        )
