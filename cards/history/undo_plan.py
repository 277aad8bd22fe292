"""What undoing a release would do to each card. Nothing is changed here.

A card's earlier snapshots are worked out by running its changes backwards from the snapshot of today.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from django.db.models import PROTECT, RESTRICT, Exists, Max, OuterRef

from cards.history.lines import Wording
from cards.history.links import inherited_slugs
from cards.history.snapshots import (
    ADDED,
    CARD,
    DELETED,
    PRINTING,
    SET,
    TRANSLATION,
    Difference,
    Snapshot,
    as_json,
    columns_of,
    differences,
    overlaid,
    own_values,
    take_snapshots,
    with_attributes,
)
from cards.models import Card, Change, DeletedCard, Game, Printing, Release, Translation
from cards.quotas import Growth
from deckwright.core.problems import InputError
from deckwright.definition.values import read_attributes
from deckwright.drafts.cards import card_key, draft_card, draft_translation
from deckwright.drafts.identity import Owner, clash

Action = Literal["revert", "retire", "delete", "restore"]


@dataclass
class Reversal:
    """What the undo does to one card."""

    action: Action
    card_id: int | None  # None for one that is deleted
    deleted_card: DeletedCard | None
    now: Snapshot
    target: Snapshot
    since: list[Difference] = field(default_factory=list)  # later changes to the same parts: a clash
    obstacle: str = ""  # why it cannot be done at all
    key: str = ""

    @property
    def slug(self) -> str:
        return own_values(self.now)["slug"]

    @property
    def name(self) -> str:
        return own_values(self.now)["name"]

    def worded(self, wording: Wording) -> dict[str, Any]:
        """For a preview."""
        return {
            **{name: getattr(self, name) for name in ("slug", "name", "action", "obstacle")},
            "lines": wording.lines(differences(self.now, self.target)) if self.action == "revert" else [],
            "changed_since": wording.lines(self.since),
        }


@dataclass
class UndoPlan:
    last_change: int  # the game's, by which an undo knows that its preview still holds
    steps: list[Reversal]
    clashes: list[Reversal]  # changed again since, and so left alone
    blocked: list[Reversal]


def last_change(game: Game) -> int:
    return Change.objects.filter(release=game.releases.first()).aggregate(last=Max("pk"))["last"] or 0


def plan_undo(release: Release, overwrite: Callable[[str], bool] = lambda slug: False) -> UndoPlan:
    """`overwrite` says, by slug, which cards to undo although they have been changed again."""
    game, last = release.game, last_change(release.game)
    reversals = sorted(_reversals(release), key=lambda each: (each.name.casefold(), each.slug))
    sets = {None, *game.sets.values_list("pk", flat=True)}
    for each in reversals:
        if each.action in ("revert", "restore") and not each.obstacle:
            _check_fit(game, each, sets)
    is_left = {id(each) for each in reversals if each.since and not overwrite(each.slug)}
    _check_identities(game, [each for each in reversals if id(each) not in is_left])
    plan = UndoPlan(last, [], [], [])
    for each in reversals:
        (plan.blocked if each.obstacle else plan.clashes if id(each) in is_left else plan.steps).append(each)
    return plan


def undo_growth(steps: Sequence[Reversal]) -> Growth:
    before = [each.now for each in steps if each.action != "restore"]
    after = [each.target for each in steps if each.action != "delete"]
    printings = sum(len(each[PRINTING]) for each in after) - sum(len(each[PRINTING]) for each in before)
    return Growth(cards=len(after) - len(before), printings=printings)


def _reversals(release: Release) -> Iterable[Reversal]:
    own: dict[tuple[int, int], list[Difference]] = defaultdict(list)
    later: dict[tuple[int, int], list[Difference]] = defaultdict(list)
    changes = Change.objects.filter(release__game=release.game, release__number__gte=release.number)
    rows: Any = changes.order_by("pk").values_list(
        "release", "card", "deleted_card", "part", "part_key", "action", "before"
    )
    for within, card, deleted, *difference in rows.iterator(2_000):
        if within == release.pk or (card, deleted) in own:
            (own if within == release.pk else later)[card, deleted].append(Difference(*difference))
    ids = [card for card, _ in own if card]
    snapshots, held = take_snapshots(ids), held_by_decks(release.game)
    gone = DeletedCard.objects.in_bulk([deleted for card, deleted in own if deleted and not card])
    for (card, deleted), run in own.items():
        now = gone[deleted].snapshot if deleted in gone else snapshots.get(card)
        if now and (found := _reversal(card, gone.get(deleted), now, run, later[card, deleted], held)):
            yield found


def _reversal(
    card: int | None,
    deleted: DeletedCard | None,
    now: Snapshot,
    run: Sequence[Difference],
    later: Sequence[Difference],
    held: set[int],
) -> Reversal | None:
    own = [each.action for each in run if each.part == CARD]
    since = list(differences(_rewound(now, later), now)) if later else []
    if ADDED in own:
        if deleted:
            return None
        if card not in held:
            return Reversal("delete", card, None, now, now, since)
        retired = {**now, CARD: {"": own_values(now) | {"retired": True}}}
        return None if retired == now else Reversal("retire", card, None, now, retired, since)
    after = _rewound(now, later)
    target = _rewound(after, run)
    undoing = list(differences(after, target))
    if deleted and DELETED in own and not later:
        return Reversal("restore", None, deleted, now, target)
    if (target := _with(now, undoing, target)) == now:
        return None
    parts = {(each.part, each.part_key) for each in undoing}
    since = [each for each in since if (each.part, each.part_key) in parts]
    obstacle = "It has been deleted since. Undo that first." if deleted else ""
    return Reversal("revert", card, deleted, now, target, since, obstacle)


def _rewound(snapshot: Snapshot, run: Sequence[Difference]) -> Snapshot:
    """A card that was deleted came back as it went, so neither of those alters its snapshot."""
    earlier = {part: dict(values) for part, values in snapshot.items()}
    for each in reversed(run):
        parts = earlier[each.part]
        if each.action == ADDED and each.part != CARD:
            parts.pop(each.part_key, None)
        elif each.before and (each.action == DELETED or each.part_key in parts):
            parts[each.part_key] = overlaid(parts.get(each.part_key, {}), each.before)
    return earlier


def _with(snapshot: Snapshot, undoing: Iterable[Difference], whole: Snapshot) -> Snapshot:
    """Only the fields that the release changed go back. `whole` is the card as it was before."""
    result = {part: dict(values) for part, values in snapshot.items()}
    for each in undoing:
        parts, key = result[each.part], each.part_key
        if each.action == DELETED:
            parts.pop(key, None)
        else:
            parts[key] = (
                overlaid(parts[key], each.after) if each.after and key in parts else whole[each.part][key]
            )
    return result


def held_by_decks(game: Game) -> set[int]:
    """The cards that cannot be deleted, because a deck holds them."""
    held: set[int] = set()
    for relation in Card._meta.related_objects:
        if relation.on_delete in (PROTECT, RESTRICT):
            holding = relation.field.model._base_manager.filter(**{relation.field.name: OuterRef("pk")})
            held.update(game.cards.filter(Exists(holding)).values_list("pk", flat=True))
    return held


def _check_fit(game: Game, each: Reversal, sets: set[int | None]) -> None:
    """Read the old values under today's definition, which may have changed a type since."""
    definition, target = game.definition, each.target
    try:
        draft = draft_card(definition, columns_of(Card, own_values(target)))
        fitted = {"type": draft.type, "faces": as_json(draft.faces)}
        target[CARD] = {"": with_attributes(own_values(target) | fitted, draft.attributes)}
        for key, printing in target[PRINTING].items():
            given = columns_of(Printing, printing)["attributes"]
            values = read_attributes(definition, given, per_printing=True) if given else {}
            target[PRINTING][key] = with_attributes(printing, values)
        for translation in target[TRANSLATION].values():
            draft_translation(definition, columns_of(Translation, translation))
    except InputError as error:
        each.obstacle = f"It would not fit the game’s definition: {error.problems[0].message}"
        return
    each.key = card_key(definition, draft)
    places = [(values[SET], values["number"], values["variant"]) for values in target[PRINTING].values()]
    if any(card_set not in sets for card_set, _, _ in places):
        each.obstacle = "The set of one of its printings has been deleted."
    elif len(set(places)) < len(places):
        each.obstacle = "Another of its printings has since taken the same set and number."
    elif each.action == "revert" and target == each.now:
        each.obstacle = "Its old values mean the same under the game’s present definition."


def _check_identities(game: Game, reversals: Sequence[Reversal]) -> None:
    """No card may take a key or slug that another will have. One that is stopped may stop another."""
    cards = {
        pk: (key, (name, slug)) for pk, key, name, slug in game.cards.values_list("pk", "key", "name", "slug")
    }
    holders = {owner[1]: pk for pk, (_, owner) in cards.items()} | dict(
        game.former_slugs.values_list("slug", "card")
    )
    while True:
        going = [each for each in reversals if not each.obstacle]
        moving = {each.card_id for each in going if each.action != "retire"}
        deleted = {each.card_id for each in going if each.action == "delete"}
        keys: dict[str, Owner] = {key: owner for pk, (key, owner) in cards.items() if pk not in moving}
        slugs: dict[str, Owner] = {}
        # Cards that keep their keys go first, so that the one that moves is the one to be stopped.
        for each in sorted(going, key=lambda each: cards.get(each.card_id or 0, [""])[0] != each.key):
            if each.action in ("revert", "restore"):
                name, slug = (own_values(each.target)[column] for column in ("name", "slug"))
                holder = holders.get(slug)
                is_free = holder in (None, each.card_id) or holder in deleted
                if holder and not is_free and not (each.deleted_card and inherited_slugs(game, [slug])):
                    slugs[slug] = cards[holder][1]
                if found := clash(game.definition, [slug], keys.get(each.key), slugs.get):
                    each.obstacle = found.message
                else:
                    keys[each.key] = slugs[slug] = (name, slug)
        if not any(each.obstacle for each in going):
            return
