"""Making anyone's text safe to store and cheap to read."""

import re

# Postgres stores neither NUL nor half a surrogate pair.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
REPLACEMENT = "\ufffd"


def storable(text: str) -> str:
    return _UNSTORABLE.sub(REPLACEMENT, text)


def abridge(text: str, limit: int) -> str:
    """About `limit` characters from the start and the end, which is where people put their question."""
    if len(text) <= limit:
        return text
    return f"{text[: limit * 2 // 3]}\n…\n{text[-(limit // 3) :]}"
