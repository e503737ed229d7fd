"""What a file or a web page holds, whatever its format."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from domain.knowledge import Flaw
from domain.wording import wording
from integrations.formats import markup


@dataclass(frozen=True)
class Page:
    title: str
    """Empty if it has none."""
    text: str
    """Markdown."""
    description: str = ""
    locale: str | None = None
    updated_at: datetime | None = None
    flaws: tuple[Flaw, ...] = ()
    settings: dict[str, Any] = field(default_factory=dict)
    """Its named properties, such as `<meta>` tags, among which its audience may be."""


def choose_title(text: str, recorded: str) -> str:
    """A file's recorded title is often left over from the file that it was copied from, so a top heading wins."""
    if text.startswith("# ") or re.search(wording("integrations.formats", "files")["titles"]["placeholder"], recorded):
        recorded = ""
    first_of_several = text.startswith("## ") and "\n## " in text
    return recorded.strip() or ("" if first_of_several else markup.opening_heading(text))
