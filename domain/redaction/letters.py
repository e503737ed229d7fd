"""The frame of a letter: its greeting, its sign-off and signature, and the history below them."""

import re

from domain.quoting import new_words
from domain.redaction.patterns import WORDS, compiled

# More or longer lines after a "Thanks" are the message going on.
_SIGNATURE_LINES = 8
_SIGNATURE_WORDS = 12


def core(body: str) -> str:
    """What a message says, without its frame."""
    return opened(unsigned(unquoted(body)))


def unquoted(body: str) -> str:
    text = "\n".join(line.rstrip() for line in body.splitlines())
    history = compiled("history").search(text)
    # Answers may stand between the lines of a quotation, so only history with no such marks is cut off.
    # A message that starts with it has its own words below.
    if history and text[: history.start()].strip() and not text[history.end() :].lstrip().startswith(">"):
        text = text[: history.start()]
    lines = new_words(compiled("history").sub("", text)).split("\n")
    return "\n".join(line for line in lines if not line.startswith(">"))


def opened(text: str) -> str:
    """Without its greeting."""
    text = text.strip()
    greeting = compiled("greeting").match(text)
    rest = text[greeting.end() :].lstrip() if greeting else text
    return rest[:1].upper() + rest[1:] if greeting and re.match(r"[a-z]+[ ,']", rest) else rest


def unsigned(text: str) -> str:
    return _split(text)[0]


def signer(body: str) -> str:
    """The name under a message, if there is one."""
    signature = _split(unquoted(body))[1]
    found = compiled("signer").match(signature)
    return found["it"] if found else ""


def is_name(word: str) -> bool:
    return word not in WORDS["not_names"] and word not in WORDS["roles"]


def _split(text: str) -> tuple[str, str]:
    """The message, and its signature without the sign-off."""
    text, signature = text.strip(), ""
    if footer := compiled("footer").search(text, 1):
        text, signature = text[: footer.start()].rstrip(), text[footer.end() :]
    for closing in list(compiled("sign_off").finditer(text, 1))[-_SIGNATURE_LINES:]:
        added = compiled("postscript").search(text, closing.end())
        end = added.start() if added else len(text)
        signed, postscript = text[closing.end() : end], text[end:]
        if opened(text[: closing.start()]) and _is_signature(signed):
            return f"{text[: closing.start()].rstrip()}\n\n{postscript}".rstrip(), signed.strip() or signature.strip()
    if (last := compiled("bare_signature").search(text)) and is_name(last["it"].split()[0].lower()):
        return text[: last.start()].rstrip(), last["it"]
    return text, signature.strip()


def _is_signature(text: str) -> bool:
    lines = [line for line in text.split("\n") if line.strip()]
    return len(lines) <= _SIGNATURE_LINES and not any(
        len(line.split()) > _SIGNATURE_WORDS or compiled("sentence").search(line) for line in lines[:2]
    )
