"""Where static files are."""

from functools import cache

from django.contrib.staticfiles.storage import StaticFilesStorage


class Storage(StaticFilesStorage):
    """Every page names several, and working out an address each time shows in its cost."""

    url = cache(StaticFilesStorage.url)
