"""Card faces by address: a card's stored image, or else a face drawn from its data."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from urllib.parse import quote, urlencode

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ObjectDoesNotExist
from django.db import Error
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotModified
from django.urls import path
from django.views.decorators.http import require_safe

from accounts.models import User
from cards.catalogue_cache import catalogue_of, open_catalogue
from cards.editing import get_game
from cards.image_access import viewer_of
from cards.images import discard_size, sized_image
from cards.media import asked_size, kept_for_good, size_url
from cards.redirects import to_current_slug
from config.conditional import holds
from config.image_hosts import may_load
from config.rate_limits import address_of, seconds_to_wait
from deckwright import __version__
from deckwright.catalogue import Catalogue
from deckwright.core.card import Card, Printing
from deckwright.core.limits import LIMITS
from deckwright.core.memo import ByteMemo
from deckwright.drafts.images import SIZES
from deckwright.rendering.face import draw_back, draw_face, size_of
from deckwright.rendering.pictures import fitted_png, is_whole
from deckwright.rendering.png import as_png
from deckwright.rendering.shapes import Drawing
from deckwright.rendering.svg import as_svg
from deckwright.rendering.versions import face_version

Handler = Callable[[HttpRequest], HttpResponse]

_FACE = re.compile(r"/games/([-\w]+)/cards/([-\w]+)/face\.(svg|png)")
_KINDS = {"svg": "image/svg+xml", "png": "image/png"}
_ZOOMS = {"small": 0.5, "normal": 1, "large": 1.5}
_VISITOR = AnonymousUser()
_CHOICES = ("printing", "face", "size")
# By what they are drawn from, so none is ever stale; and looked in only once the card may be seen.
_DRAWN: ByteMemo[bytes] = ByteMemo(LIMITS.cached_face_bytes)


def face_url(
    catalogue: Catalogue, card: Card, printing: Printing | None = None, *, size: str = "normal", face: int = 0
) -> str:
    """What a page shows for a card or one printing: a stored image, else an outside one, else a drawing."""
    if not face and not catalogue.definition.face.art:
        if name := _stored_name(_pictured(card, printing)):
            return size_url(name, size)
        for each in [printing] if printing else reversed(card.printings):
            if may_load(each.image_url):
                return each.image_url
    return drawn_url(catalogue, card, printing, size=size, face=face)


def drawn_url(
    catalogue: Catalogue, card: Card, printing: Printing | None = None, *, size: str = "normal", face: int = 0
) -> str:
    """The drawn face, even of a card that has a scan. `size` is that of the illustration in it."""
    has_art = catalogue.definition.face.art and not face
    return _face_address(catalogue, card, "svg", printing, face=face, size=size if has_art else "")


def png_url(catalogue: Catalogue, card: Card, printing: Printing | None = None, *, face: int = 0) -> str:
    """The face for programs that take no SVG: link previews and virtual tables."""
    return _face_address(catalogue, card, "png", printing, face=face)


def image_urls(catalogue: Catalogue, card: Card, face: int = 0) -> dict[str, str]:
    """By size, for other programs: as `face_url`, but a drawing is a PNG."""
    if not face and not catalogue.definition.face.art:
        if name := _stored_name(_pictured(card, None)):
            return {size: size_url(name, size) for size in SIZES}
        if outside := next((each for each in reversed(card.printings) if may_load(each.image_url)), None):
            return dict.fromkeys(SIZES, outside.image_url)
    drawn = png_url(catalogue, card, face=face)
    return {size: drawn if size == "normal" else f"{drawn}&size={size}" for size in SIZES}


def back_url(catalogue: Catalogue) -> str:
    return _address(catalogue, "back.png")


def game_image_url(catalogue: Catalogue, name: str) -> str:
    """An icon or the uploaded back, by the name that the definition calls it."""
    return _address(catalogue, f"images/{quote(name)}")


def stored_image(card: Card, printing: Printing | None = None, *, size: str = "large") -> bytes | None:
    """The image that this site holds, known to decode. One on another site is never fetched."""
    if name := _stored_name(_pictured(card, printing)):
        for _ in range(2):  # a damaged size is made again
            if (content := sized_image(name, size)) is None:
                break
            if is_whole(content):
                return content
            discard_size(name, size)
    return None


@require_safe
def face_svg(request: HttpRequest, game: str, slug: str) -> HttpResponse:
    return _face(request, game, slug, "svg")


@require_safe
def face_png(request: HttpRequest, game: str, slug: str) -> HttpResponse:
    return _face(request, game, slug, "png")


def drawn_before(get_response: Handler) -> Handler:
    """Middleware: send a public face that is held, without the work that pages need."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method == "GET" and (asked := _FACE.fullmatch(request.path_info)):
            game, slug, kind = asked.groups()
            request.get_host()  # refuses one that is not ours
            with suppress(Http404, ObjectDoesNotExist, Error):
                version = _asked_version(request, open_catalogue(_VISITOR, game), slug)
                if version == request.GET.get("v") and (
                    held := _DRAWN.held(_key(request, slug, kind, version))
                ):
                    return HttpResponse(
                        held, _KINDS[kind], headers=_headers(request, version, is_public=True)
                    )
        return get_response(request)

    return middleware


def _face(request: HttpRequest, game: str, slug: str, kind: str) -> HttpResponse:
    original, is_public = _opened(request, game, slug)
    if (card := _card(original, slug)).slug != slug:
        return to_current_slug(request, card)
    catalogue, card, printing, face = _asked(request, original, slug)
    version, size = face_version(catalogue, card, __version__), asked_size(request) or "normal"
    key = _key(request, slug, kind, version)

    def draw() -> bytes:
        if kind == "svg":
            return as_svg(_drawing(catalogue, card, printing, face, size))
        is_scanned = not face and not catalogue.definition.face.art
        if is_scanned and (content := stored_image(card, printing, size=size)):
            return fitted_png(
                content, *(round(side * _ZOOMS[size]) for side in size_of(catalogue.definition))
            )
        return as_png(_drawing(catalogue, card, printing, face, size), _ZOOMS[size])

    headers, counted = _headers(request, version, is_public=is_public), kind == "png" and not _DRAWN.held(key)
    return _served(request, _KINDS[kind], headers, lambda: _DRAWN.get(key, draw), counted=counted)


@require_safe
def back_png(request: HttpRequest, game: str) -> HttpResponse:
    return _of_game(request, game, back_image, counted=True)


def back_image(catalogue: Catalogue) -> bytes:
    def draw() -> bytes:
        name = catalogue.definition.face.back
        return as_png(draw_back(catalogue.definition, catalogue.supplements.image(name) if name else None))

    return catalogue.memo.get("back", draw)


@require_safe
def game_image(request: HttpRequest, game: str, name: str) -> HttpResponse:
    def read(catalogue: Catalogue) -> bytes:
        if (content := catalogue.supplements.image(name)) is None:
            raise Http404("There is no such image.")
        return content

    return _of_game(request, game, read, counted=False)


def _of_game(
    request: HttpRequest, game: str, read: Callable[[Catalogue], bytes], *, counted: bool
) -> HttpResponse:
    catalogue, is_public = _opened(request, game, None)
    headers = _headers(request, _version(catalogue), is_public=is_public)
    return _served(request, "image/png", headers, partial(read, catalogue), counted=counted)


def _served(
    request: HttpRequest, kind: str, headers: dict[str, str], draw: Callable[[], bytes], *, counted: bool
) -> HttpResponse:
    if holds(request, headers["ETag"]):
        return HttpResponseNotModified(headers=headers)
    if counted and (wait := seconds_to_wait("api", address_of(request))):
        return HttpResponse("Too many requests.", "text/plain", 429, headers={"Retry-After": str(wait)})
    return HttpResponse(draw(), kind, headers=headers)


def _headers(request: HttpRequest, version: str, *, is_public: bool) -> dict[str, str]:
    kept = kept_for_good() if request.GET.get("v") == version else "public, no-cache"
    return {"ETag": f'"{version}"', "Cache-Control": kept if is_public else "private, no-cache"}


def _key(request: HttpRequest, slug: str, kind: str, version: str) -> tuple[str | None, ...]:
    return (version, slug, kind, *map(request.GET.get, _CHOICES))


def _asked_version(request: HttpRequest, catalogue: Catalogue, slug: str) -> str:
    if language := request.GET.get("lang"):
        catalogue = catalogue.in_language(language)
    return face_version(catalogue, _card(catalogue, slug), __version__)


def _opened(request: HttpRequest, game: str, slug: str | None) -> tuple[Catalogue, bool]:
    """The catalogue to draw from, and whether it is the one that visitors see.

    Asking as a visitor first leaves the session unread, so that a public face does not vary by cookie.
    """
    with suppress(Http404):
        public = open_catalogue(_VISITOR, game)
        if not (public.is_veiled and slug):
            return public, True
        if request.GET.get("v") == _asked_version(request, public, slug):
            return public, True
    viewer = viewer_of(request)
    stored = get_game(viewer, game)
    if slug and isinstance(viewer, User) and catalogue_of(stored).is_veiled:
        in_own_decks = stored.cards.filter(slug=slug, entries__deck__owner=viewer)
        stored.shown_cards = frozenset(in_own_decks.values_list("pk", flat=True))
    return catalogue_of(stored), False


def _card(catalogue: Catalogue, slug: str) -> Card:
    if (card := catalogue.get(slug)) is None:
        raise Http404("There is no such card.")
    return card


def _asked(
    request: HttpRequest, catalogue: Catalogue, slug: str
) -> tuple[Catalogue, Card, Printing | None, int]:
    """The language, printing and face that a drawn face's address names."""
    if language := request.GET.get("lang"):
        catalogue = catalogue.in_language(language)
    card, key = _card(catalogue, slug), request.GET.get("printing")
    printing = next((each for each in card.printings if each.id == key), None)
    if key and printing is None:
        raise Http404("The card has no such printing.")
    if (face := request.GET.get("face") or "0") not in map(str, range(len(card.faces) + 1)):
        raise Http404("The card has no such face.")
    return catalogue, card, printing, int(face)


def _drawing(catalogue: Catalogue, card: Card, printing: Printing | None, face: int, size: str) -> Drawing:
    art = stored_image(card, printing, size=size) if catalogue.definition.face.art and not face else None
    # The footer credits the printing whose illustration is shown.
    return draw_face(catalogue, card, _pictured(card, printing) if art else printing, face, art)


def _pictured(card: Card, printing: Printing | None) -> Printing | None:
    """The printing that was chosen, or else the newest that has a stored image."""
    return printing or next((each for each in reversed(card.printings) if each.image), None)


def _stored_name(printing: Printing | None) -> str:
    return printing.image.removeprefix(settings.MEDIA_URL) if printing and printing.image else ""


def _face_address(
    catalogue: Catalogue, card: Card, kind: str, printing: Printing | None, **choices: object
) -> str:
    choices = {"printing": printing and printing.id, **choices, "lang": catalogue.language}
    query = urlencode({name: value for name, value in choices.items() if value})
    path = f"/games/{catalogue.definition.slug}/cards/{card.slug}/face.{kind}"
    return f"{path}?v={face_version(catalogue, card, __version__)}{query and '&'}{query}"


def _address(catalogue: Catalogue, rest: str) -> str:
    return f"/games/{catalogue.definition.slug}/{rest}?v={_version(catalogue)}"


def _version(catalogue: Catalogue) -> str:
    return f"{catalogue.edition}-{__version__}"


urlpatterns = [
    path("games/<slug:game>/cards/<slug:slug>/face.svg", face_svg, name="card-face"),
    path("games/<slug:game>/cards/<slug:slug>/face.png", face_png, name="card-face-png"),
    path("games/<slug:game>/back.png", back_png, name="card-back"),
    path("games/<slug:game>/images/<path:name>", game_image, name="game-image"),
]
