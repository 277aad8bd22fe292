from django.apps import AppConfig


class OwnershipConfig(AppConfig):
    name = "ownership"
    write_scope = "collection"
    card_figures = {"owned": ("the number owned", "ownership.stored.owned_copies")}  # read by `cards.figures`
