"""Comparing rows with what a game holds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain

from deckwright.core.problems import Problem
from deckwright.core.text import fold_label
from deckwright.definition.columns import FACES, RELATED
from deckwright.definition.schema import Definition
from deckwright.drafts.cards import card_key, card_problems
from deckwright.drafts.identity import former_slugs
from deckwright.drafts.printing_matching import ID, laid_over, paired, settled
from deckwright.drafts.renaming import NamingRules
from deckwright.sheets.attachments import Attachments
from deckwright.sheets.bundle import Progress, no_progress
from deckwright.sheets.card_matching import Incoming, match_stored
from deckwright.sheets.claims import Claims
from deckwright.sheets.compact import OnDemand
from deckwright.sheets.faces import faces_in
from deckwright.sheets.images import UploadedImages
from deckwright.sheets.layout import FORMER_SLUGS
from deckwright.sheets.misfits import other_language
from deckwright.sheets.new_slugs import NewSlugs
from deckwright.sheets.plan import Plan, RowCounts, printing_label
from deckwright.sheets.references import References, outside_ids
from deckwright.sheets.remarks import remarks_on
from deckwright.sheets.retiring import plan_retirements
from deckwright.sheets.rows import SheetRow, SheetRows, Values
from deckwright.sheets.same_cards import (
    ALL,
    NO_ANSWERS,
    CardAnswers,
    likely_renamings,
    pair_cards,
    renumberings,
    row_labels,
    unknown_printings,
)
from deckwright.sheets.stored import Stored, StoredCard, StoredSet, as_draft

_STEP = 500
_NO_CARD = StoredCard({})  # what every new card was before; it is never changed


def make_plan(
    definition: Definition,
    rows: SheetRows,
    cards: list[Incoming],
    stored: Stored,
    pictures: UploadedImages,
    progress: Progress = no_progress,
    answers: CardAnswers = NO_ANSWERS,
) -> Plan:
    planner = _Planner(definition, stored, pictures, answers)
    plan = planner.plan
    plan.rows = RowCounts(
        len(cards),
        len(rows.cards) - len(cards) + len(rows.printings),
        len(rows.sets),
        rows.skipped,
        rows.others,
    )
    plan.notes += rows.notes
    plan.problems += rows.problems
    planner.plan_sets(rows)
    for row in chain(rows.cards, rows.printings):
        if code := row.printing.get("set"):
            row.printing["set"] = planner.set_code(code)
    plan.problems += match_stored(definition, cards, stored.cards)
    plan.problems += other_language(definition, cards)
    plan.problems += pair_cards(cards, stored.cards, answers.same_cards)
    plan.problems += unknown_printings(answers.renumber, planner.printing_ids)
    planned = planner.plan_cards(cards, progress)
    references = References(planned)
    reprints = list(references.owners(rows.printings, plan.problems))
    attachments = Attachments(plan, rows, stored, references)
    planner.attach(FACES, attachments.faces())
    references.faces_changed()
    planner.attach(RELATED, attachments.related(planned))
    planner.settle_cards(planned)
    planner.plan_printings(planned, reprints, progress)
    _plan_new_and_gone(plan, cards, planned, {card for card, _ in reprints})
    plan_retirements(plan, planned, answers.retire)
    attachments.plan_rulings()
    attachments.plan_translations(definition.language)
    attachments.plan_labels()
    plan.notes += [*attachments.notes(), *remarks_on(definition, cards, plan), *pictures.notes()]
    plan.problems += pictures.problems
    return plan


def _plan_new_and_gone(
    plan: Plan, cards: list[Incoming], planned: dict[StoredCard, Incoming | None], reprinted: set[StoredCard]
) -> None:
    """Files with no cards in them, such as rulings, leave no card gone."""
    plan.new = [card for card in cards if not card.stored]
    plan.gone = [card for card, rows in planned.items() if cards and not rows and card not in reprinted]
    if plan.new and plan.gone:
        plan.labels, plan.renamings = row_labels(cards), likely_renamings(plan.new, plan.gone)


def _in_place(row: Values, values: Values) -> Values:
    """Make a row's own dict hold what is planned for it, so that the two are not both held."""
    for name in row.keys() - values.keys():
        del row[name]
    row.update(values)
    return row


class _Planner:
    def __init__(
        self, definition: Definition, stored: Stored, pictures: UploadedImages, answers: CardAnswers
    ) -> None:
        self.definition, self.stored, self.pictures, self.answers = definition, stored, pictures, answers
        self.plan = Plan(definition)
        self.sets = {fold_label(each.values["code"]): each.values for each in stored.sets}
        self.codes: dict[str, str] = {}  # by the spelling in a cell
        self.listed_sets: set[str] = set()
        self.printing_ids = {each.values.get(ID, "") for card in stored.cards for each in card.printings}
        self.before: dict[StoredCard, Values] = {}  # for each card that rows say anything about
        self.naming_rules = NamingRules(definition, stored.queries)

    def plan_sets(self, rows: SheetRows) -> None:
        ids = {fold_label(each.values["code"]): each.id for each in self.stored.sets}
        seen: dict[str, Values] = {}
        for row in rows.sets:
            label = fold_label(row.values["code"])
            if label in seen:
                if seen[label] != row.values:
                    message = f"The set “{row.values['code']}” is listed twice, differently."
                    self.plan.problems.append(Problem("duplicate_set", message, **row.place))
                continue
            seen[label], old = row.values, self.sets.get(label)
            values = self.sets[label] = laid_over(old, row.values)
            values["name"] = values.get("name") or values["code"]
            self.listed_sets.add(values["code"])
            if self.plan.count("set", values["code"], old, values):
                self.plan.writes.sets.append(StoredSet(values, ids.get(label)))
        self.sets = {fold_label(each["name"]): each for each in self.sets.values()} | self.sets

    def set_code(self, given: str) -> str:
        """The code of the set with this code or name, which is added if the game has none."""
        if given not in self.codes:
            old = self.sets.get(fold_label(given))
            values = self.sets[fold_label(given)] = old or {"code": given, "name": given}
            code = self.codes[given] = values["code"]
            if code not in self.listed_sets and self.plan.count("set", code, old, values):
                self.plan.writes.sets.append(StoredSet(values))
            self.listed_sets.add(code)
        return self.codes[given]

    def plan_cards(self, cards: list[Incoming], progress: Progress) -> dict[StoredCard, Incoming | None]:
        """Every card that the game would hold, each with the rows that give it."""
        updated = {card.stored for card in cards}
        planned: dict[StoredCard, Incoming | None] = {
            each: None for each in self.stored.cards if each not in updated
        }
        del updated
        claims = Claims(self.definition, self.stored.cards, planned)
        named = [*(each.values for each in planned), *(card.values for card in cards)]
        slugs = NewSlugs(self.definition, named, self.stored)
        for done, card in enumerate(cards, 1):
            planned[self._plan_card(card, slugs, claims)] = card
            if done % _STEP == 0 or done == len(cards):
                progress("Comparing cards", done, len(cards))
        return planned

    def _plan_card(self, card: Incoming, slugs: NewSlugs, claims: Claims) -> StoredCard:
        old, row = card.stored or _NO_CARD, card.rows[0]
        values = laid_over(old.values, card.values)
        slug, former = old.values.get("slug", ""), old.values.get(FORMER_SLUGS, ())
        if values.get("slug") in former:  # a sheet from before the slug changed does not change it back
            values["slug"] = slug
        values["slug"] = values.get("slug") or slugs.make(as_draft(values))
        if held := former_slugs([slug, *former, *values.pop(FORMER_SLUGS, ())], values["slug"]):
            values[FORMER_SLUGS] = held
        draft = as_draft(values)
        key = card_key(self.definition, draft)
        if values == old.values:
            values = old.values
        elif not self.stored.cards and len(card.rows) == 1 and not card.is_bare:
            values = _in_place(card.values, values)  # no later step asks what such a row left out
        new = StoredCard(values, old.key if key == old.key else key, old.id, old.printings, old.is_retired)
        self.before[new] = old.values
        self._report(row, claims.claim(new, card.stored))
        if old.values:
            for each in self.naming_rules.warnings((slug, old.values["name"]), (draft.slug, draft.name)):
                self.plan.notes.append(row.problem(each.code, each.message, each.field or ""))
        return new

    def attach(self, name: str, given: Mapping[StoredCard, object]) -> None:
        """Give cards a value that other rows than their own hold."""
        for card, value in given.items():
            self.before.setdefault(card, card.values)
            card.values = laid_over(card.values, {name: value})

    def settle_cards(self, planned: dict[StoredCard, Incoming | None]) -> None:
        plan, written = self.plan, []
        for card, old in self.before.items():
            new, incoming = card.values, planned[card]
            if not old:
                plan.count_added(card)
            if not old or plan.count("card", new["name"], old, new, new["slug"]):
                written.append(card)
                if incoming:
                    self._report(incoming.rows[0], card_problems(self.definition, as_draft(new)))
            if FACES in new:
                plan.counts[FACES].add(faces_in(new[FACES]), faces_in(old.get(FACES)))
            if RELATED in new or RELATED in old:
                plan.counts[RELATED].add(new.get(RELATED, ()), old.get(RELATED, ()))
                if new.get(RELATED) != old.get(RELATED):
                    plan.writes.related.append(card)
        plan.cards = OnDemand(lambda card: as_draft(card.values), list(self.before))
        plan.writes.cards = OnDemand(lambda card: (card, as_draft(card.values)), written)
        self.before.clear()

    def _report(self, row: SheetRow, problems: list[Problem]) -> None:
        for each in problems:
            self.plan.problems.append(
                row.problem(each.code, each.message, each.field or "", each.suggestions)
            )

    def plan_printings(
        self,
        planned: dict[StoredCard, Incoming | None],
        extra: list[tuple[StoredCard, SheetRow]],
        progress: Progress,
    ) -> None:
        reprints = defaultdict(list)
        for card, row in extra:
            reprints[card].append(row)
        for done, (card, incoming) in enumerate(planned.items(), 1):
            own = [*(incoming.rows if incoming else ()), *reprints.get(card, ())]
            if given := list(self._printings_in(card, own)):
                self._plan_printings_of(card, given, is_published=bool(own[0].layout.table.file_map))
            if done % _STEP == 0 or done == len(planned):
                progress("Comparing printings", done, len(planned))

    def _printings_in(self, card: StoredCard, rows: list[SheetRow]) -> Iterator[Values]:
        printed = any(any(row.printing.values()) for row in rows[1:])
        for row in rows:
            given = row.printing
            has_own = any(given.values())
            named = given.pop("image", None)
            if (has_own or (row is rows[0] and not printed)) and (
                image := self.pictures.find(row, card.values, named)
            ):
                given["image"] = image
            if any(given.values()) or (given and card.printings and len(rows) == 1 and "set" not in given):
                yield given

    def _plan_printings_of(self, card: StoredCard, incoming: list[Values], *, is_published: bool) -> None:
        candidates = card.printings
        if (
            is_published
            and candidates
            and (ids := {each for given in incoming for each in outside_ids(given)})
        ):
            # With no number to go by, a publisher's other id means another printing.
            candidates = [
                each
                for each in candidates
                if each.values.get("number") or not (own := outside_ids(each.values)) or ids.intersection(own)
            ]
        pairs, slug = list(paired(incoming, candidates)), card.values["slug"]
        if candidates:
            renumber = self.answers.renumber
            follows = ALL in renumber or slug in self.answers.same_cards
            self.plan.renumberings += renumberings(card, pairs, candidates, renumber, all_likely=follows)
        for given, old, new in settled(slug, pairs, card.printings, self.printing_ids):
            self.printing_ids.add(new.values[ID])
            write = (card, new)
            if not old:
                new.values = _in_place(given, new.values)
                self.plan.count_added(write)
            if not old or self.plan.count("printing", printing_label(*write), old.values, new.values, slug):
                self.plan.writes.printings.append(write)
                if "image" in given:
                    self.plan.writes.images[given["image"]] = self.pictures.contents[given["image"]]
