"""Errors that are written for a person to read."""

from collections.abc import Iterator

from pydantic import ValidationError


class BadInput(Exception):
    """The caller must change something. The text names the cause and the mend."""


class NotFound(BadInput):
    """The input names something that does not exist."""


class TooLarge(BadInput):
    """The input is past a stated limit."""


class Unavailable(Exception):
    """A server, download or secret that Deskhand needs cannot be had."""


class Refused(Exception):
    """An outside service certainly did not do what it was asked."""

    def __init__(self, detail: str, *, permanent: bool = False, retry_after: float | None = None) -> None:
        super().__init__(detail)
        self.permanent = permanent
        self.retry_after = retry_after


class Unconfirmed(Exception):
    """An outside service may or may not have done what it was asked."""


def complaints(error: ValidationError) -> Iterator[tuple[str, str]]:
    """Each invalid field's dotted name and what is wrong with it, without echoing its value."""
    for entry in error.errors():
        field = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in entry["loc"])
        problem = "is missing" if entry["type"] == "missing" else entry["msg"].removeprefix("Value error, ")
        if entry["type"] == "union_tag_not_found":
            problem = "needs a `kind`"
        yield field.lstrip("."), problem
