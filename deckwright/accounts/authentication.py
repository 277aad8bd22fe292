"""`Authorization: Token …` for the API."""

from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from deckwright.accounts.models import User
from deckwright.accounts.tokens import user_for


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := user_for(key):
            return user, None
        raise AuthenticationFailed("This token is not valid; it may have been revoked.")
