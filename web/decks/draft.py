"""A deck being built. It lives in the builder's form, not on the server, so a request can be sent twice.

Cards and changes are written alike; see `draft_words`. An edit is a verb and its argument:
`change ember-fox:main:-1`, `replace ember-fox:main:3`, `lock ember-fox`, `unlock ember-fox`, `undo` or
`redo`. `put ember-fox:main:2` makes that the line, whatever it was.
`art ember-fox:main:id:all` gives a line's copies one printing; in place of `all` go `1` or `-1`, and with no
id the line's art is cleared.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from decks.art import with_art
from decks.history import changed_values
from decks.offered import as_offered, choice_in_words
from deckwright.catalogue import Catalogue
from deckwright.core.card import Card
from deckwright.core.limits import LIMITS
from deckwright.core.problems import refuse
from deckwright.core.text import listed
from deckwright.core.text_merge import merge_text
from deckwright.decklist.deck import (
    Choices,
    DeckList,
    Entry,
    PrintingCopies,
    build_deck,
    changes_to,
    check_size,
    line_values,
)
from deckwright.decklist.zones import default_zone, find_zone
from deckwright.rules.rulebook import Rulebook
from validation.rulebook_cache import rulebook_for
from web.decks.draft_words import (
    CHOICES,
    DETAILS,
    VALUES,
    read_object,
    write_deck,
    write_details,
    write_lines,
)

_WORD = re.compile(r"([^:]+):([^:]+):(-?[0-9]{1,9})(?::((?:[^:,=]+=-?[0-9]{1,9}(?:,|$))+))?")
_ART = re.compile(r"([^:\s]+):([^:\s]+):([^:\s]*):(all|1|-1)")
_DETAILS = ("name", "format", "notes", "revision")
_UNDO_STEPS = 200
_UNDO_LENGTH = 100_000  # characters, since the trail travels with every request


@dataclass
class Draft:
    catalogue: Catalogue
    cards: DeckList = field(default_factory=DeckList)
    locks: set[str] = field(default_factory=set)
    undo: list[str] = field(default_factory=list)  # the change that reverses each edit, newest last
    redo: list[str] = field(default_factory=list)
    changed: list[Entry] = field(default_factory=list)  # by the latest edit
    missing: set[str] = field(default_factory=set)  # slugs that the game no longer has
    format: str = ""
    chosen: dict[str, Any] = field(default_factory=dict)  # by the latest edit
    details: dict[str, str] = field(default_factory=dict)  # the form's other fields that an edit may change
    new_details: dict[str, str] = field(default_factory=dict)  # those that one has

    @classmethod
    def read(cls, catalogue: Catalogue, fields: Mapping[str, str]) -> "Draft":
        undo, redo = ([step for step in fields.get(name, "").split("|") if step] for name in ("undo", "redo"))
        locks = {card.slug for slug in fields.get("locks", "").split() if (card := catalogue.get(slug))}
        draft = cls(catalogue, locks=locks, undo=undo, redo=redo, format=fields.get("format", ""))
        draft.cards = draft._changed_by(fields.get("cards", ""), DeckList())
        draft.details = {name: fields.get(name, "").replace("\r\n", "\n") for name in _DETAILS}
        return draft

    @property
    def rulebook(self) -> Rulebook:
        """A format that was dropped while the page was open gives way to the default, so work can go on."""
        known = self.format in self.catalogue.definition.formats
        return rulebook_for(self.catalogue, self.format if known else None)

    def written(self) -> dict[str, str]:
        return {
            "cards": write_deck(self.cards),
            "locks": " ".join(sorted(self.locks)),
            "undo": "|".join(self._newest_steps()),
            "redo": "|".join(self.redo),
        }

    @property
    def loss(self) -> str:
        """What was left out because the game changed under the draft."""
        if not self.missing:
            return ""
        return f"This game no longer has {listed(sorted(self.missing))}, so the deck goes without."

    @property
    def said(self) -> str:
        """The latest edit in words, for a screen reader."""
        parts = [
            f"{'added' if each.quantity > 0 else 'removed'} {abs(each.quantity)} {each.card.name}"
            if each.quantity
            else f"changed the {'values' if each.values else 'art'} of {each.card.name}"
            for each in self.changed
        ]
        for key, value in self.chosen.items():
            label, shown = choice_in_words(self.rulebook, key, value)
            parts.append(f"chose {shown or 'nothing'} for {label}")
        return f"You {listed(parts, most=4)}."

    def edit(self, text: str) -> None:
        """Apply one edit. One that is refused changes nothing."""
        verb, _, argument = text.partition(" ")
        if verb in ("change", "replace"):
            emptied = DeckList(choices={} if argument else self.cards.choices)
            self._change_to(self._changed_by(argument, self.cards if verb == "change" else emptied))
        elif verb == "art":
            self._change_to(self._built(self._with_art(argument), self.cards.choices))
        elif verb in ("undo", "redo"):
            source, target = (self.undo, self.redo) if verb == "undo" else (self.redo, self.undo)
            if source:
                words, _, written = source[-1].partition(DETAILS)
                details = self._details_after(read_object(written)) if written else {}
                target.append(self._become(self._changed_by(words, self.cards), details))
                source.pop()
        elif verb == "put":
            lines = self._lines(argument.split())
            places = {(line.card, line.zone) for line in lines}
            others = [line for line in self.cards.entries if (line.card, line.zone) not in places]
            self._change_to(self._built([*others, *lines], self.cards.choices))
        elif verb in ("lock", "unlock"):
            slug = card.slug if (card := self.catalogue.get(argument)) else argument
            self.locks = self.locks | {slug} if verb == "lock" else self.locks - {slug}
        else:
            raise refuse("bad_edit", f"“{verb[:40]}” is not an edit.")

    @property
    def locked(self) -> list[Card]:
        return list(
            dict.fromkeys(entry.card for entry in self.cards.entries if entry.card.slug in self.locks)
        )

    def rewrite(self, words: str, details: Mapping[str, str]) -> None:
        """Become another deck, with another name and so on, in one step that can be undone."""
        self._change_to(self._changed_by(words, DeckList()), details)

    def _details_after(self, changes: Mapping[str, Any]) -> dict[str, str]:
        """What has been typed since the step stays."""
        found = {}
        for name, pair in changes.items():
            if name not in _DETAILS or not isinstance(pair, list) or len(pair) != 2:
                raise refuse("bad_draft", f"“{name[:40]}” is not a change to the deck's name or notes.")
            now = self.details.get(name, "")
            found[name] = merge_text(pair[0], now, pair[1])[0] if name == "notes" or now == pair[0] else now
        return found

    def _change_to(self, deck: DeckList, details: Mapping[str, str] = {}) -> None:
        if reverse := self._become(deck, details):
            self.undo.append(reverse)
            self.redo.clear()

    def _with_art(self, argument: str) -> list[Entry]:
        if not (parts := _ART.fullmatch(argument)):
            raise refuse("bad_edit", f"“{argument[:80]}” is not a card, a zone, a printing and its copies.")
        slug, zone, id, copies = parts.groups()
        card = self.catalogue.get(slug)
        if card and id and not card.printing(id):
            raise refuse("unknown_printing", f"{card.name} no longer has that printing.")

        def picked(line: Entry) -> Entry:
            if not id:
                return replace(line, printings=())
            held = dict(line.printings).get(id, 0)
            return with_art(line, id, line.quantity if copies == "all" else held + int(copies))

        return [
            picked(line) if (line.card, line.zone) == (card, zone) else line for line in self.cards.entries
        ]

    def _newest_steps(self) -> list[str]:
        steps = self.undo[-_UNDO_STEPS:]
        while len(steps) > 1 and sum(map(len, steps)) > _UNDO_LENGTH:
            del steps[0]
        return steps

    def _become(self, after: DeckList, details: Mapping[str, str]) -> str:
        """Make the deck this one, and give the change that would bring the old one back."""
        before = self.cards
        self.cards, self.changed = after, changes_to(before, after)
        self.chosen = changed_values(before.choices, after.choices)
        back = {
            name: (new, old) for name, new in details.items() if new != (old := self.details.get(name, ""))
        }
        for held in (self.details, self.new_details):
            held.update({name: new for name, (new, _) in back.items()})
        self.format = self.new_details.get("format", self.format)
        lines = write_lines(changes_to(after, before), changed_values(after.choices, before.choices))
        return lines + write_details(back)

    def _changed_by(self, text: str, deck: DeckList) -> DeckList:
        words, choices = text.split(), dict(deck.choices)
        if words and words[-1].startswith(CHOICES):
            choices |= read_object(words.pop().removeprefix(CHOICES))
        made = {key: value for key, value in choices.items() if value is not None}
        return self._built([*deck.entries, *self._lines(words)], made)

    def _built(self, lines: list[Entry], choices: Choices) -> DeckList:
        deck = check_size(build_deck(self.catalogue, lines, choices))
        return as_offered(self.rulebook, deck) if choices or any(line.values for line in lines) else deck

    def _lines(self, words: list[str]) -> list[Entry]:
        # A change may take out one whole deck and put in another.
        LIMITS.enforce("deck_lines", (len(words) + 1) // 2, "The deck has at least {} lines")
        lines: list[Entry] = []
        for word in words:
            line, _, written = word.partition(VALUES)
            if not (parts := _WORD.fullmatch(line)):
                raise refuse("bad_draft", f"“{word[:80]}” is not a card, a zone and a number of copies.")
            slug, zone, copies, picks = parts.groups("")
            if (card := self.catalogue.get(slug)) is None:
                self.missing.add(slug)
            else:
                placed = find_zone(self.catalogue.definition, zone) or default_zone(self.catalogue, card)
                pairs = (pick.split("=") for pick in picks.split(",") if pick)
                art = tuple(PrintingCopies(id, int(n)) for id, n in pairs)
                values = line_values(read_object(written)) if written else ()
                lines.append(Entry(card, placed, int(copies), art, values))
        return lines
