"""Cockatrice's card databases, versions 3 and 4."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from deckwright.core.limits import LIMITS
from deckwright.core.problems import Problem
from deckwright.core.safe_xml import Element
from deckwright.sheets.card_records import CardRecords, beside
from deckwright.sheets.json_tables import Record

NO_SET = "NO-SET"  # Cockatrice wants every card in a set
_OF_THE_TABLE = {
    "tablerow",
    "cipt",
    "upsidedown",
    "landscapeorientation",
}
_OWN = {"name", "text", "prop", "set", "related", "reverse-related", *_OF_THE_TABLE}
_OF_PRINTINGS = {
    "num": "number",
    "picurl": "image_url",
    "uuid": "outside_ids.uuid",
    "muid": "outside_ids.muid",
}


@dataclass
class _Entry:
    line: int
    record: Record
    printings: list[Record]
    related: list[str]
    related_from: list[str]
    turns_into: list[str]


class CockatriceReader:
    def __init__(self) -> None:
        self._records = CardRecords()
        self._entries: list[_Entry] = []
        self._unread: set[str] = set()

    def take(self, element: Element, within: list[Element]) -> bool:
        if element.tag == "card":
            self._entries.append(_entry(element))
            LIMITS.enforce("sheet_rows", len(self._entries), "This has {} rows or more")
            self._unread |= _OF_THE_TABLE & {child.tag for child in element.children}
        elif element.tag == "set" and within[-1].tag == "sets":
            code, name, date = (element.first(tag).text for tag in ("name", "longname", "releasedate"))
            if code and code != NO_SET:
                self._records.sets.append((element.line, {"code": code, "name": name, "released_on": date}))
        else:
            return element.tag == "format"
        return True

    def finish(self, root: Element) -> CardRecords:
        records, backs = self._records, self._backs()
        related: dict[str, list[str]] = defaultdict(list)
        for entry in self._entries:
            name = entry.record["name"]
            if front := backs.get(name):
                records.faces.append((entry.line, {"card": front, **entry.record}))
                continue
            if any(backs.get(each) == name for each in entry.turns_into):
                entry.record.pop("side", None)
            for printing in entry.printings or [{}]:
                records.add_card(entry.line, beside(printing, entry.record, prefix="card"))
            related[name] += [each for each in entry.related if each not in backs]
            for other in entry.related_from:
                related[other].append(name)
        lines = {entry.record["name"]: entry.line for entry in self._entries}
        records.related = [
            (lines.get(name, root.line), {"card": name, "related": others})
            for name, others in related.items()
            if others
        ]
        if self._unread:
            message = "Where Cockatrice lays each card on its table was not read."
            records.notes.append(Problem("skipped_column", message))
        return records

    def _backs(self) -> dict[str, str]:
        """Cockatrice lists a card's back as a card. This gives each such name with that of its one front."""
        names = Counter(entry.record["name"] for entry in self._entries)
        backs = {entry.record["name"] for entry in self._entries if entry.record.get("side") == "back"}
        fronts = defaultdict(list)
        for entry in self._entries:
            if (name := entry.record["name"]) not in backs and names[name] == 1:
                for back in backs.intersection(entry.turns_into):
                    fronts[back].append(name)
        return {back: found[0] for back, found in fronts.items() if len(found) == names[back] == 1}


def _entry(card: Element) -> _Entry:
    properties: Record = {}
    for each in (*card.first("prop").children, *(each for each in card.children if each.tag not in _OWN)):
        value = each.whole_text.strip()
        # Version 3 repeats <color> for each colour.
        properties[each.tag] = ", ".join(filter(None, (properties.get(each.tag), value)))
    if properties.get("token") in ("0", "1"):
        properties["token"] = properties["token"] == "1"
    if main := properties.pop("maintype", ""):
        line, properties["type"] = properties.get("type", ""), main
        if line != main:
            properties["type line"] = line
    own = {tag: card.first(tag).whole_text.strip() for tag in ("name", "text")}
    links = card.each("related")
    return _Entry(
        card.line,
        beside(own, properties, prefix="printed"),
        [_printing(each) for each in card.each("set")],
        [each.text for each in links if each.text],
        [each.text for each in card.each("reverse-related") if each.text],
        [each.text for each in links if each.get("attach") == "transform"],
    )


def _printing(element: Element) -> Record:
    given = {_OF_PRINTINGS.get(key, key): value for key, value in element.attributes.items()}
    return {"set": "" if element.text == NO_SET else element.text, **given}
