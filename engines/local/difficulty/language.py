"""Whether a message is mainly in a language other than English."""

import re

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from engines.local.intents.patterns import plain
from engines.local.sentences import sentences

_WORD = re.compile(r"[^\W\d_]+")


class Languages:
    def __init__(self) -> None:
        self._identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

    def is_foreign(self, text: str) -> bool:
        words = " ".join(_WORD.findall(plain(" ".join(sentences(text)))))
        return len(words) > 20 and dict(self._identifier.rank(words))["en"] < 0.001
