from django.apps import AppConfig


class AuthoringConfig(AppConfig):
    name = "deckwright.authoring"

    def ready(self) -> None:
        from deckwright.authoring.sheets.checks import check_columns
        from deckwright.cards.definition.hooks import DEFINITION_CHECKS

        DEFINITION_CHECKS.append(check_columns)
