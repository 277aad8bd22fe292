from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CardsConfig(AppConfig):
    name = "cards"
    write_scope = "cards"

    def ready(self) -> None:
        from accounts.editors import keep_editors_group
        from cards.parsed_definitions import parse_stored_definitions

        post_migrate.connect(keep_editors_group, sender=self)
        post_migrate.connect(parse_stored_definitions, sender=self)
