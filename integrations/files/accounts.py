"""A tenant's customers, from a file with a row for each customer or purchase."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from domain.accounts import Account
from domain.errors import BadInput
from integrations.files.account_rows import KEYS, AccountRow, read_account_rows, read_given_rows
from integrations.files.columns import shown
from integrations.files.rows import Problem

_Customer = list[AccountRow]


def read_accounts(path: Path) -> tuple[list[Account], list[str]]:
    """The accounts in the file's order, and its problems by line."""
    rows, problems = read_account_rows(path)
    customers = _customers(rows)
    shared = _shared_addresses(customers)
    for address, (first, other, *_) in shared.items():
        cause = (
            f"{shown(address)} also belongs to the customer on line {first}, so it identifies neither. "
            "If they are one customer, give both rows the same `id`."
        )
        problems.append(Problem(path.name, other, cause))
    accounts = []
    for customer in customers:
        problems += (Problem(path.name, line, cause) for line, cause in _disagreements(customer))
        addresses = dict.fromkeys(address for row in customer for address in row.addresses.values())
        if own := tuple(address for address in addresses if address not in shared):
            accounts.append(_account(customer, own))
    return accounts, [str(problem) for problem in sorted(problems, key=lambda problem: problem.line or 0)]


def read_customer(given: Sequence[Mapping[str, object]]) -> Account:
    """The one customer in the rows of a look-up. Nobody would see a warning here, so any problem is an error."""
    rows, problems = read_given_rows(given)
    if problems:
        raise BadInput(problems[0].cause)
    customer, *others = _customers(rows)
    if others:
        raise BadInput("Its rows are of several customers.")
    for _, cause in _disagreements(customer):
        raise BadInput(cause)
    return _account(customer, tuple(dict.fromkeys(address for row in customer for address in row.addresses.values())))


def _customers(rows: Sequence[AccountRow]) -> list[_Customer]:
    """A row belongs to whoever has its surest key. Without an id it joins the one id that has its e-mail."""
    ids_by_email = defaultdict(set)
    for row in rows:
        if "id" in row.addresses and "email" in row.addresses:
            ids_by_email[row.addresses["email"]].add(row.addresses["id"])
    customers: dict[tuple[str, ...], _Customer] = defaultdict(list)
    for row in rows:
        key = next(key for key in KEYS if key in row.addresses)
        address = row.addresses[key]
        if key == "email" and len(ids := ids_by_email[address]) == 1:
            customers["id", *ids].append(row)
        elif key == "phone":
            # A family shares a phone, so it takes the name as well to make two rows one customer.
            customers[key, address, (row.name or "").casefold()].append(row)
        else:
            customers[key, address].append(row)
    return list(customers.values())


def _shared_addresses(customers: Sequence[_Customer]) -> dict[str, list[int]]:
    """Each address of more than one customer, with a line for each of them."""
    lines = defaultdict(list)
    for customer in customers:
        first_lines = {address: row.line for row in reversed(customer) for address in row.addresses.values()}
        for address, line in first_lines.items():
            lines[address].append(line)
    return {address: sorted(found) for address, found in lines.items() if len(found) > 1}


def _disagreements(customer: _Customer) -> Iterator[tuple[int, str]]:
    plans = [(row.line, row.plan) for row in customer if row.plan]
    roles = [(row.line, ", ".join(row.roles)) for row in customer if row.roles]
    for column, stated in (("plan", plans), ("roles", roles)):
        for line, value in stated[1:]:
            first_line, first = stated[0]
            if value != first:
                differs = f"`{column}`: {shown(value)} differs from {shown(first)} on line {first_line}"
                yield line, f"{differs}, so this customer gets no {column}. Make their rows agree."


def _account(customer: _Customer, addresses: tuple[str, ...]) -> Account:
    plans = {row.plan for row in customer if row.plan}
    roles = {row.roles for row in customer if row.roles}
    return Account(
        addresses=addresses,
        name=next((row.name for row in reversed(customer) if row.name), None),
        # Plans and roles open documents, so where the rows disagree the customer gets none.
        plan=plans.pop() if len(plans) == 1 else None,
        roles=roles.pop() if len(roles) == 1 else (),
        vip=any(row.vip for row in customer),
        purchases=tuple(row.purchase for row in customer if row.purchase),
        details={name: text for row in customer for name, text in row.details.items()},
    )
