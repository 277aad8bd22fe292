from argparse import ArgumentParser
from typing import Any

from accounts.claims import claim_sheet, unclaimed
from accounts.models import User
from config.commands import SiteCommand, site_location
from deckwright.core.problems import refuse


class Command(SiteCommand):
    help = "Print, as CSV, a link with which the owner of each imported account can choose its password."
    needs_site = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "names", metavar="USERNAME", nargs="*", help="By default, every unclaimed account."
        )
        parser.add_argument("--site", default="", help="This site's address, to put before each link.")

    def name_site(self) -> None:
        self.stderr.write(f"Using {site_location()}.", style_func=str)  # the output is a sheet

    def run(self, **options: Any) -> None:
        accounts = [_unclaimed(name) for name in options["names"]] or unclaimed()
        self.stdout.write(claim_sheet(accounts, options["site"]).decode("utf-8-sig"), ending="")


def _unclaimed(name: str) -> User:
    if not (user := User.objects.named(name)):
        raise refuse("unknown_account", f"There is no account “{name}”.")
    if not unclaimed().filter(pk=user.pk).exists():
        raise refuse("already_claimed", f"“{user.username}” is already someone's account.")
    return user
