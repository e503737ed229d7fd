"""Cutting a message into the pieces that are judged one by one."""

import re

_BREAK = re.compile(r"(?<=[.!?…])\s+|(?<=[。！？])|\n")
# A mail client wraps lines at about 70 characters, wherever the sentence stands.
_WRAPPED = re.compile(r"(?<=[^\n]{55}[^\n.!?:])\n(?=[^\W\d_])")
# Well inside the encoder's window, and short enough that a request is not drowned by what is around it.
_MAX_WORDS = 45


def sentences(text: str) -> list[str]:
    pieces = []
    for sentence in _BREAK.split(_WRAPPED.sub(" ", text.replace("\r\n", "\n"))):
        words = sentence.split()
        # The windows overlap, so that text without punctuation has no request cut in two.
        overlap = _MAX_WORDS // 3
        for start in range(0, max(len(words) - overlap, 1), _MAX_WORDS - overlap):
            pieces.append(" ".join(words[start : start + _MAX_WORDS]))
    return [piece for piece in dict.fromkeys(pieces) if any(map(str.isalpha, piece))]
