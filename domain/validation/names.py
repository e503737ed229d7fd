"""Names of buttons, menus, plans, products, days and people that the evidence does not have."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from domain.validation.clauses import Clause
from domain.validation.echoes import is_echo, vouches
from domain.validation.evidence import Evidence
from domain.validation.numerals import MONTHS
from domain.validation.quantities import quantities
from domain.validation.sentences import Sentence, Span, Token, any_of
from domain.validation.terms import SHORT_NAMES, is_content, stem, terms
from domain.wording import wording

_FACTS = wording("domain", "validation_facts")
_COMMON = frozenset(_FACTS["common_names"].split())
_WEEKDAYS: list[str] = _FACTS["weekdays"].split()
_DAY = "|".join(day[:3] for day in _WEEKDAYS)
_DAY_RANGE = re.compile(rf"\b({_DAY})\w{{0,7}} (?:to |through |until )?({_DAY})")
_MEANS = any_of(_FACTS["means"])
_LABEL = re.compile("|".join(_FACTS["labels"]))
# A capital after one of these may only be the start of a sentence.
_OPENINGS = frozenset('":(—-|#•.!?[')


def unknown_names(text: str, claims: Sequence[Clause], evidence: Evidence, question: Evidence) -> Iterator[Span]:
    labelled = {
        place
        for match in _LABEL.finditer(text)
        if not match[0].rstrip("*").endswith((":", "!"))
        for place in range(*match.span())
    }
    for claim in claims:
        for first, stop in _names(claim, labelled):
            name = claim.text.part(first, stop)
            keys = [key for key in name.keys if is_content(key) and key not in _COMMON]
            keys = [key for key in keys if not _is_covered(key, evidence)]
            # A menu is named to the letter.
            if first > 1 and claim.text.keys[first - 1] == ">" and not evidence.keys.issuperset(keys):
                yield name.span
                continue
            # That a day is ruled out follows from the list of open days.
            if claim.negated:
                keys = [key for key in keys if key.removesuffix("s") not in _WEEKDAYS]
            if _has(evidence, keys) or _is_abbreviated(name, evidence):
                continue
            keys = [key for key in keys if stem(key) not in evidence.stems] or keys
            if not (_has(question, keys) and (is_echo(claim, first, stop) or not _is_offered(claim, first))):
                yield name.span


def _is_abbreviated(name: Sentence, evidence: Evidence) -> bool:
    """Whether the evidence has "United Kingdom" for "UK", or the other way round."""
    if terms(name.keys) <= SHORT_NAMES & evidence.terms:
        return True
    if len(name.keys) > 1:
        return "".join(key[0] for key in name.keys).upper() in evidence.capitals
    return len(name.plain) > 1 and name.plain.upper() == name.source[slice(*name.span)] in evidence.initials


def _is_offered(claim: Clause, first: int) -> bool:
    """What the customer named may be repeated, and not confirmed."""
    return vouches(claim) or bool(_MEANS.search(" ".join(claim.text.keys[:first])))


def _names(claim: Clause, labelled: set[int]) -> Iterator[Span]:
    """Runs of tokens that are capitalised, set off as a label, or shaped like an identifier."""
    tokens = claim.text.tokens
    figures = {index for figure in quantities(claim) if figure.readings for index in range(figure.first, figure.stop)}

    def is_name(index: int) -> bool:
        token = tokens[index]
        if index in figures or not token.key[0].isalpha():
            return False
        opens = token.start == claim.sentence.span[0] or (index > 0 and tokens[index - 1].key in _OPENINGS)
        return token.start in labelled or _looks_named(token, claim.text.source, opens)

    for named, run in groupby(range(len(tokens)), is_name):
        if named:
            indices = list(run)
            yield indices[0], indices[-1] + 1


def _looks_named(token: Token, source: str, opens: bool) -> bool:
    written = source[token.start : token.end]
    if any(character.isupper() or character.isdigit() or character == "_" for character in written[1:]):
        return True
    return written[0].isupper() and (not opens or stem(token.key) in _WEEKDAYS)


def _has(evidence: Evidence, keys: list[str]) -> bool:
    """The words of a name must stand together in one clause, or it is a new name made of old words."""
    if not evidence.stems.issuperset(map(stem, keys)):
        return False
    wanted = terms(keys)
    return len(wanted) not in (2, 3) or any(wanted <= one.terms | one.context for one in evidence.related(wanted))


def _is_covered(key: str, evidence: Evidence) -> bool:
    """Whether the evidence has this day or month in another form, as "Mon to Fri" has Tuesday."""
    if key in MONTHS:
        return key[:3] in evidence.keys
    day = next((number for number, name in enumerate(_WEEKDAYS) if key in (name, f"{name}s", name[:3])), None)
    if day is None:
        return False
    short = [name[:3] for name in _WEEKDAYS]
    ranges = [(short.index(first), short.index(last)) for first, last in _DAY_RANGE.findall(evidence.words)]
    return (
        short[day] in evidence.keys
        or ("weekday" if day < 5 else "weekend") in evidence.stems
        or any(first <= day <= last for first, last in ranges)
    )
