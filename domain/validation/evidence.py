"""The texts that a reply is checked against, read once and only as deeply as the checks need."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from domain.validation.clauses import Clause, clauses
from domain.validation.instructions import planted
from domain.validation.quantities import Quantity, quantities
from domain.validation.sentences import Sentence, sentences
from domain.validation.terms import stem, term

# These two bound the work for each claim. A term in more clauses than this tells them apart no longer.
_MOST_POSTINGS = 200
_MOST_RELATED = 12
_ACRONYM = re.compile(r"\b[A-Z]{2,5}\b")
_LONG_NAME = re.compile(r"\b(?!The )[A-Z][a-z]{1,20}+(?: [A-Z][a-z]{1,20}+){1,4}")


class Evidence:
    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts

    @cached_property
    def _read(self) -> list[list[Sentence]]:
        return [sentences(text) for text in self._texts]

    @cached_property
    def planted(self) -> frozenset[Sentence]:
        """Orders to the agent. Everything else here leaves them out."""
        return frozenset(sentence for document in self._read for sentence in planted(document))

    @cached_property
    def _documents(self) -> list[list[Sentence]]:
        return [[one for one in document if one not in self.planted] for document in self._read]

    @cached_property
    def text(self) -> str:
        if not self.planted:
            return "\n".join(self._texts)
        return "\n".join(one.source[slice(*one.span)] for document in self._documents for one in document)

    @cached_property
    def _sentences(self) -> dict[str, Sentence]:
        return {sentence.words: sentence for document in self._documents for sentence in document}

    @cached_property
    def words(self) -> str:
        return f" {' '.join(filter(None, (one.words for document in self._documents for one in document)))} "

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(self.words.split())

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(map(stem, self.keys))

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(map(term, self.keys)).union(self._postings)

    @cached_property
    def capitals(self) -> frozenset[str]:
        return frozenset(_ACRONYM.findall(self.text))

    @cached_property
    def initials(self) -> frozenset[str]:
        return frozenset("".join(word[0] for word in name.split()) for name in _LONG_NAME.findall(self.text))

    @cached_property
    def clauses(self) -> list[Clause]:
        return [clause for document in self._documents for clause in clauses(document)]

    @cached_property
    def figures(self) -> list[Quantity]:
        return [figure for clause in self.clauses for figure in quantities(clause)]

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
        """Only a whole sentence counts: a piece of one may have lost its "not", and a question claims nothing."""
        source = self._sentences.get(sentence.words)
        return not sentence.words or bool(source and (source.keys[-1] != "?" or sentence.keys[-1] != "."))

    def related(self, wanted: Iterable[str]) -> list[Clause]:
        """The clauses that share terms with a claim, those with the most first."""
        shared = Counter(index for found in wanted for index in self._postings.get(found, [])[:_MOST_POSTINGS])
        ranked = sorted(shared, key=lambda index: (-shared[index], index))
        return [self.clauses[index] for index in ranked[:_MOST_RELATED]]
