"""What is left of a question without its pleasantries and its choice among synonyms.

An embedding puts "turn on" beside "turn off", and "monthly to yearly" beside its reverse. So nearness alone
never decides that two questions are one: every word that is not known to be harmless must agree, in order.
"""

import re

from domain.wording import wording

_RULES = wording("engines.hosted", "gist")
# A mark inside a word or a number, and any symbol, is kept: 1.5 is not 15, nor C# C, nor $5 €5.
# So is the mark that tells "no, refund it" from "no refund".
_WORD = re.compile(r"(?i:no[,.!]|not[,.!])|\w+(?:['.,:/@-]\w+)*|[^\w\s.,;:!?'\"]")
_PHRASES: dict[tuple[str, ...], str] = {
    **{tuple(phrase.split()): "" for phrase in _RULES["ignored"]},
    **{tuple(phrase.split()): name for name, phrases in _RULES["same"].items() for phrase in phrases},
}
_LONGEST = max(map(len, _PHRASES))


def gist(question: str) -> str:
    written = _WORD.findall(question.replace("’", "'"))
    words, kept, at = [word.casefold() for word in written], [], 0
    while at < len(words):
        phrases = (tuple(words[at : at + size]) for size in range(_LONGEST, 0, -1))
        phrase = next((one for one in phrases if one in _PHRASES), None)
        # In "the View tab" the word is a name, which has no synonym.
        if phrase and not (len(phrase) == 1 and at and written[at].istitle() and _is_name(written, at, question)):
            kept.append(_PHRASES[phrase])
            at += len(phrase)
        else:
            kept.append(words[at])
            at += 1
    return " ".join(filter(None, kept))


def _is_name(written: list[str], at: int, question: str) -> bool:
    """A capital with only a space before it does not begin a sentence."""
    return written[at] != "I" and f"{written[at - 1]} {written[at]}" in question
