"""A deck's notes, from Markdown. HTML in them stays text, and nothing is loaded from another site.

`[[Card]]` is a link to that card, with its picture on hover.

A little Markdown can be dear to parse, or make a great deal of HTML: a wide table fills in its missing cells,
and a reference repeats its address. So the work is counted, and notes that take too much are shown as typed.
"""

import re
from functools import lru_cache
from typing import Any

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from deckwright.catalogue import Catalogue
from deckwright.catalogue.names import candidates
from deckwright.core.limits import LIMITS
from deckwright.core.memo import Memo
from deckwright.core.problems import InputError
from web.decks.fragments import Fragments

_PAGE_HEADINGS = 2  # the levels that the page itself uses above the notes
_LINK_STEP = 10  # characters of a link's address and title that count as a step
_CARD_STEPS = 50  # for each `[[Card]]`
_CARD_LINK = re.compile(r"\[\[([^\[\]\n]{1,300})\]\](?!\()")
_KEPT = 32


class _Steps:
    def __init__(self) -> None:
        self._taken = 0

    def take(self, count: int, pending: int = 0) -> None:
        self._taken += count
        if self._taken + pending > LIMITS.deck_notes_steps:
            raise LIMITS.exceeded(
                "deck_notes_steps", "These notes are shown as typed, as they take too many steps to format"
            )


def _count_step(state: StateBlock | StateInline, *_: object) -> bool:
    """A rule that matches nothing, and is tried before all others. Each token made is a step too."""
    state.env["steps"].take(1, len(state.tokens))
    return False


def _read_card_link(state: StateInline, silent: bool) -> bool:
    """Never `silent`, which is how the parser asks whether a link's text holds another link."""
    if silent or state.linkLevel or not (found := _CARD_LINK.match(state.src, state.pos, state.posMax)):
        return False
    state.env["steps"].take(_CARD_STEPS)
    state.push("card_link", "", 0).content, state.pos = found[1], found.end()
    return True


def _show_card_link(renderer: Any, tokens: list[Token], index: int, options: Any, env: dict[str, Any]) -> str:
    name, catalogue = tokens[index].content, env["catalogue"]
    if catalogue is None or not (found := candidates(catalogue, name.strip())):
        return escape(f"[[{name}]]")
    return Fragments(catalogue).render("card_link", card=found[0]).strip()


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")
# With `alt` it is also tried wherever the parser looks ahead for a block's end.
_MARKDOWN.block.ruler.before(
    "table", "steps", _count_step, {"alt": ["paragraph", "reference", "blockquote", "list"]}
)
_MARKDOWN.inline.ruler.before("text", "steps", _count_step)
_MARKDOWN.inline.ruler.before("link", "card_link", _read_card_link)
_MARKDOWN.add_render_rule("card_link", _show_card_link)
_MARKDOWN.core.ruler.after("block", "steps", lambda state: state.env["steps"].take(len(state.tokens)))


def render_notes(text: str, catalogue: Catalogue | None = None) -> SafeString:
    """With no catalogue, a card's name stays as it was typed."""
    if catalogue is None or "[[" not in text:
        return _without_cards(text)
    return catalogue.memo.get("notes", lambda: Memo(size=_KEPT)).get(text, lambda: _rendered(text, catalogue))


@lru_cache(maxsize=_KEPT)
def _without_cards(text: str) -> SafeString:
    return _rendered(text, None)


def _rendered(text: str, catalogue: Catalogue | None) -> SafeString:
    try:
        tokens = _tokens(text)
    except InputError as error:
        return format_html('<p class="muted small">{}</p><p class="lines">{}</p>', error, text)
    return mark_safe(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {"catalogue": catalogue}))


def _tokens(text: str) -> list[Token]:
    steps = _Steps()
    tokens = _MARKDOWN.parse(text, {"steps": steps})
    for token in tokens:
        token.attrs.pop("style", None)  # a table's alignment, which the content security policy refuses
        if token.type.startswith("heading"):
            token.tag = f"h{min(int(token.tag[1]) + _PAGE_HEADINGS, 6)}"
        for child in token.children or ():
            if child.type == "link_open":
                steps.take(sum(len(str(each)) for each in child.attrs.values()) // _LINK_STEP)
                child.attrSet("rel", "nofollow ugc noreferrer")
    return tokens
