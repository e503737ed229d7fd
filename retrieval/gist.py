"""What a message is about, without its courtesies, its signature and the bulk of its logs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from domain.quoting import new_words
from domain.text import abridge
from domain.wording import wording
from retrieval import prose

_MESSAGE: dict[str, str] = wording("retrieval", "search")["message"]
_PATTERNS = {name: re.compile(pattern) for name, pattern in _MESSAGE.items()}
_ADDRESS = re.compile(r"\(?https?://[^\s/]*+")
_READ = 20_000
_LONGEST_SENTENCE = 300
_LOG_LINES = 2
# More than this after "Thanks" is no signature.
_SIGNATURE_LINES = 12


@dataclass(frozen=True)
class Gist:
    sentences: tuple[str, ...]
    """In the order written. Of a log, only the first lines that report trouble."""

    def under(self, subject: str) -> "Gist":
        """With the subject line as its opening."""
        return Gist(tuple(dict.fromkeys((subject, *self.sentences)))) if subject else self

    def within(self, characters: int) -> str:
        """As much as fits: first the opening, then questions and complaints, then the rest."""

        def urgency(at: int) -> int:
            return -2 * (at == 0) - _has("asks", self.sentences[at]) - _has("trouble", self.sentences[at])

        chosen: list[int] = []
        for at in sorted(range(len(self.sentences)), key=urgency):
            if len(self.sentences[at]) <= characters or not chosen:
                chosen.append(at)
                characters -= len(self.sentences[at])
        return " ".join(self.sentences[at] for at in sorted(chosen))


def gist(message: str) -> Gist:
    said: list[str] = []
    logged: list[str] = []
    for line in _lines(message):
        if not _PATTERNS["log_line"].match(line):
            sentences = prose.sentences(_PATTERNS["greeting"].sub("", line))
            said += (one for one in sentences if not _PATTERNS["pleasantry"].match(one))
        elif _has("trouble", line) and len(logged) < _LOG_LINES:
            logged.append(line)
            said.append(line)
    kept = said or [" ".join(message[:_LONGEST_SENTENCE].split())]
    return Gist(tuple(dict.fromkeys(abridge(one, _LONGEST_SENTENCE) for one in kept)))


def without_reply_prefix(subject: str) -> str:
    return _PATTERNS["reply_prefix"].sub("", subject[:_LONGEST_SENTENCE]).strip()


def _lines(message: str) -> Iterator[str]:
    # An address's path often names its page. Its host says only where the page lives.
    text = _ADDRESS.sub(" ", prose.without_addresses(new_words(abridge(message, _READ)))).replace("’", "'")
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    signed = False
    for at, line in enumerate(lines):
        if at and _PATTERNS["sign_off"].match(line):
            signed = len(lines) - at <= _SIGNATURE_LINES
        elif not signed or _has("afterthought", line) or _PATTERNS["log_line"].match(line):
            yield line


def _has(kind: str, text: str) -> bool:
    return _PATTERNS[kind].search(text) is not None
