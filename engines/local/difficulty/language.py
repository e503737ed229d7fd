"""Whether a message is mainly in a language other than English."""

import re

from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

from domain.wording import wording
from engines.local.intents.clauses import said_plainly
from engines.local.intents.patterns import patterns
from engines.local.sentences import sentences
from retrieval.encoders import Encoder

_SHAPES = patterns(__package__, "shapes")
_WORDS = wording(__package__, "words")
_ENGLISH = frozenset(_WORDS["english"].split())
_PUNCTUATION = re.compile(r"[!-&(-@\[-`{-~¿¡]")
_NOT_LATIN = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f\u1e00-\u1eff]")
# Only the opening is read, since signatures, legal notices and pasted logs come last.
_OPENING = 200
_MAX_SENTENCES = 40
# A sentence with this share of common English words is English, whatever names or typing errors it has.
_ENGLISH_SHARE = 0.2
# The identifier must find English this many times less likely than its choice.
_ODDS = 20
_LEAST_LETTERS = 10
# A name has no word in lower case that is longer than "da" or "de".
_PARTICLE = 2
# The identifier is often wrong on so few words, so one long English word among them overrules it.
_FEW_WORDS = 4
_LONG_WORD = 5
# A script other than Latin is surer evidence, and often says more with each letter.
_SCRIPT_WEIGHT = 3


class Languages:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._one_token = encoder.count_tokens("a")
        self._identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
        self._identifier.set_languages(_WORDS["languages"].split())

    def is_foreign(self, text: str) -> bool:
        lines = [line for line in text.splitlines() if not _SHAPES["code_line"].search(line)]
        english = foreign = 0
        for sentence in sentences(_SHAPES["not_prose"].sub(" ", "\n".join(lines)))[:_MAX_SENTENCES]:
            letters = sum(map(str.isalpha, said_plainly(sentence)))
            language = self._language(sentence) if letters else None
            if language == "en":
                # The writer has begun in English, so what follows is a quotation or a signature.
                if letters >= _LEAST_LETTERS and not foreign:
                    return False
                english += letters
            elif language:
                foreign += letters * (_SCRIPT_WEIGHT if _NOT_LATIN.search(sentence) else 1)
            if english + foreign >= _OPENING:
                break
        return foreign >= max(english, _LEAST_LETTERS)

    def _language(self, sentence: str) -> str | None:
        """None for a name, a legal notice, and whatever the identifier is unsure of."""
        said = _PUNCTUATION.sub(" ", said_plainly(sentence))
        first, *others = sentence.split()
        unnamed = [word for word in others if not word.istitle()]
        if _SHAPES["notice"].search(said):
            return None
        if sum(word in _ENGLISH for word in said.split()) >= _ENGLISH_SHARE * (1 + len(unnamed)):
            return "en"
        if first.istitle() and not any(len(word) > _PARTICLE for word in unnamed):
            return None
        words = said.split()
        if len(words) <= _FEW_WORDS and (known := sum(map(self._is_english_word, words))):
            return "en" if 2 * known >= len(words) else None
        ranked = self._identifier.rank(said)
        language, chance = ranked[0]
        return language if language == "en" or chance > _ODDS * dict(ranked)["en"] else None

    def _is_english_word(self, word: str) -> bool:
        """The encoder's vocabulary holds English words whole, and cuts others up."""
        return len(word) >= _LONG_WORD and word.isascii() and self._encoder.count_tokens(word) == self._one_token
