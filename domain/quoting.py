"""Telling a customer's new words from the history that their mail client quotes."""

import re

from domain.wording import wording

_ATTRIBUTION = re.compile(wording("domain", "quoting")["attribution"], re.IGNORECASE)
_DIVIDER = re.compile(wording("domain", "quoting")["divider"], re.IGNORECASE)


def new_words(body: str) -> str:
    """Answers written between quoted lines are kept. So is a message that is nothing but quotation."""
    kept: list[str] = []
    for line in body.splitlines():
        if _DIVIDER.fullmatch(line.strip()):
            break
        if line.lstrip().startswith(">"):
            _drop_attribution(kept)
        else:
            kept.append(line)
    return "\n".join(kept).strip() or body.strip()


def _drop_attribution(lines: list[str]) -> None:
    while lines and not lines[-1].strip():
        lines.pop()
    for count in 1, 2:
        if lines and lines[-1].endswith((":", ": ")) and _ATTRIBUTION.fullmatch(" ".join(lines[-count:]).strip()):
            del lines[-count:]
            return
