"""What a reranker is trained on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Lesson:
    query: str
    right: tuple[str, ...]
    """Passages of the documents that answer it. Not all of them need hold the answer."""
    wrong: tuple[str, ...]


Trainer = Callable[[Path, Sequence[Lesson], Path], None]
"""Reads the first folder's checkpoint, and writes a tuned one to the second."""
