"""Simulations for pages. Each is a job.

A report depends only on its plan, so a page simply asks again until it is there.
"""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import IntegrityError
from django.utils import timezone

import deckwright
from cards.models import Game
from deckwright.core.limits import LIMITS
from deckwright.core.problems import refuse
from deckwright.engines.setup import Setup
from deckwright.simulation.tally import SimulationPlan
from deckwright.simulation.worker import simulate_for
from jobs.following import refresh
from jobs.models import Job, JobContent, Status
from jobs.queue import Asker, forget, submit
from jobs.running import report_progress
from playtest.models import Simulation

_KEPT = timedelta(hours=1)


def report_or_job(
    game: Game, plan: SimulationPlan, asker: Asker, before_starting: Callable[[], None]
) -> dict[str, Any] | Job:
    """The report, or the job that is making it. A job that gave none is told of once, and then forgotten."""
    LIMITS.enforce("simulation_games", plan.games, "{} games were asked for", field="games")
    written = json.dumps([asdict(plan), LIMITS.simulation_seconds], sort_keys=True).encode()
    key = hashlib.sha256(f"{deckwright.__version__} {game.pk} ".encode() + written).hexdigest()
    reports = Simulation.objects.filter(key=key, expires_at__gt=timezone.now(), report__isnull=False)
    asked = Job.objects.filter(lane=asker.lane, subject=key)
    if not (job := asked.first()) and not reports.exists():
        before_starting()
        label, arguments = f"Simulating {plan.games:,} games of {game.name}", {"game": game.pk}
        job = submit(play_out, asker=asker, label=label, arguments=arguments, content=written, subject=key)
    if job and not refresh(job).is_finished:
        return job
    if job:
        forget(asked)
    if found := reports.first():
        return found.report
    if job and job.status == Status.CANCELLED:
        raise refuse("simulation_cancelled", "The simulation was cancelled.")
    raise refuse("simulation_failed", "The simulation did not finish. Try again in a moment.")


def play_out(job: Job) -> None:
    given, seconds = json.loads(job.content(JobContent.Role.INPUT))
    plan = SimulationPlan(**{**given, "setup": Setup(**given["setup"])})
    report = simulate_for(plan, seconds, partial(report_progress, "The bots are playing", total=plan.games))
    Simulation.objects.filter(expires_at__lte=timezone.now()).delete()
    kept = {"game_id": job.arguments["game"], "report": report, "expires_at": timezone.now() + _KEPT}
    with suppress(IntegrityError):  # the game has been deleted
        Simulation.objects.update_or_create(key=job.subject, defaults=kept)
