from django.urls import path

from web.events import organising, playing

urlpatterns = [
    path("games/<slug:game>/events/", playing.of_game, name="events"),
    path("games/<slug:game>/events/new/", organising.create, name="event-new"),
    path("events/", playing.own, name="my-events"),
    path("events/<slug:key>/", playing.show, name="event"),
    path("events/<slug:key>/edit/", organising.edit, name="event-edit"),
    path("events/<slug:key>/publish/", organising.publish, name="event-publish"),
    path("events/<slug:key>/placings/", organising.placings, name="event-placings"),
    path("events/<slug:key>/export/", organising.export, name="event-export"),
    path("events/<slug:key>/delete/", organising.delete, name="event-delete"),
    path("events/<slug:key>/lists/<slug:registration>/", playing.one_list, name="event-list"),
    path("events/<slug:key>/lists/<slug:registration>/withdraw/", playing.withdraw, name="event-withdraw"),
    path("events/<slug:key>/lists/<slug:registration>/copy/", playing.copy, name="event-copy"),
]
