"""The routes that belong to no app, and what views share."""

from typing import Any

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema, inline_serializer
from drf_spectacular.views import SpectacularSwaggerSplitView
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from config.middleware import CONTENT_SECURITY_POLICY


class HealthView(APIView):
    throttle_classes = []
    needs_no_scope = True

    @extend_schema(
        summary="Liveness", responses=inline_serializer("Health", {"status": serializers.CharField()})
    )
    def get(self, request: Request) -> Response:
        return Response({"status": "ok"}, headers={"Cache-Control": "no-store"})


@extend_schema(exclude=True)
class NoRouteView(APIView):
    permission_classes = [AllowAny]
    needs_no_scope = True

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        raise NotFound("There is no such route. Routes end in a slash, and /api/docs/ lists them.")


class DocsView(SpectacularSwaggerSplitView):
    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        # Swagger UI styles its elements inline.
        response["Content-Security-Policy"] = f"{CONTENT_SECURITY_POLICY}; style-src 'self' 'unsafe-inline'"
        return super().finalize_response(request, response, *args, **kwargs)


def validated(serializer: type[serializers.Serializer], data: Any, **options: Any) -> dict[str, Any]:
    """A request's body or parameters, checked against a serializer."""
    checker = serializer(data=data, **options)
    checker.is_valid(raise_exception=True)
    return checker.validated_data


def download(content: bytes, content_type: str, filename: str) -> HttpResponse:
    """A file to save. The name may hold any text."""
    safe_name = "".join(
        character if character.isprintable() and character not in '/\\"' else "_" for character in filename
    )
    disposition = content_disposition_header(as_attachment=True, filename=safe_name)
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})
