"""Who may read what. The store applies these rules in SQL."""

import re
from datetime import datetime
from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, StringConstraints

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


def locale_tag(locale: str | None) -> str | None:
    """`en_GB` and `en-gb` are one locale."""
    return (locale or "").strip().lower().replace("_", "-") or None


def version_tag(version: str | None) -> str | None:
    """`v2.x` and `2` are one version."""
    return re.sub(r"^v(?=\d)|(\.[x*])+$", "", (version or "").strip().lower()) or None


class Reader(Value):
    """The default is a stranger, reading now."""

    customer: bool = False
    staff: bool = False
    plan: Grant | None = None
    lower_plans: tuple[Grant, ...] = ()
    roles: tuple[Grant, ...] = ()
    locale: Annotated[str | None, AfterValidator(locale_tag)] = None
    version: Annotated[str | None, AfterValidator(version_tag)] = None
    at: datetime | None = None
