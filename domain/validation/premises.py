"""A reply's own statements, each with the few sentences of the evidence that bear on it most."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from domain.validation import own_words
from domain.validation.courtesy import greeting, is_factual
from domain.validation.evidence import Evidence
from domain.validation.fabrication import unsigned
from domain.validation.sentences import Sentence, sentences
from domain.validation.terms import terms

# Entailment models are trained on single sentences, and judge long passages badly.
_MOST_PREMISES = 3


class Statement(NamedTuple):
    text: str
    premises: tuple[str, ...]
    """The closest first."""


def statements(text: str, evidence: Sequence[str]) -> Iterator[Statement]:
    given = Evidence(evidence)
    for whole in unsigned(own_words(sentences(text), given)):
        if is_factual(whole):
            sentence = whole.part(len(greeting(whole).tokens), len(whole.tokens))
            closest = dict.fromkeys(_written(one.sentence) for one in given.related(terms(sentence.keys)))
            yield Statement(_written(sentence), tuple(closest)[:_MOST_PREMISES])


def _written(sentence: Sentence) -> str:
    return sentence.source[slice(*sentence.span)]
