"""Django's `{% url %}`, with its answers kept: a page has a dozen, and each is a search of the routes."""

from functools import lru_cache
from html import escape

from django import template
from django.template import defaulttags
from django.template.base import Parser, Token
from django.template.context import Context
from django.urls import NoReverseMatch, reverse

register = template.Library()


@lru_cache(maxsize=2048)
def _address(name: str, *arguments: str) -> str:
    return escape(reverse(name, args=arguments))


class _KeptURL(defaulttags.URLNode):
    def render(self, context: Context) -> str:
        if self.asvar or self.kwargs:
            return super().render(context)
        try:
            return _address(*(str(each.resolve(context)) for each in (self.view_name, *self.args)))
        except NoReverseMatch:
            return super().render(context)


@register.tag
def url(parser: Parser, token: Token) -> defaulttags.URLNode:
    node = defaulttags.url(parser, token)
    return _KeptURL(node.view_name, node.args, node.kwargs, node.asvar)
