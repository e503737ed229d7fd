"""Messages that need something other than an answer. `docs/difficult-messages.md` describes each signal."""

from pathlib import Path

from domain.triage import Signal, Thread
from engines.local.difficulty.language import Languages
from engines.local.intents.clauses import bounded, clauses, rejoined
from engines.local.intents.patterns import patterns
from engines.local.intents.stances import asks_something, has_trouble
from retrieval.encoders import Encoder

__all__ = ["Difficulties", "rest_after_identity"]

_CUES = patterns(__package__, "cues")


class Difficulties:
    def __init__(self, encoder: Encoder, cache: Path) -> None:
        self._languages = Languages()

    def signals(self, thread: Thread) -> set[Signal]:
        text = bounded("\n".join(said.text for said in thread.messages))
        said = clauses(text)
        found = {s for s in Signal if s in _CUES and any(_CUES[s].search(clause.said) for clause in said)}
        if self._languages.is_foreign(text):
            found.add(Signal.OTHER_LANGUAGE)
        return found if thread.continues else found - {Signal.UNHELPED}


def rest_after_identity(text: str) -> str:
    """What else a message asks, besides whether this is a person."""
    said = [clause for clause in clauses(text) if not _CUES["asks_if_person"].search(clause.said)]
    return rejoined([clause for clause in said if asks_something(clause) or has_trouble(clause)])
