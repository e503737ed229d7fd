"""The shape of a section's text: blocks between blank lines, and their items and sentences."""

import re
from enum import Enum, auto

from domain.wording import wording

_LABELS = "|".join(sorted(set(wording("retrieval", "markup")["labels"].values())))
_NOTE = re.compile(rf"(?:{_LABELS}):")
_STEP = re.compile(wording("retrieval", "markup")["step_heading"])
_ITEM = re.compile(r"(?:-|\d{1,9}\.) ")
_FENCE = re.compile(r" *+(`{3,}+)[^`]*+$")
_CODE_OR_END = re.compile(r"`[^`\n]*+`|(?P<end>[.!?][\"”’)]?\s++(?=[\"“(`]?[A-Z0-9À-Þ])|[。！？]|\n)")
_ABBREVIATION = re.compile(r"(?:\b(?:e\.g|i\.e|vs|Mr|Mrs|Ms|Dr|approx|U\.S)|(?:^|\n|Step ) *\d{1,2})$")
_ADDRESS = re.compile(r" \(https?://[^\s()]*+\)")


class Kind(Enum):
    PARAGRAPH = auto()
    NOTE = auto()
    STEPS = auto()
    BULLETS = auto()
    TABLE = auto()
    CODE = auto()


def kind(block: str) -> Kind:
    if _ITEM.match(block):
        return Kind.BULLETS if block.startswith("-") else Kind.STEPS
    if block.startswith("```"):
        return Kind.CODE
    if block.startswith("|"):
        return Kind.TABLE
    return Kind.NOTE if _NOTE.match(block) else Kind.PARAGRAPH


def is_step(heading: str) -> bool:
    """A numbered question is an entry in a list of questions, not a step."""
    return bool(_STEP.match(heading)) and (heading[0].isalpha() or not heading.endswith("?"))


def lines(text: str) -> list[str]:
    """The lines, with a fenced block of code counted as one."""
    found: list[list[str]] = []
    fence = ""
    for line in text.split("\n"):
        if fence:
            found[-1].append(line)
            fence = "" if line.strip() == fence else fence
        else:
            found.append([line])
            fence = opening[1] if (opening := _FENCE.match(line)) else ""
    return ["\n".join(group) for group in found]


def blocks(text: str) -> list[str]:
    found: list[list[str]] = [[]]
    for line in lines(text):
        if line.strip():
            found[-1].append(line)
        else:
            found.append([])
    return ["\n".join(group) for group in found if group]


def items(block: str) -> list[str]:
    """A list's items, each with what is indented below it, or the lines of any other block."""
    found: list[list[str]] = []
    for line in lines(block):
        if found and line.startswith(" "):
            found[-1].append(line)
        else:
            found.append([line])
    return ["\n".join(group) for group in found]


def sentences(text: str) -> list[str]:
    ends = [
        found.end()
        for found in _CODE_OR_END.finditer(text)
        if found["end"]
        and not (found[0][0] == "." and _ABBREVIATION.search(text, max(found.start() - 12, 0), found.start()))
    ]
    pieces = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece for piece in pieces if piece]


def without_addresses(text: str) -> str:
    """The words alone. The address behind a link costs a model many tokens and tells it little."""
    return _ADDRESS.sub("", text)
