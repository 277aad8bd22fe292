"""The site's own look, notices and moderation on any page: `{% load community %}`."""

from typing import Any

from django import template
from django.template.context import Context

from accounts.models import User
from cards.editing import can_edit
from cards.models import Game
from community import moderation
from community.colours import masthead_colour
from community.members import role_of
from community.models import DEFAULT_SITE_NAME, Hiding, Report, ReportStatus, SiteSettings
from community.site import logo_url, may_publish, site_of
from decks.models import Deck

register = template.Library()
register.filter("logo_url", logo_url)
register.filter("masthead_colour", masthead_colour)
register.filter("may_publish", may_publish)


@register.simple_tag(takes_context=True)
def current_site(context: Context) -> SiteSettings:
    """A page that is drawn with no request tells of a failure, perhaps the database's, so it asks nothing."""
    return site_of(context["request"]) if "request" in context else SiteSettings()


@register.filter
def has_own_name(site: SiteSettings) -> bool:
    return site.name != DEFAULT_SITE_NAME


@register.filter
def open_reports(game: Game, user: User) -> int:
    return Report.objects.moderated_by(user).filter(game=game, status=ReportStatus.OPEN).count()


@register.inclusion_tag("community/unread.html", takes_context=True)
def unread_notices(context: Context) -> dict[str, Any]:
    if not isinstance(user := context.get("user"), User):
        return {}
    return {"unread": list(user.notices.filter(is_read=False).values_list("text", flat=True))}


@register.inclusion_tag("community/hidden_banner.html", takes_context=True)
def hidden_banner(context: Context, subject: Game | Deck) -> dict[str, Any]:
    if not (subject.is_hidden and (hiding := Hiding.objects.about(subject).first())):
        return {}
    user = context["request"].user
    return {
        "hiding": hiding,
        "kind": moderation.kind_of(subject),
        "path": moderation.path_of(subject),
        "tells_why": isinstance(subject, Deck) or can_edit(user, subject),
        "can_unhide": moderation.can_unhide(user, hiding),
    }


@register.inclusion_tag("community/links.html", takes_context=True)
def moderation_links(context: Context, subject: Game | Deck) -> dict[str, Any]:
    """List items: Report, Hide, and for a game's members, People."""
    user = context["request"].user
    is_own = user.is_authenticated and subject.owner_id == user.pk
    return {
        "kind": moderation.kind_of(subject),
        "path": moderation.path_of(subject),
        "is_member": isinstance(subject, Game) and role_of(user, subject),
        "can_report": not (is_own or subject.is_hidden),
        "can_hide": not subject.is_hidden and moderation.can_moderate(user, subject),
    }
