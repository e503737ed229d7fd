"""The tenant's own systems: where accounts are read, what tools ask, and what carries out an action."""

from typing import Annotated, Literal

from pydantic import Field, HttpUrl

from domain.tables import Name, Phrase, Table, Variable


class SignedEndpoint(Table):
    kind: Literal["http"]
    url: HttpUrl
    secret_env: Variable


class SqlQuery(Table):
    kind: Literal["sql"]
    url_env: Variable
    query: Phrase


class File(Table):
    kind: Literal["file"]
    path: str


class StripeAccounts(Table):
    kind: Literal["stripe"]
    api_key_env: Variable


class StripeRefund(Table):
    kind: Literal["stripe_refund"]
    api_key_env: Variable


Accounts = Annotated[File | SignedEndpoint | SqlQuery | StripeAccounts, Field(discriminator="kind")]
Performer = Annotated[SignedEndpoint | StripeRefund, Field(discriminator="kind")]


class Tool(Table):
    """A look-up that is made when a message is like its `examples`, or is a report that names it."""

    name: Name
    examples: tuple[Phrase, ...] = ()
    personal: bool = True
    """Whether it is about the sender, and so is called only for a verified one."""
    read: Annotated[File | SignedEndpoint | SqlQuery, Field(discriminator="kind")]
