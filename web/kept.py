"""Parts of pages, rendered once. A part's key holds all that it shows, so none is stale or someone else's."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from deckwright.catalogue import Catalogue
from deckwright.core.limits import LIMITS
from deckwright.core.memo import ByteMemo

Part = TypeVar("Part", bound=str | dict[str, Any])


def _size(part: str | dict[str, Any]) -> int:
    return len(part) if isinstance(part, str) else sum(len(str(each)) for each in part.values())


PARTS: ByteMemo[Any] = ByteMemo(LIMITS.cached_page_bytes, _size)


def kept(catalogue: Catalogue, key: Hashable, render: Callable[[], Part]) -> Part:
    """For a part that shows only this catalogue and what is in `key`."""
    return PARTS.get((edition_of(catalogue), key), render)


def edition_of(catalogue: Catalogue) -> object:
    """For a key: equal only for this revision, in this language, with these cards shown."""
    return catalogue.memo.get("page parts", object)
