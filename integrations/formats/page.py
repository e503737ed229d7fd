"""What a file or a web page holds, whatever its format."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from domain.knowledge import Flaw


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
