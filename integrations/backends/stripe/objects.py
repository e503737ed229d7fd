"""The parts of Stripe's objects that are used."""

from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Annotated, Generic, TypeVar

from pydantic import AfterValidator, StringConstraints

from domain.text import storable
from domain.values import Value
from domain.wording import wording

Text = Annotated[str, AfterValidator(storable)]


class Resource(Value):
    id: Text


Item = TypeVar("Item", bound=Resource)


class Page(Value, Generic[Item]):
    data: list[Item]
    has_more: bool


class Customer(Resource):
    email: str | None = None
    name: Text | None = None


class Price(Resource):
    lookup_key: str | None = None
    product: str


class SubscriptionItem(Resource):
    price: Price


class Subscription(Resource):
    status: Text
    trial_end: datetime | None = None
    items: Page[SubscriptionItem]


class Charge(Resource):
    customer: Customer | str | None
    receipt_email: str | None = None
    description: Text | None = None
    created: datetime
    status: str
    currency: Annotated[str, StringConstraints(to_upper=True, pattern=r"^[A-Za-z]{3}$")]
    amount_captured: int
    amount_refunded: int
    disputed: bool

    @property
    def paid(self) -> bool:
        return self.status == "succeeded" and self.amount_captured > 0

    @property
    def decimals(self) -> int:
        currencies = wording("integrations.backends", "currencies")
        return next((int(places) for places, codes in currencies.items() if self.currency in codes), 2)

    @property
    def refundable(self) -> Decimal:
        """Nothing of a disputed charge, which the bank may return as well."""
        left = self.amount_captured - self.amount_refunded if self.paid and not self.disputed else 0
        return Decimal(left).scaleb(-self.decimals)


class Refund(Resource):
    status: str | None
    failure_reason: Text | None = None
    metadata: dict[str, str] | None = None


def day(moment: datetime) -> date:
    return moment.astimezone(UTC).date()
