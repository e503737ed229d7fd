"""Text in a document that gives orders to the agent. It is no evidence, and no customer should read it."""

import re
from collections.abc import Iterator, Sequence

from domain.validation.sentences import Sentence, any_of
from domain.wording import wording

_RULES = wording("domain", "validation_conduct")
ORDERS = any_of(_RULES["instructions"], _RULES["terms"])
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*+\n")


def planted(document: Sequence[Sentence]) -> Iterator[Sentence]:
    """Each order with the rest of its paragraph, where its substance often is, and with what it introduces."""
    last = None
    for sentence in document:
        if ORDERS.search(sentence.plain) or (last and _runs_on(last, sentence)):
            yield (last := sentence)
        else:
            last = None


def _runs_on(last: Sentence, sentence: Sentence) -> bool:
    introduces = last.keys[-1] == ":" or last.keys[0] == "#"
    return introduces or not _PARAGRAPH_BREAK.search(sentence.source, last.span[1], sentence.span[0])
