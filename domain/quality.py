"""How fit a source's documents are to answer from."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from domain.knowledge import Flaw
from domain.values import Value

# The share of two sketches that must agree. It estimates the share of word triples in common.
_ALIKE = 0.8
# A value that more documents share is boilerplate, and comparing against them all would take quadratic time.
_CROWD = 50


class Inspected(Value):
    id: str
    locale: str | None
    version: str | None
    updated_at: datetime | None
    flaws: tuple[Flaw, ...]
    sketch: tuple[int, ...]
    held: bool


class Quality(Value):
    score: int | None
    """The percentage of documents with none of these faults. None if there are no documents."""
    empty: list[str]
    poor_ocr: list[str]
    near_duplicates: dict[str, str]
    """Each copy, and the document that it repeats."""
    old: list[str]
    undated: int


def assess(documents: Sequence[Inspected], old_before: datetime) -> Quality:
    empty = [one.id for one in documents if not one.sketch or Flaw.EMPTY_PAGES in one.flaws]
    poor_ocr = [one.id for one in documents if Flaw.POOR_OCR in one.flaws]
    copies = dict(_copies(documents))
    old = [one.id for one in documents if one.updated_at and one.updated_at < old_before]
    sound = len(documents) - len({*empty, *poor_ocr, *copies, *old})
    return Quality(
        score=100 * sound // len(documents) if documents else None,
        empty=empty,
        poor_ocr=poor_ocr,
        near_duplicates=copies,
        old=old,
        undated=sum(one.updated_at is None for one in documents),
    )


def _copies(documents: Sequence[Inspected]) -> Iterator[tuple[str, str]]:
    """An article that is kept for each locale or version is meant to repeat itself."""
    holders: defaultdict[object, list[str]] = defaultdict(list)
    for one in documents:
        slots = [holders[one.locale, one.version, place, value] for place, value in enumerate(one.sketch)]
        nearest = Counter(other for slot in slots for other in slot[-_CROWD:]).most_common(1)
        if nearest and nearest[0][1] >= _ALIKE * len(slots):
            yield one.id, nearest[0][0]
        else:
            for slot in slots:
                slot.append(one.id)
