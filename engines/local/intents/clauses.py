"""Cutting a message into clauses, each of which does one thing: asks, tells or takes back."""

import re
from dataclasses import dataclass

from domain.text import abridge, storable
from engines.local.intents.patterns import patterns, plain
from engines.local.sentences import sentences

# These bound the work for one call. A longer message is judged on its ends.
MAX_CHARACTERS = 12_000
_MAX_SENTENCES = 240
_MAX_SENTENCE = 400
_GRAMMAR = patterns(__package__, "grammar")
_JOINT = re.compile(_GRAMMAR["joint"].pattern, re.IGNORECASE)


@dataclass(frozen=True)
class Clause:
    text: str
    """As it was written."""
    said: str
    """In plain form, without an opening such as "Hi, also"."""
    supposed: bool = False
    """Whether it hangs on an "if" earlier in its sentence."""

    def has(self, pattern: str) -> bool:
        return bool(_GRAMMAR[pattern].search(self.said))


def bounded(text: str) -> str:
    return storable(abridge(text, MAX_CHARACTERS))


def said_plainly(text: str) -> str:
    return _GRAMMAR["opening"].sub("", plain(text))


def clauses(text: str) -> list[Clause]:
    found: list[Clause] = []
    for sentence in _ends(sentences(bounded(text))):
        supposed = False
        for part in _JOINT.split(sentence[:_MAX_SENTENCE]):
            said = said_plainly(part)
            if any(map(str.isalpha, said)):
                found.append(Clause(part.strip(), said, supposed))
                supposed = supposed or found[-1].has("supposes")
    return found


def _ends(parts: list[str]) -> list[str]:
    half = _MAX_SENTENCES // 2
    return parts if len(parts) <= _MAX_SENTENCES else parts[:half] + parts[-half:]


def standing(said: list[Clause]) -> list[Clause]:
    """What the writer has not taken back."""
    retractions = [index for index, clause in enumerate(said) if clause.has("retraction")]
    return said[retractions[-1] + 1 :] if retractions else said


def rejoined(kept: list[Clause]) -> str:
    """Each clause as a sentence of its own."""
    texts = (re.sub(_GRAMMAR["link"].pattern, "", clause.text, flags=re.IGNORECASE) for clause in kept)
    return " ".join(text[0].upper() + text[1:] + ("." if text[-1].isalnum() else "") for text in texts if text)


def wishes_apart(clause: Clause) -> list[Clause]:
    """ "Refund me and send the invoice" as two clauses."""
    if not (joint := re.search(_GRAMMAR["second_wish"].pattern, clause.text, re.IGNORECASE)) or clause.has("not_now"):
        return [clause]
    parts = clause.text[: joint.start()], f"Please {clause.text[joint.end() :]}"
    return [Clause(part, said_plainly(part), clause.supposed) for part in parts]


def is_aside(clause: Clause) -> bool:
    """Whether it is brought up as another matter."""
    return bool(_GRAMMAR["another_matter"].search(plain(clause.text)))
