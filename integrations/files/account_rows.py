"""What each row of an accounts file says, with its cells read as dates, amounts and addresses."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TypeVar

from domain.accounts import Purchase
from domain.errors import BadInput
from domain.text import storable
from domain.wording import wording
from integrations.files.addresses import read_email, read_id, read_phone
from integrations.files.amounts import AmountColumn
from integrations.files.choices import is_blank, read_flag
from integrations.files.columns import cell_names, folded, listed, shown
from integrations.files.dates import DateColumn, NotADate, looks_like_date
from integrations.files.rows import Problem, Row, read_columns, read_rows

T = TypeVar("T")

KEYS = {"id": read_id, "email": read_email, "phone": read_phone}
"""The columns that identify a customer, the surest first."""

_BETWEEN_ROLES = re.compile(r"[,;|\n]")


@dataclass(frozen=True)
class AccountRow:
    line: int
    addresses: Mapping[str, str]
    """By column, in the order of `KEYS`. Never empty."""
    name: str | None
    plan: str | None
    roles: tuple[str, ...]
    vip: bool
    purchase: Purchase | None
    details: Mapping[str, str]


def read_account_rows(path: Path) -> tuple[list[AccountRow], list[Problem]]:
    """A cell that cannot be read is left out alone, so that a mistyped date locks no customer out."""
    columns = _find_columns(path.name, read_columns(path, _known_names()))
    entries = list(read_rows(path, columns.values()))
    problems = [entry for entry in entries if isinstance(entry, Problem)]
    rows = [_filled(entry) for entry in entries if isinstance(entry, Row)]
    rows = [row for row in rows if row.cells and not _is_total(row, columns)]
    table = _Table(path.name, columns, rows, problems)
    return [account_row for row in rows if (account_row := table.read(row))], problems


def read_given_rows(given: Sequence[Mapping[str, object]]) -> tuple[list[AccountRow], list[Problem]]:
    """Rows that a query or an endpoint gave, read as a file's are."""
    columns = _find_columns("It", list(dict.fromkeys(name for cells in given for name in cells)))
    rows = [
        _filled(Row(line, dict(zip(cell_names(cells, columns.values()), cells.values(), strict=True))))
        for line, cells in enumerate(given, 1)
    ]
    problems: list[Problem] = []
    table = _Table("", columns, rows, problems)
    return [account_row for row in rows if (account_row := table.read(row))], problems


def _filled(row: Row) -> Row:
    return Row(row.line, {name: cell for name, cell in row.cells.items() if not is_blank(cell)})


def _known_names() -> list[str]:
    return [name for spellings in wording("integrations.files", "columns")["accounts"].values() for name in spellings]


def _find_columns(file: str, found: Sequence[str]) -> dict[str, str]:
    names: dict[str, list[str]] = wording("integrations.files", "columns")["accounts"]
    present = {folded(column) for column in found}
    columns = {
        field: next((name for name in spellings if folded(name) in present), field)
        for field, spellings in names.items()
    }
    if not any(folded(columns[key]) in present for key in KEYS):
        has = f"Its columns are {listed(found)}." if found else "It has no readable row."
        raise BadInput(f"{file} needs a column named `email`, `phone` or `id`. {has}")
    return columns


class _Table:
    def __init__(self, file: str, columns: Mapping[str, str], rows: Sequence[Row], problems: list[Problem]) -> None:
        self._file, self._columns, self._problems = file, columns, problems
        values: dict[str, list[object]] = {}
        for row in rows:
            for name, cell in row.cells.items():
                values.setdefault(name, []).append(cell)
        self._dates = {name: DateColumn(cells) for name, cells in values.items() if _holds_dates(name, cells)}
        self._amounts = AmountColumn(values.get(columns["amount"], ()))

    def read(self, row: Row) -> AccountRow | None:
        addresses = {key: found for key, read in KEYS.items() if (found := self._cell(row, key, read))}
        if not addresses:
            if not any(self._columns[key] in row.cells for key in KEYS):
                self._report(row, "The row names no customer. Give it an `email`, a `phone` or an `id`.")
            return None
        plan = self._cell(row, "plan", _words)
        others = (name for name in row.cells if name not in self._columns.values())
        return AccountRow(
            line=row.line,
            addresses=addresses,
            name=self._cell(row, "name", _words),
            plan=plan and plan.lower(),
            roles=self._cell(row, "roles", _roles) or (),
            vip=self._cell(row, "vip", read_flag) or False,
            purchase=self._purchase(row),
            details={name: text for name in others if (text := self._cell(row, name, partial(self._detail, name)))},
        )

    def _purchase(self, row: Row) -> Purchase | None:
        product = self._cell(row, "product", _text)
        moment = self._cell(row, "purchased_on", lambda cell: self._dates[self._columns["purchased_on"]].read(cell))
        amount = self._cell(row, "amount", self._amounts.read)
        purchase_id = self._cell(row, "purchase_id", _words)
        if not (product or moment or amount or purchase_id):
            return None
        return Purchase(
            id=purchase_id,
            product=product or "",
            purchased_on=moment and moment.date(),
            amount=amount,
            currency=self._cell(row, "currency", _currency),
        )

    def _detail(self, name: str, cell: object) -> str:
        try:
            return _iso(self._dates[name].read(cell)) if name in self._dates else _text(cell)
        except NotADate:
            return _text(cell)

    def _cell(self, row: Row, field: str, read: Callable[[object], T]) -> T | None:
        column = self._columns.get(field, field)
        try:
            return read(row.cells[column]) if column in row.cells else None
        except BadInput as error:
            self._report(row, f"`{column}`: {error}")
            return None

    def _report(self, row: Row, cause: str) -> None:
        self._problems.append(Problem(self._file, row.line, cause))


def _is_total(row: Row, columns: Mapping[str, str]) -> bool:
    labels = {folded(str(row.cells[columns[key]])) for key in KEYS if columns[key] in row.cells}
    first = folded(str(next(iter(row.cells.values()))))
    return first in wording("integrations.files", "spellings")["totals"] and labels <= {first}


def _holds_dates(column: str, cells: Sequence[object]) -> bool:
    words = wording("integrations.files", "columns")["details"]["date_words"]
    return column.rpartition("_")[2] in words or all(map(looks_like_date, cells))


def _iso(moment: datetime) -> str:
    return moment.date().isoformat() if moment.time() == time() else moment.isoformat()


def _text(cell: object) -> str:
    plain = isinstance(cell, str | Decimal)
    return storable(str(cell).strip() if plain else json.dumps(cell, ensure_ascii=False, default=float))


def _currency(cell: object) -> str:
    if not re.fullmatch(r"[A-Za-z]{3}", code := _text(cell)):
        raise BadInput(f"{shown(code)} is not a currency's code. Write three letters, such as USD.")
    return code.upper()


def _words(cell: object) -> str:
    if isinstance(cell, dict | list):
        raise BadInput(f"{shown(_text(cell))} is not text. Write it as one string.")
    return " ".join(_text(cell).split())


def _roles(cell: object) -> tuple[str, ...]:
    roles = cell if isinstance(cell, list) else _BETWEEN_ROLES.split(cell) if isinstance(cell, str) else [cell]
    return tuple(sorted({_words(role).lower() for role in roles if not is_blank(role)}))
