"""Text as sentences of normalised tokens, each of which remembers where it stood."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple
from unicodedata import normalize

from domain.wording import wording

Span = tuple[int, int]

_WORDS = wording("domain", "validation_words")
_ABBREVIATIONS = frozenset(_WORDS["abbreviations"].split())
_PRONOUNS = frozenset(_WORDS["pronouns"].split())

# One character for one, so that offsets hold.
_PLAIN = str.maketrans("’‘ʼ´′＇“”„‐‑−―", "''''''\"\"\"---—")
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
_VISIBLE = str.maketrans("", "", _INVISIBLE)
_PART = rf"[^\W_][^\W_]*+(?:[{_INVISIBLE}]++[^\W_]++)*+"
_TOKEN = re.compile(
    r"""https?://[^\s<>()\[\]"`*|]*[\w/]"""
    r"|[^\W_][\w.+-]{0,63}+@[\w-]++(?:\.[\w-]++)++"
    r"|\d++(?:[.:]\d++|,\d{3}(?!\d))*+"
    rf"|{_PART}(?:(?:_|\.(?![A-Z][a-z ])){_PART})*+(?:['`](?i:t|s|d|m|ll|re|ve)\b(?!`))?"
    rf"|\n|[^\s*_`\\{_INVISIBLE}]"
)
_STOPS = frozenset(".!?")
_SIGNS = frozenset("$€£¥₹%")


class Token(NamedTuple):
    key: str
    """Lower case. A contraction gives two tokens with one span."""
    start: int
    end: int


class Sentence:
    def __init__(self, source: str, tokens: Sequence[Token]) -> None:
        self.source = source
        """The whole text, to which the tokens' offsets refer."""
        self.tokens = tokens
        self.keys = [token.key for token in tokens]
        self.plain = " ".join(self.keys)
        """What patterns are written for: one space between the keys, punctuation included."""

    @property
    def span(self) -> Span:
        return self.tokens[0].start, self.tokens[-1].end

    @cached_property
    def words(self) -> str:
        return " ".join([key for key in self.keys if key[0].isalnum() or key in _SIGNS])

    @cached_property
    def _offsets(self) -> list[int]:
        return list(accumulate((len(key) + 1 for key in self.keys), initial=0))

    def find(self, pattern: re.Pattern[str]) -> Iterator["Sentence"]:
        for match in pattern.finditer(self.plain):
            start, end = match.span()
            yield self.part(bisect_right(self._offsets, start) - 1, bisect_right(self._offsets, end - 1))

    def part(self, first: int, stop: int) -> "Sentence":
        return Sentence(self.source, self.tokens[first:stop])


@lru_cache(maxsize=20_000)
def _keys(written: str) -> tuple[str, ...]:
    word = "".join(normalize("NFKC", written.translate(_VISIBLE)).casefold().replace("`", "'").split())
    if word in _WORDS["spellings"]:
        return tuple(_WORDS["spellings"][word].split())
    if "'" in word:
        for ending, meaning in _WORDS["endings"].items():
            if word.endswith(ending) and (base := word.removesuffix(ending)):
                return base, "is" if ending == "'s" and base in _PRONOUNS else meaning
    return (word,)


def _scan(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text.translate(_PLAIN)):
        for key in ("\n",) if match[0] == "\n" else _keys(match[0]):
            yield Token(key, *match.span())


def joined(text: str, parts: Sequence[Sentence]) -> Sentence:
    return Sentence(text, [token for part in parts for token in part.tokens])


def sentences(text: str) -> list[Sentence]:
    """A line break ends a sentence, a table's row is one, and a step's number is dropped."""
    runs: list[list[Token]] = [[]]
    for token in _scan(text):
        run = runs[-1]
        if token.key == "\n":
            runs.append([])
        elif len(run) == 1 and _numbers_a_step(run[0], token, text):
            run.clear()
        else:
            run.append(token)
            if token.key in _STOPS and _ends_sentence(run, text):
                runs.append([])
    return [Sentence(text, run) for run in runs if run]


def _numbers_a_step(number: Token, mark: Token, text: str) -> bool:
    more_follows = text[mark.end : mark.end + 1] in (" ", "\t")
    return number.key.isdecimal() and len(number.key) <= 2 and mark.key in (".", ")") and more_follows


def _ends_sentence(run: list[Token], text: str) -> bool:
    last = run[-1]
    if run[0].key == "|":
        return False
    if len(run) > 1 and run[-2].key in _ABBREVIATIONS:
        return False
    return text[last.end : last.end + 4].lstrip("*_\"”')")[:1].isspace()


def any_of(patterns: Sequence[str], terms: dict[str, str] | None = None) -> re.Pattern[str]:
    """One expression for `Sentence.plain` that matches whole tokens. `<NAME>` stands for a term."""
    joined = "|".join(patterns)
    for name, term in reversed((terms or {}).items()):
        joined = joined.replace(f"<{name}>", f"(?:{term})")
    return re.compile(rf"(?<![^ ])(?:{joined})(?![^ ])")
