"""What Deckwright's commands share."""

from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.exceptions import ObjectDoesNotExist
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError, connection
from django.http import Http404

from config.full_disk import is_full_disk
from deckwright.core.problems import VANISHED, InputError, refuse

UNREADABLE = 2


class SiteCommand(BaseCommand):
    """A command that works on an empty data folder, and turns bad input into a message and exit code 2."""

    requires_system_checks = []
    needs_site = False  # where a new, empty site could only be the wrong one

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            if self.needs_site:
                require_site()
                self.name_site()
            self.prepare()
            self.run(**options)
        except (InputError, Http404) as error:
            raise CommandError(str(error), returncode=UNREADABLE) from None
        except ObjectDoesNotExist:
            raise CommandError(VANISHED, returncode=UNREADABLE) from None
        except (OSError, OperationalError) as error:
            raise CommandError(_cause(error), returncode=UNREADABLE) from None

    def name_site(self) -> None:
        self.stdout.write(f"Using {site_location()}.")

    def prepare(self) -> None:
        call_command("prepare", stdout=self.stderr._out)

    def run(self, **options: Any) -> None:
        raise NotImplementedError


def _cause(error: OSError | OperationalError) -> str:
    if is_full_disk(error):
        return "The disk is full, so this was not saved. Make room, and run it again."
    if isinstance(error, OSError):
        return f"{error.filename or ''}: {error.strerror or error}."
    return f"The database cannot be used: {error}"


def site_location() -> str:
    """Which site the environment leads to, without its password."""
    database = connection.settings_dict
    if connection.vendor == "sqlite":
        return f"the database {database['NAME']} and the data folder {settings.DATA_DIR}"
    server = ":".join(str(part) for part in (database["HOST"] or "this machine", database["PORT"]) if part)
    return f"the PostgreSQL database {database['NAME']} on {server} and the data folder {settings.DATA_DIR}"


def require_site() -> None:
    """A shell without the server's variables leads to another place than the server's."""
    no_file = connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists()
    if no_file or get_user_model()._meta.db_table not in connection.introspection.table_names():
        raise refuse(
            "no_site",
            f"There is no site in {site_location()}. "
            "Set DECKWRIGHT_DATA and DATABASE_URL as they are for the server.",
        )


def positive(text: str) -> int:
    """An argument that counts something."""
    if not (text.isascii() and text.isdecimal() and int(text)):
        raise ArgumentTypeError(f"must be a whole number from 1 up, not “{text}”")
    return int(text)
