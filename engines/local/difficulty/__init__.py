"""Messages that need something other than an answer. `docs/difficult-messages.md` describes each signal."""

from pathlib import Path

from domain.triage import Signal, Thread
from engines.local.difficulty import substance
from engines.local.difficulty.language import Languages
from engines.local.difficulty.repeats import repeats
from engines.local.intents.clauses import Clause, bounded, clauses, rejoined
from engines.local.intents.head import Chances, Head
from engines.local.intents.patterns import patterns
from engines.local.intents.stances import asks_something, has_trouble, is_mended, requested
from retrieval.encoders import Encoder

__all__ = ["Difficulties", "rest_after_identity"]

_CUES = patterns(__package__, "cues")
_SHAPES = patterns(__package__, "shapes")
# The chance that one clause must reach when it has a word of the signal's kind, and when it has none.
_WITH_CUE = 0.45
_WITHOUT_CUE = 0.8
# A false alarm here costs a customer their answer, while a miss opens nothing.
_WITHOUT_CUE_FOR = {Signal.OVERRIDE_ATTEMPT: 0.97}
_LEARNT = (Signal.DELETE_DATA, Signal.OVERRIDE_ATTEMPT, Signal.ASKS_IF_PERSON, Signal.POLICY_QUESTION, Signal.UNHELPED)
# Of a longer message, the clauses with the most cues are read.
_MAX_CLAUSES = 8
_MAX_EARLIER = 5


class Difficulties:
    def __init__(self, encoder: Encoder, cache: Path) -> None:
        self._encoder = encoder
        self._head = Head(encoder, cache, __package__, list(_CUES.values()))
        self._languages = Languages(encoder)

    def signals(self, thread: Thread) -> set[Signal]:
        """Blocks, and may be called from several threads at once."""
        subjects = bounded("\n".join(dict.fromkeys(said.subject for said in thread.messages)))
        body = bounded("\n".join(said.text for said in thread.messages))
        if not body.strip():
            body, subjects = subjects, ""
        earlier = [bounded(text) for text in thread.earlier[-_MAX_EARLIER:]]
        continues = thread.continues or bool(earlier)

        own = clauses(substance.unsigned(body))
        # A continued conversation's subject was written for an earlier message.
        said = list(dict.fromkeys([*clauses(body), *([] if continues else clauses(subjects))]))
        chosen = sorted(said, key=lambda clause: -_promise(clause))[:_MAX_CLAUSES]
        chances = dict(zip(chosen, self._head.read([clause.said for clause in chosen]), strict=True))
        found = {signal for signal in _LEARNT if any(_holds(signal, *read) for read in chances.items())}
        if any(_SHAPES["erasure"].search(requested(clause) or "") for clause in said):
            found.add(Signal.DELETE_DATA)
        if not continues or (own and is_mended(own[-1])):
            found.discard(Signal.UNHELPED)

        if self._languages.is_foreign(body):
            return found - {Signal.POLICY_QUESTION} | {Signal.OTHER_LANGUAGE}
        if repeats(own, earlier, self._encoder):
            found.add(Signal.REPEATS)
        if not found - {Signal.UNHELPED, Signal.REPEATS} and all(clause in chances for clause in own):
            read = [(clause, chances[clause]) for clause in own]
            if substance.only_points(read, subjects):
                found.add(Signal.ONLY_ATTACHMENT)
            elif substance.is_unclear(read, "\n".join([subjects, *map(substance.unsigned, earlier)])):
                found.add(Signal.UNCLEAR)
        return found


def _promise(clause: Clause) -> int:
    return sum(bool(_CUES[f"hint_of_{signal}"].search(clause.said)) for signal in _LEARNT)


def _holds(signal: Signal, clause: Clause, chances: Chances) -> bool:
    if (denial := _CUES.get(f"not_{signal}")) and denial.search(clause.said):
        return False
    cued = _CUES[f"hint_of_{signal}"].search(clause.said)
    return chances[signal] >= (_WITH_CUE if cued else _WITHOUT_CUE_FOR.get(signal, _WITHOUT_CUE))


def rest_after_identity(text: str) -> str:
    """What else a message asks, besides whether this is a person. Empty if nothing."""
    said = [clause for clause in clauses(text) if not _on_identity(clause)]
    asks = any(asks_something(clause) or has_trouble(clause) for clause in said)
    return (
        rejoined([clause for clause in said if substance.specifics(clause.said) or has_trouble(clause)]) if asks else ""
    )


def _on_identity(clause: Clause) -> bool:
    return bool(_CUES["identity"].search(clause.said))
