"""The tenant's own systems: where accounts are read, what tools ask, and what carries out an action."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, HttpUrl, model_validator

from domain.access import Grant
from domain.tables import Name, Phrase, Table, Variable

_SENDER = re.compile(r"\$1(?!\d)")


class SignedEndpoint(Table):
    kind: Literal["http"]
    url: HttpUrl
    secret_env: Variable


class SqlQuery(Table):
    kind: Literal["sql"]
    url_env: Variable
    query: Phrase
    """One SELECT, in which `$1` is the sender."""
    statement_seconds: float = Field(1, ge=0.01, le=20)

    @property
    def takes_sender(self) -> bool:
        return bool(_SENDER.search(self.query))


class File(Table):
    kind: Literal["file"]
    path: str


class StripeAccess(Table):
    api_key_env: Variable
    base_url: HttpUrl = HttpUrl("https://api.stripe.com")


class StripeAccounts(StripeAccess):
    kind: Literal["stripe"]
    plans: dict[Phrase, Grant] = {}  # noqa: RUF012 (pydantic copies defaults)
    """By a price's id or lookup key, or a product's id."""
    search: bool = True
    """Finds addresses that were saved with capitals. Stripe does not offer it in every country."""


class StripeRefund(StripeAccess):
    kind: Literal["stripe_refund"]


def _selects_the_sender(source: Table) -> Table:
    if isinstance(source, SqlQuery) and not source.takes_sender:
        raise ValueError("The query must select by `$1`, which is the sender")
    return source


Accounts = Annotated[
    File | SignedEndpoint | SqlQuery | StripeAccounts, Field(discriminator="kind"), AfterValidator(_selects_the_sender)
]
Performer = Annotated[SignedEndpoint | StripeRefund, Field(discriminator="kind")]


class Tool(Table):
    """A look-up that is made when a message is like its `examples`, or is a report that names it."""

    name: Name
    examples: tuple[Phrase, ...] = ()
    personal: bool = True
    """Whether it is about the sender, and so is called only for a verified one."""
    read: Annotated[File | SignedEndpoint | SqlQuery, Field(discriminator="kind")]

    @model_validator(mode="after")
    def _knows_the_sender_only_if_personal(self) -> Self:
        if isinstance(self.read, SqlQuery) and self.read.takes_sender != self.personal:
            raise ValueError("A personal tool's query selects by `$1`, the sender. With `personal = false` it cannot")
        return self
