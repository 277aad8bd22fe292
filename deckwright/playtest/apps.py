from django.apps import AppConfig

from deckwright.cards.definition.hooks import DEFINITION_CHECKS
from deckwright.cards.drafts import CARD_CHECKS
from deckwright.playtest.engines.checks import check_effects, check_playtest


class PlaytestConfig(AppConfig):
    name = "deckwright.playtest"

    def ready(self) -> None:
        DEFINITION_CHECKS.append(check_playtest)
        CARD_CHECKS.append(check_effects)
