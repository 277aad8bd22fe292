"""A stock DRF viewset at its best: one flat table, no middleware, no authentication, a kept connection."""

import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application

settings.configure(
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    USE_I18N=False,
    DATABASES={
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": os.environ["PEER_DATABASE"],
            "CONN_MAX_AGE": None,
            "OPTIONS": {"init_command": "PRAGMA cache_size=-200000"},
        }
    },
    REST_FRAMEWORK={
        "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
        "DEFAULT_AUTHENTICATION_CLASSES": [],
        "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
        "PAGE_SIZE": 50,
        "UNAUTHENTICATED_USER": None,
    },
)
application = get_wsgi_application()

import django_filters.rest_framework as django_filters  # noqa: E402
from django.db import models  # noqa: E402
from rest_framework import decorators, filters, response, routers, serializers, viewsets  # noqa: E402


class Card(models.Model):
    slug = models.TextField(unique=True)
    name = models.TextField()
    type = models.TextField()
    text = models.TextField()
    side = models.TextField()
    color = models.TextField()
    level = models.IntegerField(null=True)
    cost = models.IntegerField(null=True)
    power = models.IntegerField(null=True)
    soul = models.IntegerField(null=True)
    traits = models.TextField()
    card_set = models.TextField()
    number = models.TextField()
    rarity = models.TextField()
    flavour = models.TextField()
    image_url = models.TextField()

    class Meta:
        app_label = "peer"
        db_table = "cards"
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class CardSerializer(serializers.ModelSerializer):
    class Meta:
        model = Card
        fields = [field.name for field in Card._meta.fields]


class NameSerializer(serializers.ModelSerializer):
    class Meta:
        model = Card
        fields = ["slug", "name"]


class CardFilter(django_filters.FilterSet):
    class Meta:
        model = Card
        fields = {"color": ["exact"], "level": ["lte"]}


class CardViewSet(viewsets.ReadOnlyModelViewSet):
    queryset = Card.objects.all()
    serializer_class = CardSerializer
    lookup_field = "slug"
    filter_backends = [django_filters.DjangoFilterBackend, filters.SearchFilter, filters.OrderingFilter]
    filterset_class = CardFilter
    search_fields = ["text"]
    ordering_fields = ["power", "level", "id"]

    @decorators.action(detail=False)
    def autocomplete(self, request):
        """Names that start so, from the index; and only if those are too few, names that hold the text."""
        typed, names = request.query_params["q"], Card.objects.only("slug", "name").order_by("name", "id")
        cards = list(names.filter(name__istartswith=typed)[:20])
        if len(cards) < 20:
            cards += names.filter(name__icontains=typed).exclude(name__istartswith=typed)[: 20 - len(cards)]
        return response.Response(NameSerializer(cards, many=True).data)


router = routers.SimpleRouter()
router.register("cards", CardViewSet)
urlpatterns = router.urls
