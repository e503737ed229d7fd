"""Finding a report of something broken, in a fault's usual words or by what it describes."""

from pathlib import Path

from engines.local.intents import stances
from engines.local.intents.clauses import Clause
from engines.local.intents.head import Head
from engines.local.intents.patterns import patterns
from retrieval.encoders import Encoder

_CUES = patterns(__package__, "faults")
_MAX_CLAUSES = 6
# The chance that the head must give a clause that has a fault's words, and one that has none.
_WORDED = 0.1
_DESCRIBED = 0.8
_LEAST_WORDS = 4


class Faults:
    def __init__(self, encoder: Encoder, cache: Path) -> None:
        self._head = Head(encoder, cache, __package__, [_CUES["fault"], _CUES["stuck"], _CUES["harmless"]])

    def reported(self, said: list[Clause]) -> Clause | None:
        """The first clause that reports a fault which the writer does not go on to call mended."""
        mended = [index for index, clause in enumerate(said) if stances.is_mended(clause)]
        said = said[mended[-1] + 1 :] if mended else said
        worded = [clause for clause in said if stances.reports_fault(clause)]
        others = [clause for clause in said if clause not in worded and _may_describe(clause)]
        for clause in (worded + others)[:_MAX_CLAUSES]:
            if clause in worded and _CUES["certain"].search(clause.said):
                return clause
            if self._head.read([clause.said])[0]["fault"] >= (_WORDED if clause in worded else _DESCRIBED):
                return clause
        return None


def _may_describe(clause: Clause) -> bool:
    tells = stances.states(clause) or clause.said.startswith("why ")
    return tells and len(clause.said.split()) >= _LEAST_WORDS and not stances.requested(clause)
