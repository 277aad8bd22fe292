"""Carrying out an import. All is read, checked and staged first; the lock is taken only to write it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace

from django.db import transaction

from accounts.actors import Actor
from authoring.games import creating
from authoring.imports import sql
from authoring.imports.planned_lists import add_lists
from authoring.imports.ready_deck import keep_ready_deck
from authoring.imports.staging import StagedImport
from authoring.quotas import import_growth
from authoring.redefinition import Redefinition, locating
from cards.bulk.staging import Staging, staging
from cards.editing import editing, replanning
from cards.history.recording import as_own_release
from cards.image_files import discard_unused_images
from cards.images import store_image, stored_bytes
from cards.models import Game, Release
from deckwright.core.problems import Conflict, Problem
from deckwright.definition import read_definition
from deckwright.importer import Options, plan_bundle, read_uploads, without_collecting
from deckwright.sheets.bundle import Upload, no_progress
from deckwright.sheets.plan import Plan
from jobs.running import begin_saving, report_progress
from validation.list_files import ListChanges
from validation.services import uncheckable_rules


def with_progress(options: Options) -> Options:
    """Where the caller draws no bar of its own, the job that this may run in is told."""
    return replace(options, progress=report_progress) if options.progress is no_progress else options


@dataclass
class Import:
    """One import, all or nothing. A game that is not stored yet comes from `draft_game`."""

    actor: Actor
    game: Game
    uploads: Sequence[Upload] | None  # None for a folder that has no card files
    options: Options
    based_on: int | None = None
    release: str = ""
    redefinition: Redefinition | None = None  # the files are read under this one
    definition_file: str | None = None  # where its problems are
    then: Callable[[Game], None] | None = None  # further writes, which stand or fall with the import
    _new_images: list[str] = field(default_factory=list)

    @without_collecting()
    def apply(self) -> Plan:
        game, self.options = self.game, with_progress(self.options)
        counted_by = (self.redefinition.source if self.redefinition else game).definition.copies
        with self._discarding_images():
            plan = replanning(game, self._attempt) if game.pk else self._attempt()
        plan.revision = game.revision
        if plan.changes_anything:
            may_create = self.options.is_new or game.definition.copies != counted_by
            plan.notes += keep_ready_deck(actor=self.actor, game=game, may_create=may_create)
        plan.notes += uncheckable_rules(game)
        return plan

    def _attempt(self) -> Plan:
        game = self.game
        if self.based_on not in (None, game.revision):
            message = f"{game.name} has changed since the preview, so nothing was imported."
            raise Conflict(Problem("stale_preview", message, "based_on"))
        first = (
            self.redefinition if self.redefinition and self.redefinition.source.text != game.source else None
        )
        if first:
            with locating(first.source, self.definition_file):
                first.check(game, self.options.progress)
        with staging() as tables:
            plan, staged, lists = self._plan(tables, first)
            last = first
            if plan.changes_anything and plan.writes.definition:
                source = read_definition(plan.writes.definition)
                last = replace(first, source=source) if first else Redefinition(source)
            if last and not game.pk:
                game.source, last = last.source.text, None
            if plan.changes_anything or last or not game.pk:
                with locating(last.source, self.definition_file) if last else nullcontext():
                    staged.stage(last, self.options.progress)
                    tables.flush()
                    self._write(plan, staged, lists, last)
            elif self.then:
                with transaction.atomic():
                    self.then(game)
        return plan

    def _plan(
        self, tables: Staging, redefinition: Redefinition | None
    ) -> tuple[Plan, StagedImport, ListChanges | None]:
        game = self.game
        source = redefinition.source if redefinition else game.read_source()
        if self.uploads is None:
            plan = Plan(source.definition)
            return plan, StagedImport(tables, game, plan.writes), None
        bundle = read_uploads(self.uploads, source.definition, self.options)
        stored = sql.read_stored(game, redefinition)
        plan = plan_bundle(source, bundle, stored, self.options)
        plan.raise_problems()
        staged = StagedImport(tables, game, plan.writes)
        lists = add_lists(plan, game, stored, bundle.lists, staged.new_ids) if bundle.lists else None
        return plan, staged, lists

    def _write(
        self, plan: Plan, staged: StagedImport, lists: ListChanges | None, redefinition: Redefinition | None
    ) -> None:
        actor, game, growth = self.actor, self.game, import_growth(plan.writes)
        growth.check(actor, game)
        self._store_images(plan)
        self.options.progress("Saving", 0, 1)
        with editing(actor, game, as_planned=True) if game.pk else creating(actor, game):
            growth.charge(actor, game)
            if plan.changes_anything:
                as_own_release(game, Release.Kind.UPLOAD).name = self.release
            with redefinition.writing(game) if redefinition else nullcontext():
                staged.write()
            if lists:
                lists.save(actor, game)
            sql.write_images(plan.writes, self.options.progress)
            if self.then:
                self.then(game)
        self.options.progress("Saving", 1, 1)

    def _store_images(self, plan: Plan) -> None:
        images = plan.writes.images
        for done, (name, content) in enumerate(images.items(), 1):
            begin_saving()  # a job that was cancelled from here on would leave files behind
            if not stored_bytes([name]):
                self._new_images.append(name)
            store_image(content, with_sizes=False)
            self.options.progress("Saving images", done, len(images))

    @contextmanager
    def _discarding_images(self) -> Iterator[None]:
        """Files are the one thing that a rollback does not take back."""
        try:
            yield
        except BaseException:
            discard_unused_images(self._new_images)
            raise
