"""Who may read what. The store applies these rules in SQL."""

from enum import StrEnum
from typing import Annotated, Self

from pydantic import StringConstraints

from domain.accounts import Account
from domain.values import Value

# Plans and roles are compared without case, because a spreadsheet's "Team" is front matter's "team".
Grant = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1)]


class Visibility(StrEnum):
    PUBLIC = "public"
    CUSTOMER_INTERNAL = "customer_internal"
    AGENT_INTERNAL = "agent_internal"


def stricter(*visibilities: Visibility) -> Visibility:
    return max(visibilities, key=list(Visibility).index)


class Access(Value):
    """A document's audience. A reader needs one of its plans and one of its roles, where it names any."""

    visibility: Visibility
    plans: tuple[Grant, ...] = ()
    roles: tuple[Grant, ...] = ()


class Reader(Value):
    """The default is a stranger."""

    customer: bool = False
    staff: bool = False
    plan: Grant | None = None
    roles: tuple[Grant, ...] = ()

    @classmethod
    def holding(cls, account: Account | None) -> Self:
        return cls(customer=True, plan=account.plan, roles=account.roles) if account else cls()
