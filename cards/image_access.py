"""Who may see a stored image: whoever may see a printing that has it."""

from contextlib import suppress

from django.http import HttpRequest
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.request import Request

from accounts.actors import Actor
from accounts.authentication import TokenAuthentication
from cards.models import Game, Printing


def viewer_of(request: HttpRequest) -> Actor:
    """A page asks for an image with its session's cookie, and a program with its API token."""
    with suppress(AuthenticationFailed, PermissionDenied):
        if found := TokenAuthentication().authenticate(Request(request)):
            return found[0]
    return request.user


def is_public_image(name: str) -> bool:
    return (
        Printing.objects.revealed().filter(image=name, card__game__is_public=True).exclude(image="").exists()
    )


def may_see_image(actor: Actor, name: str) -> bool:
    printings = Printing.objects.visible_to(actor).filter(card__game__in=Game.objects.visible_to(actor))
    return printings.filter(image=name).exclude(image="").exists()
