"""Favouring the very code or name that was asked about. To both models, E-1043 is as good as E-1042."""

import re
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
    wanted = known & query.codes
    # A document that has one of the codes anywhere is not about some other code.
    right = {one.passage.citation for one in candidates if wanted.intersection(one.exact)}
    return [
        (match + _BONUS * len(own) / max(len(known), 1))
        * (_LOOK_ALIKE if wanted and one.passage.citation not in right and _has_look_alike(one, wanted) else 1)
        for match, one, own in zip(matches, candidates, held, strict=True)
    ]


def _holds(one: Candidate, term: str, query: Refined) -> bool:
    return term in query.names or not _is_number(term) or term in codes(_headings(one))


def _has_look_alike(one: Candidate, wanted: set[str]) -> bool:
    """A heading with a code that differs only in its digits, or a code anywhere that starts with the same half."""
    if not {*map(_shape, wanted)}.isdisjoint(map(_shape, codes(_headings(one)))):
        return True
    halves = tuple(code[: len(code) // 2 + 1] for code in wanted if not _is_number(code))
    bare = one.window_text.casefold().replace("-", "")
    # The first test only spares most windows the second.
    return any(half[1:] in bare for half in halves) and any(code.startswith(halves) for code in codes(one.window_text))


def _shape(code: str) -> str:
    return re.sub(r"\d", "0", code)


def _is_number(code: str) -> bool:
    """Numbers and versions are mostly mentioned in passing, so they count only in a title or a heading."""
    return not any(map(str.isalpha, code))


def _headings(one: Candidate) -> str:
    return one.window_text.partition("\n")[0]
