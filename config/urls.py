"""Where each app's routes and pages are mounted."""

from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path, re_path

from config.api.documents import SchemaView
from config.api.views import DocsView, HealthView, NoRouteView

admin.site.site_header = admin.site.site_title = "Deckwright"
admin.site.index_title = "Games, cards and decks"

api: list[URLPattern | URLResolver] = [
    path("health/", HealthView.as_view(), name="health"),
    path("", include("cards.api.urls")),
    path("", include("decks.api.urls")),
    path("", include("validation.api.urls")),
    path("", include("authoring.api.urls")),
    path("", include("authoring.api.images")),
    path("", include("playtest.api.urls")),
    path("", include("community.api.urls")),
    path("", include("ownership.api")),
    path("", include("metagame.api")),
    path("", include("events.api")),
    path("", include("sync.api")),
    path("", include("web.elsewhere.oembed")),
    path("", include("jobs.api")),
    path("", include("accounts.api")),
    re_path(r"", NoRouteView.as_view(), name="no-route"),
]

urlpatterns = [
    path("api/v1/", include((api, "api"))),
    path("api/schema/", SchemaView.as_view(), name="schema"),
    path("api/docs/", DocsView.as_view(), name="api-docs"),
    path("admin/", admin.site.urls),
    path("media/", include("cards.media")),
    path("", include("web.urls")),
]

# A form's temporary files and the session are written outside any view, and can meet a full disk there.
handler400 = "config.full_disk.bad_request"
handler500 = "config.full_disk.server_error"
