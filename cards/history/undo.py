"""Undoing a release, by a new one."""

from collections.abc import Collection, Mapping
from typing import Any, Literal

from accounts.actors import Actor
from cards.bulk.edits import BulkEdit
from cards.bulk.staging import staging
from cards.editing import PlanOutdated, editing, replanning, require_maintainer, shut_out_deck_saves
from cards.history.recording import as_own_release
from cards.history.releases import check_words
from cards.history.undo_plan import UndoPlan, held_by_decks, plan_undo, undo_growth
from cards.history.undo_writer import StagedUndo
from cards.models import Release
from deckwright.core.problems import Conflict, Problem, refuse
from deckwright.core.text import listed
from jobs.running import report_progress


def undo_release(
    *,
    actor: Actor,
    release: Release,
    clashes: Literal["refuse", "keep", "overwrite"] = "refuse",
    overwrite: Collection[str] = (),
    last_change: int | None = None,
    given: Mapping[str, Any] | None = None,
) -> tuple[Release, bool]:
    """Give the release that undoes this one, and whether it is new: a release is undone only once.

    A card that has been changed again is undone if its slug is in `overwrite`; `clashes` says what to do
    about the others. `last_change` is the preview's. `given` has the new release's `name` and `notes`.
    """
    game = release.game
    named = set(overwrite)
    require_maintainer(actor, game)

    def attempt() -> tuple[Release, bool]:
        if done := game.releases.filter(undoes=release).first():
            return done, False
        report_progress("Working out the undo", 0, 0)
        plan = plan_undo(release, lambda slug: clashes == "overwrite" or slug in named)
        _refuse_surprises(plan, last_change, accepts_less=clashes != "refuse")
        words, growth = check_words(given or {}), undo_growth(plan.steps)
        with staging() as tables:
            staged = StagedUndo(game, BulkEdit(tables, game), plan.steps)
            tables.flush()
            report_progress("Saving", 0, 0)
            with editing(actor, game, as_planned=True):
                shut_out_deck_saves(game)  # so that no deck takes a card that is about to be deleted
                if staged.going and not held_by_decks(game).isdisjoint(staged.going):
                    raise PlanOutdated
                growth.charge(actor, game)
                undo = as_own_release(game, Release.Kind.UNDO, undoes=release)
                vars(undo).update(words)
                staged.write()
        return undo, True

    return replanning(game, attempt)


def _refuse_surprises(plan: UndoPlan, last_change: int | None, *, accepts_less: bool) -> None:
    if last_change not in (None, plan.last_change):
        message = "Cards have been changed since the preview was made, so nothing was undone."
        raise Conflict(Problem("stale_preview", message))
    if not accepts_less and (plan.clashes or plan.blocked):
        problems = [Problem("cannot_undo", f"{each.name}: {each.obstacle}") for each in plan.blocked[:100]]
        if names := [each.name for each in plan.clashes]:
            message = f"Changed again since: {listed(names)}. Choose to keep or overwrite those changes."
            problems.insert(0, Problem("undo_clash", message, "clashes"))
        raise Conflict(*problems)
    if not plan.steps:
        raise refuse("nothing_to_undo", "That would change no card, so no release was made.")
