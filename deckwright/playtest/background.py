"""Simulations for pages. Each runs in a low-priority process, and no request ever waits for one.

A report depends only on its plan, so a page simply asks again until it is there. Reports lie in a folder
that a machine's workers share; another machine would work out the same one.
"""

import hashlib
import json
import logging
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.cache.backends.filebased import FileBasedCache

import deckwright
from deckwright.core.limits import LIMITS
from deckwright.core.problems import refuse
from deckwright.playtest.simulation.running import usable_cores
from deckwright.playtest.simulation.tally import Plan

_GRACE_SECONDS = 60  # for starting the process and ending its last game, on a busy machine
_KEPT_SECONDS = 3600
_RETRY_SECONDS = 10
_RUNNING, _FAILED = "running", "failed"

logger = logging.getLogger(__name__)


def report_if_ready(plan: Plan, before_starting: Callable[[], None]) -> dict[str, Any] | None:
    """The report, or None while it runs or waits its turn. At most half the cores ever simulate."""
    LIMITS.enforce("simulation_games", plan.games, "{} games were asked for", field="games")
    job = json.dumps([asdict(plan), LIMITS.simulation_seconds], sort_keys=True)
    key = hashlib.sha256(f"{deckwright.__version__} {job}".encode()).hexdigest()
    store = FileBasedCache(str(settings.DATA_DIR / "simulations"), {})
    found = store.get(key)
    if found == _FAILED:
        raise refuse("simulation_failed", "The simulation did not finish. Try again in a moment.")
    if found is not None:
        return None if found == _RUNNING else found
    longest = LIMITS.simulation_seconds + _GRACE_SECONDS
    for slot in (f"slot-{number}" for number in range(max(1, usable_cores() // 2))):
        if not store.has_key(slot):
            before_starting()
            if store.add(slot, key, longest):
                store.set(key, _RUNNING, longest)
                threading.Thread(target=_run, args=(store, key, slot, job, longest), daemon=True).start()
                break
    return None


def _run(store: FileBasedCache, key: str, slot: str, job: str, longest: float) -> None:
    try:
        worker = subprocess.run(
            [sys.executable, "-m", "deckwright.playtest.simulation.worker"],
            cwd=Path(deckwright.__file__).parents[1],
            input=job.encode(),
            stdout=subprocess.PIPE,
            timeout=longest,
            check=True,
        )
        store.set(key, json.loads(worker.stdout), _KEPT_SECONDS)
    except (OSError, subprocess.SubprocessError):
        logger.exception("A simulation failed.")
        store.set(key, _FAILED, _RETRY_SECONDS)
    finally:
        store.delete(slot)
