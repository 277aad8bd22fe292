from django.apps import AppConfig


class EventsConfig(AppConfig):
    name = "events"
    write_scope = "events"
