"""Trading a password for a token, and what a token can learn of itself."""

from typing import Any, cast

from django.contrib.auth import authenticate
from django.urls import path
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.models import Token
from accounts.scopes import SCOPES, read_scopes
from accounts.tokens import create_token, revoke_token
from config.api.throttling import SignInThrottle
from config.api.views import validated
from deckwright.core.problems import refuse

_NOT_KEPT = {"Cache-Control": "no-store"}


def _scopes(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.ChoiceField(list(SCOPES)), **options)


class CredentialsSerializer(serializers.Serializer):
    username = serializers.CharField(max_length=150)
    password = serializers.CharField(max_length=1024, trim_whitespace=False)
    name = serializers.CharField(
        max_length=100, default="", allow_blank=True, help_text="What the token is for."
    )
    scopes = _scopes(required=False, allow_null=True, help_text="A token with none has them all.")
    expires_at = serializers.DateTimeField(required=False, allow_null=True, help_text="By default, never.")


class TokenSerializer(serializers.Serializer):
    token = serializers.CharField(help_text="Shown this once.")
    scopes = _scopes()
    expires_at = serializers.DateTimeField(allow_null=True)


class MeSerializer(serializers.Serializer):
    username = serializers.CharField(source="user.username")
    staff = serializers.BooleanField(source="user.is_staff")
    token_name = serializers.CharField(source="name", allow_blank=True)
    scopes = _scopes(help_text="Those that this token has.")
    expires_at = serializers.DateTimeField(allow_null=True)


class TokenView(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]
    throttle_classes = [SignInThrottle]

    @extend_schema(
        summary="Get an API token",
        request=CredentialsSerializer,
        responses=TokenSerializer,
        examples=[OpenApiExample("Sign in", {"username": "admin", "password": "…"}, request_only=True)],
    )
    def post(self, request: Request) -> Response:
        given = validated(CredentialsSerializer, request.data)
        user = authenticate(request._request, username=given["username"], password=given["password"])
        if user is None:
            raise refuse("bad_credentials", "The username or the password is wrong.")
        scopes, expires_at = read_scopes(given.get("scopes") or ()), given.get("expires_at")
        secret = create_token(actor=user, name=given["name"], scopes=scopes, expires_at=expires_at)
        made = {"token": secret, "scopes": scopes or list(SCOPES), "expires_at": expires_at}
        return Response(TokenSerializer(made).data, headers=_NOT_KEPT)


class OwnTokenView(APIView):
    permission_classes = [IsAuthenticated]
    needs_no_scope = True

    @property
    def token(self) -> Token:
        return cast(Token, self.request.auth)


class MeView(OwnTokenView):
    @extend_schema(
        operation_id="auth_me", summary="Whose token this is, and what it may do", responses=MeSerializer
    )
    def get(self, request: Request) -> Response:
        shown = MeSerializer(self.token).data
        return Response({**shown, "scopes": shown["scopes"] or list(SCOPES)}, headers=_NOT_KEPT)


class RevokeView(OwnTokenView):
    @extend_schema(operation_id="auth_revoke", summary="End this token", request=None, responses={204: None})
    def post(self, request: Request) -> Response:
        revoke_token(actor=self.token.user, token_id=self.token.pk)
        return Response(status=204)


urlpatterns = [
    path("auth/token/", TokenView.as_view(), name="token"),
    path("auth/me/", MeView.as_view(), name="me"),
    path("auth/revoke/", RevokeView.as_view(), name="token-revoking"),
]
