"""Favouring the very code or name that was asked about. To both models, E-1043 is as good as E-1042."""

from collections.abc import Sequence

from retrieval.refining import Refined
from retrieval.terms import codes
from store.search import Candidate

_BONUS = 0.25
_LOOK_ALIKE = 0.5


def adjusted(matches: Sequence[float], candidates: Sequence[Candidate], query: Refined) -> list[float]:
    """A window gains by the codes and names that it has, and loses by a look-alike of a code that another has."""
    held = [{term for term in one.exact if _holds(one, term, query)} for one in candidates]
    known = set().union(*held)
    known_codes = known & query.codes
    return [
        (match + _BONUS * len(own) / max(len(known), 1))
        * (_LOOK_ALIKE if not own & known_codes and any(_has_look_alike(one, code) for code in known_codes) else 1)
        for match, one, own in zip(matches, candidates, held, strict=True)
    ]


def _holds(one: Candidate, term: str, query: Refined) -> bool:
    return term in query.names or not _is_number(term) or term in codes(_headings(one))


def _has_look_alike(one: Candidate, code: str) -> bool:
    """A code that starts with the same half."""
    text, half = _headings(one) if _is_number(code) else one.window_text, code[: len(code) // 2 + 1]
    # The first test only spares most windows the second.
    return half[1:] in text.casefold().replace("-", "") and any(other.startswith(half) for other in codes(text))


def _is_number(code: str) -> bool:
    """Numbers and versions are mostly mentioned in passing, so they count only in a title or a heading."""
    return not any(map(str.isalpha, code))


def _headings(one: Candidate) -> str:
    return one.window_text.partition("\n")[0]
