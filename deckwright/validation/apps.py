from django.apps import AppConfig


class ValidationConfig(AppConfig):
    name = "deckwright.validation"
    verbose_name = "Formats and lists"

    def ready(self) -> None:
        from deckwright.cards.catalogues import CATALOGUES
        from deckwright.cards.definition.hooks import DEFINITION_CHECKS
        from deckwright.validation.rulebooks import cards_with_status
        from deckwright.validation.rules.compiler import check_rules

        CATALOGUES.status_source = cards_with_status
        DEFINITION_CHECKS.append(check_rules)
