from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from config.commands import SiteCommand


class Command(SiteCommand, createsuperuser.Command):
    help = "Makes an administrator's account."
    needs_site = True
    requires_migrations_checks = False  # the check would make an empty database

    def run(self, **options: Any) -> None:
        createsuperuser.Command.handle(self, **options)
