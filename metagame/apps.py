from django.apps import AppConfig


class MetagameConfig(AppConfig):
    name = "metagame"
    card_figures = {"popularity": ("the percentage of decks that hold it", "metagame.usage_cache.popularity")}
    hourly_jobs = {"Learning from decks": "metagame.usage_cache.learn_every_game"}
