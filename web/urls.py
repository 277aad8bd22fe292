"""Every page, by the part of the site that it belongs to."""

from django.urls import include, path

urlpatterns = [
    path("", include("web.browse.urls")),
    path("", include("web.accounts.urls")),
    path("", include("web.bring.urls")),
    path("", include("web.releases.urls")),
    path("", include("web.decks.urls")),
    path("", include("web.collection.urls")),
    path("", include("web.metagame.urls")),
    path("", include("web.events.urls")),
    path("", include("web.edit.urls")),
    path("", include("web.community.urls")),
    path("", include("web.play.urls")),
    path("", include("web.jobs.urls")),
    path("", include("web.elsewhere.urls")),
    path("", include("cards.face_images")),
]
