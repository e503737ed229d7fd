"""The texts that a reply is checked against, read once and only as deeply as the checks need."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from domain.validation.clauses import Clause, clauses
from domain.validation.sentences import Sentence, sentences
from domain.validation.terms import stem, term


class Evidence:
    def __init__(self, texts: Sequence[str]) -> None:
        self.text = "\n".join(texts)
        self._documents = [sentences(text) for text in texts]
        self.sentences = [sentence for document in self._documents for sentence in document]

    @cached_property
    def _whole_sentences(self) -> frozenset[str]:
        return frozenset(sentence.words for sentence in self.sentences)

    @cached_property
    def words(self) -> str:
        return f" {' '.join(sentence.words for sentence in self.sentences if sentence.words)} "

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(key for sentence in self.sentences for key in sentence.keys)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(map(stem, self.keys))

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(map(term, self.keys))

    @cached_property
    def clauses(self) -> list[Clause]:
        return [clause for document in self._documents for clause in clauses(document)]

    @cached_property
    def _postings(self) -> dict[str, list[int]]:
        postings = defaultdict(list)
        for index, clause in enumerate(self.clauses):
            for found in clause.terms:
                postings[found].append(index)
        return dict(postings)

    def has(self, phrase: Sentence) -> bool:
        return f" {phrase.words} " in self.words

    def quotes(self, sentence: Sentence) -> bool:
        """Only a whole sentence counts: a piece of one may have lost its "not"."""
        return not sentence.words or sentence.words in self._whole_sentences

    def nearest(self, wanted: frozenset[str]) -> list[Clause]:
        """The clauses that share the most terms with a claim."""
        shared = Counter(index for found in wanted for index in self._postings.get(found, ()))
        most = max(shared.values(), default=0)
        return [self.clauses[index] for index in sorted(shared) if shared[index] == most]
