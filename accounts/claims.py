"""Accounts that an import made. Nobody can sign in to one until its owner has chosen a password."""

from collections.abc import Iterable

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.tokens import default_token_generator
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from accounts.models import User
from deckwright.core.safe_csv import write_csv


def unclaimed() -> QuerySet[User]:
    return User.objects.filter(
        password__startswith=UNUSABLE_PASSWORD_PREFIX,
        last_login=None,
        is_active=True,
        is_staff=False,
        is_superuser=False,
    )


def claim_sheet(accounts: Iterable[User], site: str) -> bytes:
    """CSV with a link for each. Like one to reset a password, it works once, and for three days."""

    def link(user: User) -> str:
        parts = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
        return site.rstrip("/") + reverse("new-password", args=parts)

    return write_csv(
        [("Username", "Email", "Link"), *((each.username, each.email, link(each)) for each in accounts)]
    )
