"""From a message and its conversation to what is looked up."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt

from domain.search import Query
from domain.text import abridge, storable
from retrieval import prose
from retrieval.gist import gist, without_reply_prefix
from retrieval.terms import STOP_WORDS, codes, exact, pairs, stems, words
from retrieval.vocabulary import Vocabulary

# Characters. The encoder reads about 1,000. The reranker reads the question again for every passage.
_FOR_THE_ENCODER, _FOR_THE_RERANKER, _OF_A_REMARK, _OF_THE_REMARKS = 900, 240, 300, 800
_FOR_BM25 = 2_000
_REMARKS = 20
# Each term costs a scan of its postings.
_LATEST_TERMS, _EARLIER_TERMS = 200, 100
_ALIASES_SPELLED_OUT = 4
# Beside a stem, which weighs 1: the word as it was written, and a pair of neighbours.
_DETAIL = 0.25
_OUR_WORDS = 0.5
_FADING = 0.9


@dataclass(frozen=True)
class Wanted:
    text: str
    """For the encoder."""
    terms: dict[str, float]
    """For BM25, with their weights."""


@dataclass(frozen=True)
class Refined:
    """The latest message and the turns before it stay apart, so that ranking can tell a follow-up from a new topic."""

    latest: Wanted
    earlier: Wanted
    question: str
    """For the reranker."""
    codes: frozenset[str]
    names: frozenset[str]
    """These two hold terms of the latest message."""

    @property
    def exact(self) -> frozenset[str]:
        return self.codes | self.names


def refine(query: Query, vocabulary: Vocabulary) -> Refined:
    subject = without_reply_prefix(storable(query.subject))
    # A subject speaks for the message that it was written with. After that it is one more earlier remark.
    fresh = not query.history and subject == query.subject.strip()
    said = gist(storable(query.text)).under(subject if fresh else "")
    text = said.within(_FOR_BM25)
    aliases = vocabulary.aliases_in(text)
    spelled_out = f" ({', '.join(aliases[:_ALIASES_SPELLED_OUT])})" if aliases else ""
    weights = _weights("\n".join([text, *aliases]), vocabulary, exact_forms=True)
    return Refined(
        latest=Wanted(said.within(_FOR_THE_ENCODER) + spelled_out, _heaviest(weights, _LATEST_TERMS)),
        earlier=_earlier(list(_remarks(query, "" if fresh else subject)), vocabulary),
        question=said.within(_FOR_THE_RERANKER) + spelled_out,
        codes=frozenset(codes(text)),
        names=frozenset(map(exact, vocabulary.names_in(text))),
    )


def _remarks(query: Query, subject: str) -> Iterator[tuple[str, bool]]:
    """Newest first, each with whether the customer wrote it."""
    for remark in reversed(query.history[-_REMARKS:]):
        text = abridge(storable(remark.text), _FOR_BM25)
        if remark.speaker == "customer":
            yield gist(text).within(_FOR_THE_ENCODER), True
        else:
            yield prose.without_addresses(text), False
    if subject:
        yield subject, True


def _earlier(remarks: list[tuple[str, bool]], vocabulary: Vocabulary) -> Wanted:
    weights: dict[str, float] = {}
    fading = 1.0
    for text, customers in remarks:
        for term, weight in _weights("\n".join([text, *vocabulary.aliases_in(text)]), vocabulary).items():
            weights[term] = weights.get(term, 0) + weight * fading * (1 if customers else _OUR_WORDS)
        fading *= _FADING if customers else 1
    # Our own replies would lead the encoder back to the passages that they quoted.
    said = "\n".join(text[:_OF_A_REMARK] for text, customers in remarks if customers)
    return Wanted(said[:_OF_THE_REMARKS].strip(), _heaviest(weights, _EARLIER_TERMS))


def _weights(text: str, vocabulary: Vocabulary, *, exact_forms: bool = False) -> dict[str, float]:
    names = vocabulary.names_in(text)
    folded = [word for word in map(str.casefold, words(text)) if word in names or word not in STOP_WORDS]
    counts, stemmed = Counter(codes(text)), stems(folded)
    for word, stem in zip(folded, stemmed, strict=True):
        # The index holds a lower-case word that is its own stem only as that stem.
        counts.update([stem] if word not in names else [exact(word), stem] if stem == word else [exact(word)])
    details = [*pairs(stemmed), *(map(exact, folded) if exact_forms else ())]
    return dict.fromkeys(details, _DETAIL) | {term: sqrt(count) for term, count in counts.items()}


def _heaviest(weights: dict[str, float], limit: int) -> dict[str, float]:
    return dict(sorted(weights.items(), key=lambda entry: -entry[1])[:limit])
