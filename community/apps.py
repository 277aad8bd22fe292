from django.apps import AppConfig


class CommunityConfig(AppConfig):
    name = "community"
    write_scope = "community"
