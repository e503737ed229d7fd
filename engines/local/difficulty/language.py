"""Whether a message is mainly in a language other than English."""

import re

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from domain.wording import wording
from engines.local.intents.patterns import patterns, plain
from engines.local.sentences import sentences

_SHAPES = patterns(__package__, "shapes")
_WORDS = wording(__package__, "words")
_ENGLISH = frozenset(_WORDS["english"].split())
_PUNCTUATION = re.compile(r"[!-&(-@\[-`{-~¿¡]")
_NOT_LATIN = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f\u1e00-\u1eff]")
# Only the opening is read, since signatures, legal notices and pasted logs come last.
_OPENING = 200
_MAX_SENTENCES = 40
# A sentence with this share of common English words is English, whatever names or typing errors it has.
_ENGLISH_SHARE = 0.25
# The identifier must find English this many times less likely than its choice.
_ODDS = 20
_LEAST_LETTERS = 12
# A script other than Latin is surer evidence, and often says more with each letter.
_SCRIPT_WEIGHT = 3


class Languages:
    def __init__(self) -> None:
        self._identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
        self._identifier.set_languages(_WORDS["languages"].split())

    def is_foreign(self, text: str) -> bool:
        lines = [line for line in text.splitlines() if not _SHAPES["code_line"].search(line)]
        english = foreign = 0
        for sentence in sentences(_SHAPES["not_prose"].sub(" ", "\n".join(lines)))[:_MAX_SENTENCES]:
            words = _PUNCTUATION.sub(" ", plain(sentence)).split()
            letters = sum(map(len, words))
            if sum(word in _ENGLISH for word in words) >= _ENGLISH_SHARE * len(words):
                if letters >= _LEAST_LETTERS and not foreign:
                    return False
                english += letters
            elif _is_name(sentence):
                continue
            elif 2 * len(_NOT_LATIN.findall(sentence)) > letters / 2:
                foreign += _SCRIPT_WEIGHT * letters
            elif self._is_other(" ".join(words)):
                foreign += letters
            if english + foreign >= _OPENING:
                break
        return foreign >= max(english, _LEAST_LETTERS)

    def _is_other(self, words: str) -> bool:
        chances = dict(self._identifier.rank(words))
        return bool(max(chances.values()) > _ODDS * chances["en"])


def _is_name(sentence: str) -> bool:
    return (
        not sentence.isupper()
        and all(word[0].isupper() for word in sentence.split() if len(word) > 3)
        and sentence != sentence.lower()
    )
