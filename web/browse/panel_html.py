"""Filter panels as HTML. A page has about a hundred options, and a template would be most of its cost."""

from collections.abc import Iterable
from html import escape

from django.utils.safestring import SafeString, mark_safe

from deckwright.query.fields import LEGAL
from web.browse.panels import Option, Panel

_CHOSEN = ' aria-current="true"'


def panels_html(panels: Iterable[Panel], link: str, expanded: str) -> SafeString:
    """`link` is the present search's own."""
    return mark_safe("".join(_panel(panel, escape(link), panel.field.key == expanded) for panel in panels))


def _panel(panel: Panel, link: str, is_expanded: bool) -> str:
    key, label = panel.field.key, "Legal in" if panel.field is LEGAL else panel.field.label
    options = "".join(
        [_option(f"filter-{key}-{number}", each) for number, each in enumerate(panel.options, 1)]
    )
    more = f'<a class="more" href="{link}&amp;all={key}" rel="nofollow">{panel.left_out:,} more…</a>'
    return (
        f"<details{' open' * panel.open}><summary>{escape(label[:1].upper() + label[1:])}</summary>"
        f'<ul class="{"chips" if panel.field.kind == "number" else "options"}">{options}</ul>'
        f"{more if panel.left_out and not is_expanded else ''}</details>"
    )


def _option(id: str, option: Option) -> str:
    link = option.link.replace("&", "&amp;")
    return (
        f'<li><a id="{id}" href="{link}" rel="nofollow"{_CHOSEN * option.chosen}>'
        f"<span>{escape(option.label)}</span> <small>{option.count:,}"
        f'<span class="sr-only"> card{"s" * (option.count != 1)}</span></small></a></li>'
    )
