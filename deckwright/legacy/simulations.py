"""Release 1.0's way to ask for a page's simulation, which named no asker."""

import logging
from collections.abc import Callable
from typing import Any

from cards.models import Game
from deckwright.simulation.tally import SimulationPlan
from jobs.models import Job
from jobs.queue import SITE
from playtest.simulations import report_or_job

logger = logging.getLogger("deckwright.playtest.background")


def report_if_ready(
    game: Game, plan: SimulationPlan, before_starting: Callable[[], None]
) -> dict[str, Any] | None:
    found = report_or_job(game, plan, SITE, before_starting)
    return None if isinstance(found, Job) else found
