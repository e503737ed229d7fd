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
_LEAST_SHARED = 0.66


class Statement(NamedTuple):
    text: str
    premises: tuple[str, ...]
    """The two closest sentences alone, and the closest few together."""


def statements(text: str, evidence: Sequence[str]) -> Iterator[Statement]:
    """Quotes and courtesy are left out."""
    given = Evidence(evidence)
    for whole in unsigned(own_words(sentences(text), given)):
        sentence = whole.part(len(greeting(whole).tokens), len(whole.tokens))
        about = terms(sentence.keys)
        closest = list(dict.fromkeys(clause.sentence for clause in given.related(about)))[:_MOST_PREMISES]
        shared = about & terms([key for one in closest for key in one.keys])
        # A model takes two sentences about different things for a contradiction.
        if is_factual(whole) and len(shared) >= max(_LEAST_SHARED * len(about), 2):
            together = " ".join(_written(one) for one in sorted(closest, key=lambda one: (one.source, one.span)))
            yield Statement(_written(sentence), tuple(dict.fromkeys([*map(_written, closest[:2]), together])))


def _written(sentence: Sentence) -> str:
    return sentence.source[slice(*sentence.span)]
