"""Telling a message's separate questions apart from one question that is said twice or goes on."""

import re
from collections.abc import Iterator

from domain.wording import wording
from engines.local.writing.question import asks, in_plain_words, is_opposite, keywords, statements
from retrieval.terms import terms

_RULES = {name: re.compile(pattern) for name, pattern in wording("engines.local.writing", "writer")["asks"].items()}
_CONTEXT_WORDS = 25


def separate_questions(text: str) -> list[str]:
    """Each with the sentence that leads up to it, and with any that only carry it on."""
    found: list[tuple[str, list[str]]] = []
    lead = ""
    for piece in _pieces(text):
        asked = _RULES["opening"].sub("", piece)
        turns = bool(_RULES["another_matter"].search(piece))
        if not (_RULES["question"].search(asked) or (turns and _RULES["wish"].search(asked))):
            lead = asked if len(asked.split()) <= _CONTEXT_WORDS and not _RULES["preamble"].search(asked) else ""
            continue
        if turns and (asks("problem", lead) or _RULES["wish"].search(lead)) and not _RULES["points_back"].search(asked):
            found.append((lead, [lead]))
            lead = ""
        if _RULES["plea"].search(asked) and not lead:
            continue
        if found and (_carries_on(piece, asked, lead) or _repeats(found[-1][0], asked)):
            found[-1][1].append(piece)
        elif not any(_repeats(earlier, asked) for earlier, _ in found):
            found.append((asked if keywords(asked) else f"{lead} {asked}", [lead, asked]))
        lead = ""
    return [" ".join(filter(None, sentences)) for _, sentences in found]


def _pieces(text: str) -> Iterator[str]:
    for sentence in statements(_RULES["item"].sub("\n\n", text)):
        first, *others = _RULES["joint"].split(_RULES["two_tasks"].sub(r"\1 \2 and \1 \3", sentence))
        yield from (first, *others) if _RULES["question"].search(first) or sentence.endswith("?") else [sentence]


def _carries_on(piece: str, asked: str, lead: str) -> bool:
    """After a sentence of its own, "it" is what that sentence spoke of."""
    if _RULES["carries_on"].search(piece):
        return True
    if lead:
        return bool(_RULES["plea"].search(asked)) and not asks("problem", lead)
    bare = len(keywords(asked)) <= bool(_RULES["pronoun"].search(asked))
    return bare or bool(_RULES["points_back"].search(asked))


def _repeats(earlier: str, later: str) -> bool:
    ours, theirs = (set(terms(" ".join(keywords(in_plain_words(one))))) for one in (earlier, later))
    kinds = [{found.lower() for found in _RULES["kind"].findall(one)} for one in (earlier, later)]
    nested = bool(ours and theirs) and (ours <= theirs or theirs <= ours)
    return nested and kinds[0] == kinds[1] and not is_opposite(earlier, later)
