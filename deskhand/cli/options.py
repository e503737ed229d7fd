"""Arguments and options that several commands take."""

from typing import Any

import click


class _Text(click.ParamType[str]):
    """The shell can pass bytes that are not UTF-8, which Postgres would refuse."""

    name = "text"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return str(value).encode(errors="surrogateescape").decode(errors="replace")


TEXT = _Text()

tenant = click.argument("tenant", type=TEXT)
any_tenant = click.argument("tenant", type=TEXT, required=False)
conversation = click.argument("conversation", type=TEXT)
as_json = click.option("--json", "as_json", is_flag=True, help="Print only JSON on standard output.")
sender = click.option("--from", "sender", type=TEXT, metavar="ADDRESS", help="The customer, taken as verified.")
locale = click.option("--locale", type=TEXT, help="The reader's locale, such as en-GB, in place of their account's.")
product_version = click.option(
    "--product-version", type=TEXT, metavar="VERSION", help="The reader's version of the product."
)
