"""Serving stored card images."""

from django.conf import settings
from django.core.files.storage import default_storage
from django.http import (
    FileResponse,
    Http404,
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    HttpResponseNotModified,
    HttpResponseRedirect,
)
from django.urls import re_path
from django.views.decorators.http import require_safe

from cards.image_access import is_public_image, may_see_image, viewer_of
from cards.images import sized_image
from config.admission import Busy
from config.conditional import holds
from deckwright.core.text import listed
from deckwright.drafts.images import SIZES

_PRIVATE = "private, no-cache"


def kept_for_good() -> str:
    """For a public image whose address changes with it. A CDN asks again sooner: the card may be hidden."""
    return f"public, max-age=31536000, s-maxage={settings.CDN_SECONDS}, immutable"


def size_url(name: str, size: str) -> str:
    """The address of one size of a stored image."""
    return f"{settings.MEDIA_URL}{name}?size={size}"


def asked_size(request: HttpRequest) -> str | None:
    if (size := request.GET.get("size")) is not None and size not in SIZES:
        raise Http404(f"The size can be {listed(list(SIZES), 'or')}.")
    return size


@require_safe
def image(request: HttpRequest, name: str) -> HttpResponseBase:
    """With no `size`, the file as it was uploaded."""
    size = asked_size(request)
    # Asking as a visitor first leaves the session unread, so that a public image does not vary by cookie.
    is_public = is_public_image(name)
    if not (is_public or may_see_image(viewer_of(request), name)):
        raise Http404("There is no such image.")
    headers = {"ETag": f'"{size or "original"}"', "Cache-Control": kept_for_good() if is_public else _PRIVATE}
    if holds(request, headers["ETag"]):
        return HttpResponseNotModified(headers=headers)
    if size:
        try:
            if content := sized_image(name, size):
                return HttpResponse(content, "image/webp", headers=headers)
        except Busy:  # many sizes are waiting to be made, so this once the browser can shrink the original
            return HttpResponseRedirect(request.path, headers={"Cache-Control": "no-store"})
        raise Http404("There is no such image.")
    try:
        return FileResponse(default_storage.open(name), headers=headers)
    except OSError:
        raise Http404("There is no such image.") from None


urlpatterns = [
    re_path(r"^(?P<name>cards/[0-9a-f]{2}/\w{40,60}\.(?:png|jpg|webp|gif))\Z", image, name="card-image")
]
