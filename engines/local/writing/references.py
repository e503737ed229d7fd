"""Words such as "above" and "below", which point nowhere once their sentence is quoted."""

import re

from domain.wording import wording
from retrieval import prose
from retrieval.prose import Kind

_RULES = wording("engines.local.writing", "writer")["references"]
# Code and addresses are matched so that they are passed over.
_REFERENCE = re.compile(
    r"`[^`\n]*+`|https?://\S++"
    rf"|\b(?P<the>[Tt]he) (?P<before>above|below) (?={_RULES['things']}\b)"
    rf"|(?:\b(?P<thing>{_RULES['things']})|\b(?:{_RULES['verbs']})|(?P<link>(?<=\S\))))"
    rf" (?P<after>above|below)\b(?! (?:{_RULES['objects']}))"
)


def anchored(quotation: str) -> str:
    """The quotation, with "the steps above" as "the steps in the article" unless it holds them itself."""
    lines = prose.lines(quotation)
    kinds = [prose.kind(line.lstrip()) for line in lines]

    def held(at: int, side: str, thing: str) -> bool:
        if re.fullmatch(_RULES["never_quoted"], thing):
            return False
        if side == "below" and lines[at].endswith(":"):
            return True
        # The items of a list do not point at one another.
        listed = kinds[at] in (Kind.STEPS, Kind.BULLETS) or lines[at].startswith(" ")
        only_code = listed or re.fullmatch(_RULES["code"], thing)
        targets = {Kind.CODE} if only_code else {Kind.CODE, Kind.TABLE, Kind.STEPS, Kind.BULLETS}
        return not targets.isdisjoint(kinds[:at] if side == "above" else kinds[at + 1 :])

    def reword(at: int, found: re.Match[str]) -> str:
        side = found["before"] or found["after"]
        if not side or held(at, side, found["thing"] or found.string[found.end() :].partition(" ")[0]):
            return found[0]
        if found["before"]:
            return f"{found['the']} {_RULES['of_the_article']} "
        lead = found[0].removesuffix(side)
        return lead + str(_RULES["the_article" if lead.lower() == "see " else "in_the_article"])

    def line(at: int) -> str:
        return lines[at] if kinds[at] is Kind.CODE else _REFERENCE.sub(lambda found: reword(at, found), lines[at])

    return "\n".join(map(line, range(len(lines))))
