"""What a person typed into a message, as Markdown that reads the same."""

import re
from textwrap import shorten

from integrations.formats.markup import escape, target

_KEPT = re.compile(
    r"""(?P<link>https?://[^\s<>"\[\]]{1,450}(?<![.,;:!?)'*])(?![^\s<>"]{0,450}\[))
    |^[ ]{0,8}+(?:[-*]|\d{1,3}[.)])[ ](?=\S)""",
    re.VERBOSE | re.MULTILINE,
)
_TITLE_LENGTH = 100


def typed(text: str) -> str:
    """Lists stay lists and addresses become links, so that the index treats them as it does an article's."""
    pieces, position = [], 0
    for kept in _KEPT.finditer(text):
        pieces += [escape(text[position : kept.start()]), f"<{target(kept[0])}>" if kept["link"] else kept[0]]
        position = kept.end()
    markdown = "".join([*pieces, escape(text[position:])])
    # Four spaces would start code, and a line's end is kept only after two.
    return re.sub(r"\n(?!\n)(?<!\n\n)", "  \n", re.sub(r"(?<=\n\n)[ \t]++", "", markdown))


def headline(text: str) -> str:
    return shorten(text[: _TITLE_LENGTH * 10], _TITLE_LENGTH, placeholder="…", break_on_hyphens=False)
