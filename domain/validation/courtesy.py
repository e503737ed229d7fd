"""The parts of a reply that state no fact: its greeting, its thanks and its questions."""

from collections.abc import Iterator
from itertools import pairwise

from domain.validation.clauses import clauses
from domain.validation.sentences import Sentence, any_of, sentences
from domain.validation.terms import is_content, listed, terms
from domain.wording import wording

_FACTS = wording("domain", "validation_facts")
COURTESY, _GREETING = any_of(_FACTS["courtesy"]), any_of(_FACTS["greetings"])
_CHATTER = listed(_FACTS["chatter"].split())


def greeting(sentence: Sentence) -> Sentence:
    """Its opening "Hi Ana,", which may be empty."""
    return next(sentence.find(_GREETING), sentence.part(0, 0))


def strangers(text: str, known: str) -> Iterator[str]:
    """The names by which this text greets someone, and which `known` does not have."""
    for sentence in sentences(text.lstrip().partition("\n")[0])[:1]:
        names = [one for one in greeting(sentence).tokens if is_content(one.key) and terms([one.key]) - _CHATTER]
        keys = {key for one in sentences(known) for key in one.keys} if names else set()
        yield from (sentence.source[name.start : name.end] for name in names if name.key not in keys)


def is_factual(sentence: Sentence) -> bool:
    """Each stretch between commas counts alone, so that a "Sorry," in front excuses nothing."""
    rest = sentence.part(len(greeting(sentence).tokens), len(sentence.tokens))
    if not rest.keys or rest.keys[-1] == ":":
        return False
    return any(
        _states(part) for clause in clauses([rest]) if not clause.supposed for part in _between_commas(clause.text)
    )


def _between_commas(text: Sentence) -> Iterator[Sentence]:
    commas = [index for index, key in enumerate(text.keys) if key in (",", ":")]
    return (text.part(first, stop) for first, stop in pairwise([0, *commas, len(text.keys)]))


def _states(part: Sentence) -> bool:
    has_detail = any(key[0].isdigit() or "://" in key for key in part.keys)
    return bool(has_detail or terms(part.keys) - _CHATTER) and not COURTESY.search(part.plain)
