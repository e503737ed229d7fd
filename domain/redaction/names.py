"""People's names, from a list of common ones and from a conversation's senders, greetings and introductions."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Self

from domain.redaction.letters import is_name, signer
from domain.redaction.patterns import WORDS, compiled, name_cues

_WORD = re.compile(r"[^\W\d_]++(?:['’](?!s\b)[^\W\d_]++)?")
# A shorter word starts or ends a mailbox by chance.
_LEAST_OF_MAILBOX = 4
_MAX_MAILBOXES = 250


@dataclass(frozen=True)
class Names:
    words: frozenset[str]
    guessed: frozenset[str]
    """From mailboxes. They may be ordinary words, as in backup@, so they count only with a capital."""

    @classmethod
    def learn(cls, texts: Iterable[str], senders: Iterable[str]) -> Self:
        texts, senders = list(texts), list(senders)
        named = [sender.partition("<")[0] for sender in senders if "@" not in sender.partition("<")[0]]
        words = {word for name in named if not WORDS["roles"] & set(_keys(name)) for word in _keys(name)}
        for text in texts:
            for name in [signer(text), *(cue["it"] for pattern in name_cues() for cue in pattern.finditer(text))]:
                words.update(takewhile(is_name, _keys(name)))
        guessed: set[str] = set()
        for address in (found[0] for text in senders + texts for found in compiled("email").finditer(text)):
            parts = _keys(re.split("[@+]", address)[0])
            if not WORDS["roles"] & set(parts) and len(guessed) < _MAX_MAILBOXES:
                guessed.update(parts)
        return cls(*(frozenset(word for word in found if word[1:] and is_name(word)) for found in (words, guessed)))

    def found_in(self, text: str) -> Iterator[tuple[int, int]]:
        """Each name, with the capitalised word after it, which is likely its surname."""
        end = 0
        for word in _WORD.finditer(text):
            if word.start() < end or not self._is_named(word):
                continue
            end = word.end()
            unknown = 0
            while (more := compiled("rest_of_name").match(text, end)) and is_name(_key(more["it"])):
                known = _key(more["it"]) in self.words | self.guessed
                unknown += not known
                if unknown > 1 or not (known or more["it"][0].isupper()):
                    break
                end = more.end()
            yield word.start(), end

    def _is_named(self, word: re.Match[str]) -> bool:
        key, capital = _key(word[0]), word[0][0].isupper()
        if key in WORDS["also_words"] and (not capital or compiled("after_a_verb").match(word.string, word.end())):
            return False
        if key in self.words or (capital and key in self.guessed):
            return True
        if word[0].istitle() and key in WORDS["given_names"]:  # In capitals it is more often a product.
            return True
        joined = capital and len(key) >= _LEAST_OF_MAILBOX and is_name(key)
        return joined and any(mailbox.startswith(key) or mailbox.endswith(key) for mailbox in self.guessed)


def _keys(name: str) -> list[str]:
    return [_key(word) for word in _WORD.findall(name)]


def _key(word: str) -> str:
    """The same for José and the jose of his address."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", word.casefold())))
