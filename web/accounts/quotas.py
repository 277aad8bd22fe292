"""An account's use of its quotas, and making room."""

from dataclasses import dataclass

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import filesizeformat, pluralize

from accounts.actors import require_user
from accounts.models import User
from cards.quotas import CARDS, GAMES, IMAGE_BYTES, PRINTINGS
from decks.quotas import DECKS, FAVOURITES, VERSIONS
from decks.services import delete_earlier_versions
from deckwright.core.limits import LIMITS
from events.services import EVENTS
from jobs.models import Job
from jobs.pages import long_work
from ownership.services import OWNED_CARDS
from playtest.services import MATCHES, delete_own_matches
from web.pages import page

_LABELS = {
    GAMES: "Games",
    CARDS: "Cards",
    PRINTINGS: "Printings",
    IMAGE_BYTES: "Images",
    DECKS: "Decks",
    VERSIONS: "Deck versions",
    FAVOURITES: "Favourites",
    OWNED_CARDS: "Single cards in collections",
    EVENTS: "Events",
    MATCHES: "Matches",
}


@dataclass(frozen=True)
class Use:
    label: str
    used: int
    limit: int
    is_bytes: bool = False

    @property
    def shown(self) -> list[str]:
        return [filesizeformat(each) if self.is_bytes else f"{each:,}" for each in (self.used, self.limit)]


def use_of(user: User) -> list[Use]:
    uses = [Use(label, each.count(user), each.limit, each is IMAGE_BYTES) for each, label in _LABELS.items()]
    jobs = Job.objects.listed_for(user).unfinished().count()
    return [*uses, Use("Jobs that wait or run", jobs, LIMITS.account_jobs)]


@page("POST", scope="heavy")
@login_required
@long_work("Deleting earlier versions")
def delete_versions(request: HttpRequest) -> HttpResponse:
    user = require_user(request.user)
    decks = user.decks.filter(revision__gt=1).only("owner")
    count = sum(delete_earlier_versions(actor=user, deck=deck) for deck in decks)
    messages.success(request, f"Deleted {count:,} earlier version{pluralize(count)}.")
    return redirect("account")


@page("POST")
@login_required
def delete_matches(request: HttpRequest) -> HttpResponse:
    count = delete_own_matches(actor=request.user)
    messages.success(request, f"Deleted {count:,} match{pluralize(count, 'es')}.")
    return redirect("account")
