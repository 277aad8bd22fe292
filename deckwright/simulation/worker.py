"""A simulation that is bounded in time."""

import time
from collections.abc import Callable
from typing import Any

from deckwright.simulation.report import report
from deckwright.simulation.tally import SimulationPlan, Tally, play_games


def simulate_for(
    plan: SimulationPlan, seconds: float, progress: Callable[[int], object] = int
) -> dict[str, Any]:
    """Stop early when time is up, but only after each player has had every seat equally often.

    `progress` hears how many games have been played.
    """
    deadline, seats, total = time.monotonic() + seconds, len(plan.bots), Tally()
    for start in range(0, plan.games, seats):
        total.add(play_games(plan, range(start, min(start + seats, plan.games))))
        progress(total.games)
        if time.monotonic() > deadline:
            break
    return report(plan, total)
