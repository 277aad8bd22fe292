from django.apps import AppConfig


class AuthoringConfig(AppConfig):
    name = "authoring"
    write_scope = "cards"
