"""What has changed since a cursor.

No write reports to this. A ledger holds a digest of each thing as clients are sent it, and the first client
to ask after a change has it compared with the present. So it is right however a thing changed: by an edit,
a reveal time passing, a set's new code or a new ban list. And it names nothing that its audience never saw.
"""

import hashlib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import connection, transaction

from deckwright.core.limits import LIMITS
from deckwright.core.problems import InputError, Problem, refuse
from sync.models import Ledger, LedgerEntry

_CURSOR = re.compile(r"([0-9a-f]{16})-([0-9]{1,18})-([0-9]{1,18})")
_START_AGAIN = "Start again: ask with no `since`, and replace your copy with what comes."
_WRITE = """
    INSERT INTO sync_ledgerentry (ledger_id, item, position, stamp, digest) VALUES (%s, %s, %s, %s, %s)
    ON CONFLICT (ledger_id, item)
    DO UPDATE SET position = excluded.position, stamp = excluded.stamp, digest = excluded.digest
"""
_UNSURE = "?"  # as a stamp and a digest, it matches nothing


class StaleCursor(InputError):
    """The cursor is well formed, but nothing can be said from it."""


class Source:
    """Things to keep in step, as they are now."""

    name: str  # of its ledger
    game_id: int | None = None
    account_id: int | None = None
    edition = ""  # where there is one, nothing changes while it stands
    most_compared: int | None = None  # in one request, where `contents` is dear

    def stamps(self) -> Mapping[str, str]:
        """For everything, by its key: what changes whenever its JSON may have."""
        raise NotImplementedError

    def contents(self, items: Collection[str]) -> Mapping[str, bytes]:
        """The JSON of those that still exist."""
        raise NotImplementedError

    def digests(self, stamps: Mapping[str, str]) -> Mapping[str, str]:
        """Those of their JSON. By default the stamps are that already."""
        return stamps


@dataclass
class Changes:
    changed: dict[str, bytes] = field(default_factory=dict)
    deleted: list[str] = field(default_factory=list)
    cursor: str = ""
    more: bool = False


class _Entry(NamedTuple):
    item: str
    position: int
    stamp: str
    digest: str


def digest_of(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=8).hexdigest()


def changes_since(source: Source, cursor: str, limit: int) -> Changes:
    """With no cursor, from the start. No thing is both changed and deleted."""
    if cursor and not _CURSOR.fullmatch(cursor):
        raise refuse("bad_cursor", f"This is not a cursor that the site gave. {_START_AGAIN}", field="since")
    owner = {"game_id": source.game_id, "account_id": source.account_id}
    ledger, _ = Ledger.objects.get_or_create(name=source.name, defaults=owner)
    after, begun = _read_cursor(ledger, cursor) if cursor else (0, None)
    is_whole = _catch_up(ledger, source)
    begun = ledger.position if begun is None else begun  # what went before then, this client never had
    due = ledger.entries.filter(position__gt=after, position__lte=ledger.position)
    due = due.exclude(digest="", position__lte=begun).order_by("position")
    entries = list(map(_Entry._make, due.values_list(*_Entry._fields)[: limit + 1]))
    # Only now, as another request may have forgotten deletions since the ledger was read.
    if max(after, begun) < Ledger.objects.values_list("horizon", flat=True).get(pk=ledger.pk):
        raise _stale("This cursor is so old that some deletions since have been forgotten.")
    has_more, entries = len(entries) > limit, entries[:limit]
    changes = Changes(
        deleted=[entry.item for entry in entries if not entry.digest],
        cursor=f"{ledger.key}-{entries[-1].position if has_more else ledger.position}-{begun}",
        more=has_more or not is_whole,
    )
    digests = {entry.item: entry.digest for entry in entries if entry.digest}
    contents, overtaken = source.contents(digests), []
    for item, digest in digests.items():
        if item in contents and digest_of(contents[item]) == digest:
            changes.changed[item] = contents[item]
        else:
            overtaken.append(item)
    if overtaken:
        _compare_again(ledger, overtaken)
        changes.more = True
    return changes


def _read_cursor(ledger: Ledger, cursor: str) -> tuple[int, int]:
    key, after, begun = cursor.split("-")
    if key != ledger.key or max(int(after), int(begun)) > ledger.position:
        raise _stale(
            "This cursor is from before the site was restored, or from another route, language, `include` "
            "or role in the game."
        )
    return int(after), int(begun)


def _stale(reason: str) -> StaleCursor:
    return StaleCursor(Problem("stale_cursor", f"{reason} {_START_AGAIN}", "since"))


def _catch_up(ledger: Ledger, source: Source) -> bool:
    """Write down what differs from the ledger, and say if that was all of it. It locks only to write."""
    if source.edition and source.edition == ledger.edition:
        return True
    held = {each[0]: _Entry._make(each) for each in ledger.entries.values_list(*_Entry._fields)}
    stamps = source.stamps()
    unsure = [item for item, stamp in stamps.items() if item not in held or held[item].stamp != stamp]
    compared = {item: stamps[item] for item in unsure[: source.most_compared]}
    digests, position, written = source.digests(compared), ledger.position, []
    # Deletions go first: a client may keep names unique, and a renamed card is one gone and one new.
    gone = [item for item, entry in held.items() if entry.digest and item not in stamps]
    for item in (*gone, *digests):
        digest = digests.get(item, "")
        is_same = item in held and held[item].digest == digest
        position += not is_same
        written.append(
            _Entry(item, held[item].position if is_same else position, stamps.get(item, ""), digest)
        )
    is_whole = len(compared) == len(unsure)
    edition = source.edition if is_whole else ""
    if not written and edition == ledger.edition:
        return is_whole
    with transaction.atomic():
        unmoved = Ledger.objects.filter(pk=ledger.pk, position=ledger.position, edition=ledger.edition)
        if not unmoved.update(position=position, edition=edition):  # another request came first
            ledger.refresh_from_db()
            return bool(edition) and ledger.edition == edition
        with connection.cursor() as cursor:
            cursor.executemany(_WRITE, [(ledger.pk, *entry) for entry in written])
        if gone:
            _forget_old_deletions(ledger)
    ledger.position, ledger.edition = position, edition
    return is_whole


def _forget_old_deletions(ledger: Ledger) -> None:
    deletions = ledger.entries.filter(digest="")
    positions = deletions.order_by("-position").values_list("position", flat=True)
    if horizon := positions[LIMITS.sync_deletions :].first():
        deletions.filter(position__lte=horizon).delete()
        Ledger.objects.filter(pk=ledger.pk).update(horizon=horizon)


@transaction.atomic
def _compare_again(ledger: Ledger, items: list[str]) -> None:
    """These changed between the comparison and the answer. They get new places, even if they change back."""
    Ledger.objects.filter(pk=ledger.pk).update(edition="")
    entries = LedgerEntry.objects.filter(ledger=ledger, item__in=items).exclude(digest="")
    entries.update(stamp=_UNSURE, digest=_UNSURE)
