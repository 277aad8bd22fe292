"""Lists as `{count, next, previous, results}`, from a queryset or any sequence."""

import re
from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet
from rest_framework.exceptions import NotFound
from rest_framework.pagination import PageNumberPagination
from rest_framework.response import Response

from deckwright.core.limits import LIMITS
from deckwright.core.problems import refuse

DEFAULT_PAGE_SIZE = 50
_PAGE = re.compile("&page=[^&]*")


def whole_number(parameters: Mapping[str, Any], name: str, default: int, *, least: int = 1) -> int:
    """A URL parameter that counts something."""
    text = parameters.get(name) or ""
    if not text:
        return default
    if not (text.isascii() and text.isdecimal() and len(text) <= 18 and int(text) >= least):
        raise refuse(
            "bad_number", f"This must be a whole number from {least} up, not “{text[:40]}”.", field=name
        )
    return int(text)


class Pagination(PageNumberPagination):
    page_size_query_param = "page_size"

    def paginate_queryset(self, queryset: Any, request: Any, view: Any = None) -> list[Any]:
        parameters = request.query_params
        size = whole_number(parameters, "page_size", min(DEFAULT_PAGE_SIZE, LIMITS.page_size))
        LIMITS.enforce("page_size", size, "A page of {} was asked for", field="page_size")
        self._number = whole_number(parameters, "page", 1)
        self._count = queryset.count() if isinstance(queryset, QuerySet) else len(queryset)
        self._last = max(1, -(-self._count // size))
        self.request = request
        if self._number > self._last:
            raise NotFound(f"There is no page {self._number}; the last is {self._last}.", "page_out_of_range")
        return list(queryset[(self._number - 1) * size : self._number * size])

    def get_paginated_response(self, data: Any) -> Response:
        return Response(self.page_of(data))

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        page = super().get_paginated_response_schema(schema)
        return page | {"required": list(page["properties"])}

    def page_of(self, results: Any) -> dict[str, Any]:
        return {
            "count": self._count,
            "next": self._link(self._number + 1),
            "previous": self._link(self._number - 1),
            "results": results,
        }

    def _link(self, number: int) -> str | None:
        if not 1 <= number <= self._last:
            return None
        request: Any = self.request._request  # type: ignore[union-attr]
        query = _PAGE.sub("", f"&{request.META.get('QUERY_STRING', '')}").rstrip("&") + f"&page={number}"
        return f"{request.origin}{request.path}?{query[1:]}"
