from typing import Any

from django.contrib.auth.management.commands import changepassword

from config.commands import SiteCommand


class Command(SiteCommand, changepassword.Command):
    help = "Sets an account's password."
    needs_site = True
    requires_migrations_checks = False  # the check would make an empty database

    def run(self, **options: Any) -> None:
        self.stdout.write(changepassword.Command.handle(self, **options) or "")
