"""Events and their lists."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import django_filters
from django.db.models import Count, QuerySet
from django.http import Http404, HttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.idempotency import idempotent
from cards.api.base import actor_of
from cards.catalogue_cache import catalogue_of
from cards.editing import get_game
from config.api.throttling import HeavyThrottle
from config.api.views import download, validated
from decks.filters import StrictBooleanFilter
from decks.services import get_deck
from deckwright.core.limits import LIMITS
from deckwright.core.problems import placed, refuse
from events import serializers, services
from events.access import get_event, get_registration, judged, require_organiser, shown_registrations
from events.exports import CONTENT_TYPES, EXPORTS, export_event, registration_json
from events.models import Event, Registration
from events.placings import Placings, placings_given, placings_in
from jobs.api import long_work
from validation.api.deck_input import body_of, submitted_deck

_EVENT_ID = OpenApiParameter("id", str, OpenApiParameter.PATH, description="The event's id.")
_LIST_ID = OpenApiParameter("registration", str, OpenApiParameter.PATH, description="The registration's id.")


class EventFilter(django_filters.FilterSet):
    game = django_filters.CharFilter("game__slug", help_text="The game's slug.")
    format = django_filters.CharFilter("format__slug")
    published = StrictBooleanFilter(method="filter_published")

    def filter_published(self, events: QuerySet[Event], name: str, value: bool) -> QuerySet[Event]:
        return events.filter(published_at__isnull=not value)


def _shown(request: Request, event: Event) -> dict[str, Any]:
    vars(event).setdefault("players", event.registrations.count())
    return serializers.EventSerializer(event, context={"request": request}).data


@extend_schema(tags=["events"])
class EventsView(GenericAPIView):
    queryset = Event.objects.none()
    filterset_class = EventFilter

    @extend_schema(
        operation_id="events_list",
        summary="Published events and your own, the latest first",
        responses=serializers.EventSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        events = Event.objects.listed_for(actor_of(request)).prefetch_related("game", "format", "organiser")
        counted = (
            self.filter_queryset(events).annotate(players=Count("registrations")).order_by("-date", "-id")
        )
        page = serializers.EventSerializer(
            self.paginate_queryset(counted), many=True, context={"request": request}
        )
        return self.get_paginated_response(page.data)

    @extend_schema(
        operation_id="events_create",
        summary="Organise an event",
        request=serializers.NewEventSerializer,
        responses={201: serializers.EventSerializer},
    )
    @idempotent
    def post(self, request: Request) -> Response:
        actor, given = actor_of(request), validated(serializers.NewEventSerializer, request.data)
        try:
            given["game"] = get_game(actor, given["game"])
        except Http404 as error:
            raise refuse("unknown_game", str(error), field="game") from None
        return Response(_shown(request, services.create_event(actor=actor, **given)), status=201)


@extend_schema(tags=["events"], parameters=[_EVENT_ID])
class EventBaseView(GenericAPIView):
    filter_backends: Any = []

    @cached_property
    def event(self) -> Event:
        return get_event(actor_of(self.request), self.kwargs["id"])

    def check_permissions(self, request: Request) -> None:
        self.event  # noqa: B018  (an event that may not be seen is a 404 before it is a 401)
        super().check_permissions(request)

    def list_json(self, registration: Registration) -> dict[str, Any]:
        return registration_json(judged(self.event, [registration])[0])


class EventView(EventBaseView):
    @extend_schema(operation_id="events_retrieve", summary="One event", responses=serializers.EventSerializer)
    def get(self, request: Request, id: str) -> Response:
        return Response(_shown(request, self.event))

    @extend_schema(
        operation_id="events_partial_update",
        summary="Change or publish your event",
        request=serializers.EventChangeSerializer,
        responses=serializers.EventSerializer,
    )
    def patch(self, request: Request, id: str) -> Response:
        require_organiser(actor := actor_of(request), self.event)
        given = validated(serializers.EventChangeSerializer, request.data, partial=True)
        return Response(_shown(request, services.update_event(actor=actor, event=self.event, given=given)))

    @extend_schema(
        operation_id="events_destroy", summary="Delete an event and its lists", responses={204: None}
    )
    def delete(self, request: Request, id: str) -> Response:
        services.delete_event(actor=actor_of(request), event=self.event)
        return Response(status=204)


class RegistrationsView(EventBaseView):
    queryset = Registration.objects.none()

    @extend_schema(
        operation_id="registrations_list",
        summary="The lists that you may see, judged for the event's date",
        description="Until they are published, a player sees their own, and the organiser sees all.",
        responses=serializers.RegistrationSerializer(many=True),
    )
    def get(self, request: Request, id: str) -> Response:
        page = self.paginate_queryset(shown_registrations(actor_of(request), self.event)) or ()
        return self.get_paginated_response(list(map(registration_json, judged(self.event, page))))

    @extend_schema(
        operation_id="registrations_create",
        summary="Register a deck, in place of any that you have",
        description="It is frozen as it is now. An illegal deck is taken, and its verdict says why.",
        request=serializers.NewRegistrationSerializer,
        responses={201: serializers.RegistrationSerializer},
    )
    @idempotent
    def post(self, request: Request, id: str) -> Response:
        actor, event = actor_of(request), self.event
        given = validated(serializers.RegistrationNamesSerializer, request.data)
        common: dict[str, Any] = {"actor": actor, "event": event, "player_name": given.get("player_name", "")}
        if "deck" in given:
            try:
                deck = get_deck(actor, given["deck"])
            except Http404 as error:
                raise refuse("unknown_deck", str(error), field="deck") from None
            made = services.register_stored(deck=deck, **common)
        else:
            body = {**body_of(request), "format": event.format.slug, "date": event.date.isoformat()}
            cards = submitted_deck(catalogue_of(event.game), body)
            made = services.register(cards=replace(cards, name=given.get("name") or cards.name), **common)
        return Response(self.list_json(made), status=201)


@extend_schema(parameters=[_LIST_ID])
class RegistrationView(EventBaseView):
    @extend_schema(
        operation_id="registrations_retrieve",
        summary="One list",
        responses=serializers.RegistrationSerializer,
    )
    def get(self, request: Request, id: str, registration: str) -> Response:
        return Response(self.list_json(get_registration(actor_of(request), self.event, registration)))

    @extend_schema(operation_id="registrations_destroy", summary="Withdraw a list", responses={204: None})
    def delete(self, request: Request, id: str, registration: str) -> Response:
        found = get_registration(actor := actor_of(request), self.event, registration)
        services.withdraw(actor=actor, event=self.event, registration=found)
        return Response(status=204)


class PlacingView(EventBaseView):
    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if request.method in self.allowed_methods and request.method != "OPTIONS":
            require_organiser(actor_of(request), self.event)

    def store(self, found: Placings, *, replace: bool) -> Response:
        actor, event = actor_of(self.request), self.event
        services.set_placings(actor=actor, event=event, placings=found.by_registration, replace=replace)
        return Response(
            {"placed": event.registrations.exclude(placing=None).count(), "remarks": found.remarks}
        )


class PlacingsView(PlacingView):
    @extend_schema(
        operation_id="placings_update",
        summary="Enter placings",
        request=serializers.PlacingsSerializer,
        responses=serializers.PlacedSerializer,
    )
    def post(self, request: Request, id: str) -> Response:
        if not isinstance(given := body_of(request).get("placings"), dict):
            raise refuse("not_an_object", "This must be {player: placing}.", field="placings")
        return self.store(placings_given(self.event, given), replace=False)


class PlacingsFileView(PlacingView):
    parser_classes = [MultiPartParser]
    throttle_classes = [HeavyThrottle]

    @extend_schema(
        operation_id="placings_import",
        summary="Replace all placings with a sheet's",
        request=serializers.PlacingsFileSerializer,
        responses=serializers.PlacedSerializer,
    )
    @long_work("Reading the placings of {view.event.name}")
    def post(self, request: Request, id: str) -> Response:
        given = validated(serializers.PlacingsFileSerializer, request.data)
        with placed(file=given["file"].name):
            content = given["file"].read(LIMITS.deck_file_bytes + 1)
            found = placings_in(self.event, content, skip_unknown=given["skip_unknown"])
        return self.store(found, replace=True)


class ExportView(EventBaseView):
    throttle_classes = [HeavyThrottle]

    @extend_schema(
        operation_id="events_export",
        summary="The lists that you may see, in one file",
        parameters=[
            OpenApiParameter("as", enum=list(EXPORTS)),
            OpenApiParameter("paper", enum=["a4", "letter"]),
        ],
        responses={
            (200, each): OpenApiResponse(
                OpenApiTypes.OBJECT if "json" in each else OpenApiTypes.BINARY, "The file."
            )
            for each in CONTENT_TYPES
        },
    )
    @long_work("Exporting {view.event.name}")
    def get(self, request: Request, id: str) -> HttpResponse:
        asked = request.query_params
        file = export_event(
            actor_of(request), self.event, asked.get("as") or "csv", asked.get("paper") or "a4"
        )
        return download(file.content, file.content_type, file.filename)


urlpatterns = [
    path("events/", EventsView.as_view(), name="event-list"),
    path("events/<str:id>/", EventView.as_view(), name="event-detail"),
    path("events/<str:id>/registrations/", RegistrationsView.as_view(), name="registration-list"),
    path(
        "events/<str:id>/registrations/<str:registration>/",
        RegistrationView.as_view(),
        name="registration-detail",
    ),
    path("events/<str:id>/placings/", PlacingsView.as_view(), name="placings"),
    path("events/<str:id>/placings/import/", PlacingsFileView.as_view(), name="placings-import"),
    path("events/<str:id>/export/", ExportView.as_view(), name="event-export"),
]
