"""Links, e-mail addresses and telephone numbers that the evidence does not give."""

import re
from collections.abc import Iterator

from domain.validation.sentences import Span

_EMAIL = r"(?P<email>(?<![\w.+-])[\w.+-]{1,64}+@[\w-]++(?:\.[\w-]++)++)"
_PATH = r"""[^\s<>()\[\]"'`*|“”’]*+"""
_LINK = rf"(?P<link>https?://{_PATH}|(?<![\w.@/-])(?:[\w-]{{1,63}}+\.){{1,8}}[a-z]{{2,12}}\b(?:/{_PATH})?|(?<=\]\()/{_PATH})"
_PHONE = r"(?P<phone>(?<![\w.,/-])(?!\d{4}-\d\d-\d\d)\+?\(?\d(?:[ ().-]{0,2}\d){6,14}(?!\d))"
_CONTACT = re.compile(f"{_EMAIL}|{_LINK}|{_PHONE}")
_PREFIX = re.compile(r"^(?:https?://)?(?:www\.)?")
_PUNCTUATION = ".,;:!?_"
# A number may be given without its country code, or without the zero that the code replaces.
_NATIONAL_DIGITS = 9


def contacts(text: str) -> Iterator[tuple[Span, str]]:
    """Each with its place, in a form that compares equal however it is written."""
    for match in _CONTACT.finditer(text):
        written = match[0].rstrip(_PUNCTUATION)
        span = match.start(), match.start() + len(written)
        if match["phone"]:
            yield span, re.sub(r"\D", "", written)[-_NATIONAL_DIGITS:]
        else:
            yield span, _PREFIX.sub("", written.lower()).rstrip("/")


def known_contacts(text: str) -> set[str]:
    """A link also vouches for its page and its host, and an address for its domain."""
    known = set()
    for _, contact in contacts(text):
        known |= {contact, re.split("[#?]", contact)[0].rstrip("/"), contact.split("/")[0].split("@")[-1]}
    return known
