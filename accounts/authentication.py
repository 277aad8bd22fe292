"""`Authorization: Token …` for the API."""

from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from accounts.models import User
from accounts.tokens import user_for

PROVEN_USER = "deckwright.user"  # in `META`: whose token a request had, when a job sends it again


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        # Most requests are visitors', and DRF's own look for the header is slow enough to show.
        if "HTTP_AUTHORIZATION" not in (meta := request._request.META):
            return None
        if (proven := meta.get(PROVEN_USER)) is None:
            return super().authenticate(request)
        if user := User.objects.filter(pk=proven, is_active=True).first():
            return user, None
        raise AuthenticationFailed("This account has been closed.")

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := user_for(key):
            return user, None
        raise AuthenticationFailed("This token is not valid; it may have been revoked.")
