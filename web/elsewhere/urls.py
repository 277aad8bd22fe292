from django.urls import path

from web.elsewhere import embedding, sitemaps

urlpatterns = [
    path("decks/<slug:key>/embed/", embedding.embedded_deck, name="deck-embed"),
    path("previews.js", embedding.previews_script, name="previews-script"),
    path("robots.txt", sitemaps.robots),
    path("sitemap.xml", sitemaps.index, name="sitemap"),
    path("sitemap-<slug:section>.xml", sitemaps.part, name="sitemap-part"),
]
