"""Searching stored decks, for the API and the pages alike."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import django_filters
from django import forms
from django.db.models import Q, QuerySet

from accounts.actors import Actor
from accounts.models import User
from cards.catalogue_cache import catalogue_of
from cards.models import Card, Game
from decks.legality_cache import catch_up
from decks.models import Deck, DeckQuerySet, Entry, Favourite, Tag, Visibility
from deckwright.catalogue import Catalogue, names
from deckwright.core.card import Card as PlainCard
from deckwright.core.problems import InputError, placed, refuse
from deckwright.core.text import slugify
from deckwright.definition.values import read_flag

_MOST_CARDS, _MOST_WORDS = 500, 12


def searched_decks(actor: Actor, parameters: Mapping[str, Any]) -> DeckQuerySet:
    """Those to filter. An unlisted deck shows among the favourites of someone who has its address."""
    with suppress(InputError):
        if parameters.get("favourite") and read_flag(parameters["favourite"]):
            return Deck.objects.visible_to(actor)
    return Deck.objects.listed_for(actor)


def cards_meant(catalogue: Catalogue, text: str) -> list[PlainCard]:
    """The cards of this name, or else those whose names hold these words."""
    found = names.candidates(catalogue, text)
    if not found and len(text.split()) <= _MOST_WORDS:
        found = names.complete(catalogue, text, _MOST_CARDS + 1)
    return found or [names.resolve(catalogue, text)]


def _has_word(word: str) -> Q:
    """A slug has no accents, so it finds a name that was typed without them."""
    return Q(name__icontains=word) | Q(slug__contains=slugify(word) or word)


class StrictBooleanFilter(django_filters.BooleanFilter):
    """`legal=maybe` is an error, where Django's own field would ignore it."""

    class Field(forms.CharField):
        widget = forms.Select(choices=[("", "Either"), ("true", "Yes"), ("false", "No")])

        def to_python(self, value: Any) -> Any:
            text = super().to_python(value)
            try:
                return read_flag(text) if text else None
            except InputError as error:
                raise forms.ValidationError(str(error), code="invalid") from None

    field_class = Field


class TotalOrdering(django_filters.OrderingFilter):
    def filter(self, qs: QuerySet[Deck], value: Any) -> QuerySet[Deck]:
        fields = [self.get_ordering_value(each) for each in value or () if each]
        return qs.order_by(*fields, "-id") if fields else qs


class DeckFilter(django_filters.FilterSet):
    game = django_filters.CharFilter("game__slug", help_text="The game's slug.")
    format = django_filters.CharFilter("format__slug")
    owner = django_filters.CharFilter(method="filter_owner", help_text="A username.")
    name = django_filters.CharFilter(lookup_expr="icontains")
    visibility = django_filters.ChoiceFilter(choices=Visibility.choices)
    starter = StrictBooleanFilter("owner", "isnull", help_text="A game's own decks.")
    card = django_filters.CharFilter(
        method="filter_card", help_text="A card's slug or name; failing that, words of its name."
    )
    tag = django_filters.CharFilter(method="filter_tag", help_text="One of your own decks' tags.")
    favourite = StrictBooleanFilter(method="filter_favourite", help_text="Among your favourites, or not.")
    legal = StrictBooleanFilter(method="filter_legal", help_text="As of today.")
    ordering = TotalOrdering(fields=["name", "created_at", "updated_at"])

    class Meta:
        model = Deck
        fields: list[str] = []

    def filter_owner(self, decks: QuerySet[Deck], name: str, value: str) -> QuerySet[Deck]:
        return decks.filter(owner=owner) if (owner := User.objects.named(value)) else decks.none()

    def filter_card(self, decks: QuerySet[Deck], name: str, value: str) -> QuerySet[Deck]:
        if self.form.cleaned_data.get("game"):
            catalogues = (catalogue_of(game, self.request.user) for game in self._games())
            with placed(field="card"):
                ids = [card.id for catalogue in catalogues for card in cards_meant(catalogue, value)]
        else:
            cards = Card.objects.visible_to(self.request.user).filter(game__in=self._games())
            ids = [card.pk for card in cards.known_as(value) or cards.filter(name__iexact=value)]
            ids = ids or list(
                cards.filter(*map(_has_word, value.split()[:_MOST_WORDS])).values_list("pk", flat=True)[
                    : _MOST_CARDS + 1
                ]
            )
        if len(ids) > _MOST_CARDS:
            raise refuse(
                "ambiguous_card",
                f"Over {_MOST_CARDS} cards fit “{value[:80]}”. Type more of the name.",
                field="card",
            )
        return decks.filter(pk__in=Entry.objects.filter(card__in=ids).values("deck"))

    def filter_tag(self, decks: QuerySet[Deck], name: str, value: str) -> QuerySet[Deck]:
        tags = Tag.objects.filter(deck__owner=self.request.user.pk or 0, name__iexact=" ".join(value.split()))
        return decks.filter(pk__in=tags.values("deck"))

    def filter_favourite(self, decks: QuerySet[Deck], name: str, value: bool) -> QuerySet[Deck]:
        among = Q(pk__in=Favourite.objects.filter(user=self.request.user.pk or 0).values("deck"))
        return decks.filter(among if value else ~among)

    def filter_legal(self, decks: QuerySet[Deck], name: str, value: bool) -> QuerySet[Deck]:
        catch_up(self._games())
        if isinstance(self.request.user, User):  # whose own decks may be of games that are closed to them
            decks = decks.exclude(
                game__in=Game.objects.exclude(pk__in=self._games().values("pk")).values("pk")
            )
        return decks.filter(was_legal=value)

    def _games(self) -> QuerySet[Game]:
        games = Game.objects.visible_to(self.request.user)
        slug = self.form.cleaned_data.get("game")
        return games.filter(slug=slug) if slug else games
