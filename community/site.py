"""The site's own settings: its name and look, its home page, and who may publish."""

import hashlib
import io
from collections.abc import Collection, Mapping
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse

from accounts.actors import Actor, is_staff
from accounts.models import User
from cards.card_reader import query_rows
from cards.models import Game
from community.colours import read_colour
from community.models import Publishing, SiteSettings
from deckwright.core.problems import Conflict, Problem, placed, refuse
from deckwright.drafts.pixels import settled

_LOGO_SIDE = 400
_SHOWN = [each.attname for each in SiteSettings._meta.concrete_fields if each.name != "logo"]
_SETTINGS = f"SELECT {', '.join(_SHOWN)} FROM community_sitesettings WHERE id = 1"


def site_settings() -> SiteSettings:
    """Without its logo. In plain SQL, as every page needs it."""
    rows = list(query_rows(_SETTINGS, []))
    return SiteSettings.from_db("default", _SHOWN, rows[0]) if rows else SiteSettings(pk=1)


def site_of(request: HttpRequest) -> SiteSettings:
    """Read once for a request."""
    if "site_settings" not in vars(request):
        vars(request)["site_settings"] = site_settings()
    return vars(request)["site_settings"]


def logo_url(site: SiteSettings) -> str | None:
    return f"{reverse('site-logo')}?v={site.logo_digest}" if site.logo_digest else None


def require_staff(actor: Actor) -> None:
    if not is_staff(actor):
        raise PermissionDenied("Only the site’s staff may do that.")


@transaction.atomic
def update_site(*, actor: Actor, given: Mapping[str, Any]) -> SiteSettings:
    """Change what is given: the model's fields, and the `featured` games. An empty `logo` removes it."""
    require_staff(actor)
    values = {key: given[key] for key in ("home_game", "publishing") if key in given}
    values |= {key: " ".join(given[key].split()) for key in ("name", "tagline") if key in given}
    if values.get("name") == "":
        raise refuse("required", "The site needs a name.", field="name")
    if "colour" in given:
        values["colour"] = read_colour(given["colour"])
    if "logo" in given:
        logo = values["logo"] = given["logo"] and settle_logo(given["logo"])
        values["logo_digest"] = hashlib.sha256(logo).hexdigest()[:16] if logo else ""
    site, _ = SiteSettings.objects.update_or_create(pk=1, defaults=values)
    if "publishers" in given:
        site.publishers.set(given["publishers"])
    if "featured" in given:
        _feature_only(given["featured"])
    return site


def settle_logo(content: bytes) -> bytes:
    """A PNG of the image's pixels and nothing else."""
    output = io.BytesIO()
    with placed(field="logo"):
        settled(content, _LOGO_SIDE).save(output, "PNG")
    return output.getvalue()


def feature_game(*, actor: Actor, game: Game, featured: bool) -> None:
    """Anyone may send back the value that stands."""
    if featured != game.is_featured:
        require_staff(actor)
        Game.objects.filter(pk=game.pk).update(is_featured=featured)
        game.is_featured = featured


def may_publish(actor: Actor) -> bool:
    if is_staff(actor) or (site := site_settings()).publishing == Publishing.ANYONE:
        return True
    is_listed = isinstance(actor, User) and site.publishers.filter(pk=actor.pk).exists()
    return site.publishing == Publishing.APPROVED and is_listed


def require_publisher(actor: Actor, game: Game | None = None) -> None:
    """Before a private game, or a new one, is made public."""
    if game and game.is_hidden:
        message = f"The site’s staff have hidden {game.name}. It cannot be published until they unhide it."
        raise Conflict(Problem("game_hidden", message, "public"))
    if not may_publish(actor):
        raise PermissionDenied("On this site, the staff decide which games are published. Ask one of them.")


def _feature_only(games: Collection[Game]) -> None:
    chosen = [game.pk for game in games]
    Game.objects.filter(is_featured=True).exclude(pk__in=chosen).update(is_featured=False)
    Game.objects.filter(is_featured=False, pk__in=chosen).update(is_featured=True)
