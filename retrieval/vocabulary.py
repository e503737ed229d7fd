"""A tenant's own words: the aliases that mean the same, and the names that must match as written."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from domain.search import SearchSettings
from retrieval.terms import STOP_WORDS, codes, stems, words

Words = tuple[str, ...]


@dataclass(frozen=True)
class _Reading:
    """One text in three forms, each a word for a word."""

    written: Words
    folded: Words
    stemmed: Words
    codes: frozenset[str]

    @classmethod
    def of(cls, text: str) -> Self:
        written = words(text)
        folded = [word.casefold() for word in written]
        return cls(tuple(written), tuple(folded), tuple(stems(folded)), frozenset(codes(text)))


@dataclass(frozen=True)
class _Phrase:
    reading: _Reading
    is_name: bool
    others: list[str]

    def stands_at(self, at: int, text: _Reading) -> bool:
        own, span = self.reading, slice(at, at + len(self.reading.written))
        if not own.codes <= text.codes:  # Or C++ would be found in C#.
            return False
        if STOP_WORDS.issuperset(own.folded):  # Or IT would be found in "it".
            return own.written == text.written[span]
        return own.folded == text.folded[span] if self.is_name else own.stemmed == text.stemmed[span]


class Vocabulary:
    def __init__(self, aliases: tuple[Words, ...], names: Words) -> None:
        others: defaultdict[str, list[str]] = defaultdict(list, {name: [] for name in names})
        for group in aliases:
            for phrase in group:
                others[phrase] += (other for other in group if other != phrase)
        named = {name.casefold() for name in names}
        self._by_first_stem: defaultdict[Words, list[_Phrase]] = defaultdict(list)
        for phrase, same in others.items():
            reading = _Reading.of(phrase)
            self._by_first_stem[reading.stemmed[:1]].append(_Phrase(reading, phrase.casefold() in named, same))

    def aliases_in(self, text: str) -> list[str]:
        """The other ways to say what the text says, less those that it has."""
        others = dict.fromkeys(other for phrase in self._found(text) for other in phrase.others)
        said = {phrase.reading for phrase in self._found(text)}
        return [other for other in others if _Reading.of(other) not in said]

    def names_in(self, text: str) -> set[str]:
        """The words of the names, in lower case."""
        return {word for phrase in self._found(text) if phrase.is_name for word in phrase.reading.folded}

    def _found(self, text: str) -> Iterator[_Phrase]:
        if self._by_first_stem:
            reading = _Reading.of(text)
            for at, stem in enumerate(reading.stemmed):
                yield from (one for one in self._by_first_stem.get((stem,), ()) if one.stands_at(at, reading))


_compiled = lru_cache(256)(Vocabulary)


def vocabulary(settings: SearchSettings) -> Vocabulary:
    return _compiled(tuple((phrase, *others) for phrase, others in settings.aliases.items()), settings.names)
