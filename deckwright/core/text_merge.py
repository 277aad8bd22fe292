"""Merging two people's changes to one text, line by line."""

from difflib import SequenceMatcher

_MOST_COMPARED = 2_000  # lines; past this, all between the first change and the last counts as one

Hunk = tuple[int, int, list[str]]  # the lines of the base that go, and those that take their place


def merge_text(base: str, mine: str, theirs: str) -> tuple[str, bool]:
    """The text with both sets of changes, and whether any clashed. There both stay, mine first."""
    if mine in (base, theirs) or theirs == base:
        return (theirs if mine == base else mine), False
    lines, *sides = (text.split("\n") if text else [] for text in (base, mine, theirs))
    hunks = sorted((*hunk, side) for side, changed in enumerate(sides) for hunk in _hunks(lines, changed))
    merged, done, clashed = [], 0, False
    while hunks:
        start, end, group = hunks[0][0], hunks[0][1], [hunks.pop(0)]
        while hunks and (hunks[0][0] < end or hunks[0][:2] == (start, end)):
            end = max(end, hunks[0][1])
            group.append(hunks.pop(0))
        versions = [
            _applied(lines, start, end, own)
            for side in (0, 1)
            if (own := [h[:3] for h in group if h[3] == side])
        ]
        differ = versions[0] != versions[-1]
        merged += [*lines[done:start], *versions[0], *(versions[-1] if differ else ())]
        done, clashed = end, clashed or differ
    return "\n".join([*merged, *lines[done:]]), clashed


def _hunks(old: list[str], new: list[str]) -> list[Hunk]:
    shortest = min(len(old), len(new))
    head = next((at for at in range(shortest) if old[at] != new[at]), shortest)
    tail = next((at for at in range(shortest - head) if old[-1 - at] != new[-1 - at]), shortest - head)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if max(len(old), len(new)) > _MOST_COMPARED:
        return [(head, head + len(old), new)]
    codes = SequenceMatcher(None, old, new).get_opcodes()
    return [
        (head + low, head + high, new[first:last]) for tag, low, high, first, last in codes if tag != "equal"
    ]


def _applied(lines: list[str], start: int, end: int, hunks: list[Hunk]) -> list[str]:
    result = []
    for low, high, new in hunks:
        result += [*lines[start:low], *new]
        start = high
    return [*result, *lines[start:end]]
