"""A deck's notes, from Markdown. HTML in them stays text, and nothing is loaded from another site.

A little Markdown can be dear to parse, or make a great deal of HTML: a wide table fills in its missing cells,
and a reference repeats its address. So the work is counted, and notes that take too much are shown as typed.
"""

from functools import lru_cache

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from deckwright.core.limits import LIMITS
from deckwright.core.problems import InputError

_PAGE_HEADINGS = 2  # the levels that the page itself uses above the notes
_LINK_STEP = 10  # characters of a link's address and title that count as a step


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


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")
# With `alt` it is also tried wherever the parser looks ahead for a block's end.
_MARKDOWN.block.ruler.before(
    "table", "steps", _count_step, {"alt": ["paragraph", "reference", "blockquote", "list"]}
)
_MARKDOWN.inline.ruler.before("text", "steps", _count_step)
_MARKDOWN.core.ruler.after("block", "steps", lambda state: state.env["steps"].take(len(state.tokens)))


@lru_cache(maxsize=32)
def render_notes(text: str) -> SafeString:
    try:
        tokens = _tokens(text)
    except InputError as error:
        return format_html('<p class="muted small">{}</p><p class="lines">{}</p>', error, text)
    return mark_safe(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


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
