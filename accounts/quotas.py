"""How much one account may keep. Each app declares its quotas, and charges them before it writes."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db.models import F

from accounts.actors import Actor, is_staff
from accounts.models import Tally, User
from deckwright.core.limits import LIMITS, variable_for
from deckwright.core.problems import refuse


@dataclass(frozen=True)
class Quota:
    name: str  # of its limit
    noun: str  # what is counted, in the plural
    remedy: str  # a sentence that says how to make room
    count: Callable[[User], int]  # what an account has now

    @property
    def limit(self) -> int:
        return getattr(LIMITS, self.name)

    def charge(self, actor: Actor, account: User | None, amount: int = 1) -> None:
        """Refuse what would take an account past the quota, unless it or the actor is staff.

        Call inside the transaction, just before the write. The account's other charges to this quota wait
        until that ends. Nothing is given back on a deletion: the rows are counted when the tally runs out.
        """
        if account is None or amount <= 0:
            return
        tally, raised = Tally.objects.filter(account=account, quota=self.name), F("amount") + amount
        if is_staff(actor) or account.is_staff:
            tally.update(amount=raised)
        elif not tally.filter(amount__lte=self.limit - amount).update(amount=raised):
            Tally.objects.select_for_update().get_or_create(account=account, quota=self.name)
            tally.update(amount=(used := self.count(account)))
            self._enforce(actor, account, used + amount)
            tally.update(amount=raised)

    def check(self, actor: Actor, account: User | None, amount: int = 1) -> None:
        """Refuse as `charge` would, and write nothing: for a preview, or before slow work."""
        if account is None or amount <= 0 or is_staff(actor) or account.is_staff:
            return
        if not account.tallies.filter(quota=self.name, amount__lte=self.limit - amount).exists():
            self._enforce(actor, account, self.count(account) + amount)

    def _enforce(self, actor: Actor, account: User, total: int) -> None:
        if total <= self.limit:
            return
        whose = "Your account" if account == actor else f"The account of {account.username}"
        message = (
            f"{whose} would have {total:,} {self.noun}; "
            f"the limit is {self.limit:,} ({variable_for(self.name)}). {self.remedy}"
        )
        raise refuse("quota_exceeded", message)
