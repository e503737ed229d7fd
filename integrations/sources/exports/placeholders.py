"""A macro's text without the placeholders that its help desk would have filled in."""

import re
from collections.abc import Mapping
from html import escape

from domain.errors import BadInput
from domain.redaction.letters import opened, unsigned
from domain.wording import wording
from integrations.formats.html import to_markdown
from integrations.sources.exports.bodies import is_html
from integrations.sources.typed_text import typed

_PATTERNS = wording("integrations.sources", "exports")["placeholders"]
_PLACEHOLDER: re.Pattern[str] = re.compile(_PATTERNS["pattern"], re.VERBOSE)
# Stand-ins are capitalised words, so that they pass through HTML and links, and read as a name in a greeting.
_PERSON, _VALUE = "Qzperson", "Qzvalue"
_MARK = re.compile(f"{_PERSON}|{_VALUE}", re.IGNORECASE)
_ADDRESSED = re.compile(rf"(?:, ?|(?<=[Tt]hanks) |(?<=[Tt]hank you) ){_PERSON}(?: {_PERSON})?(?=[,.!?])")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.) +(?![a-z])")
_CODE = re.compile(r"(?ms)(^```.*?(?:^```++$|\Z))")
# A sentence can run over a line's end, and on to a placeholder that stands alone below it.
_WRAPPED = re.compile(rf"(?<=[\w,])\n(?=[a-z]|{_VALUE})")
_INTRODUCED = re.compile(rf":\n{{1,2}}(?=\S{{0,500}}?{_VALUE}\S{{0,500}}+$)", re.MULTILINE)
_MEND = "Give its text in `placeholders`, or reword the macro."
_ITEM = re.compile(r"[ >]*+(?:(?P<step>\d{1,9}[.)] )|[-*+] |#{1,6} )?")


def macro_markdown(body: str, values: Mapping[str, str]) -> str:
    """A sentence goes with its placeholder. A step cannot, since the rest would be a wrong procedure."""
    html = is_html(body)
    marked = _marked(body, {name: escape(value) for name, value in values.items()} if html else values)
    # Entities are decoded only now, and may spell more placeholders.
    markdown = to_markdown(marked) if html else typed(marked.replace("\r\n", "\n").strip())
    markdown = re.sub(r"\\?\{\\?[{%][^{}\n]{0,500}+(?:\\?\}){0,3}", _VALUE, markdown)
    markdown = _ADDRESSED.sub("", opened(unsigned("\n".join(line.rstrip() for line in markdown.split("\n")))))
    blocks: list[str] = []
    for at, part in enumerate(_CODE.split(markdown)):
        if at % 2 and _MARK.search(part):
            raise BadInput(f"A block of code has a placeholder. {_MEND}")
        blocks += [part] if at % 2 else map(_paragraph, _INTRODUCED.sub(": ", part).split("\n\n"))
    return "\n\n".join(filter(None, blocks))


def macro_title(title: str, values: Mapping[str, str]) -> str:
    return " ".join(_MARK.sub("", _marked(title, values)).split()).strip(" ,:-")


def _paragraph(text: str) -> str:
    lines = (_WRAPPED.sub(" ", text) if _MARK.search(text) else text).split("\n")
    return "  \n".join(filter(None, map(_line, lines)))


def _line(line: str) -> str:
    if not _MARK.search(line):
        return line
    item = _ITEM.match(line)
    if item and item["step"]:
        raise BadInput(f"A numbered step has a placeholder. {_MEND}")
    start = item[0] if item else ""
    sentences = [line] if line.startswith("|") else _SENTENCE_END.split(line.removeprefix(start))
    kept = " ".join(sentence for sentence in map(_unaddressed, sentences) if not _MARK.search(sentence))
    return f"{start}{kept}" if kept else ""


def _unaddressed(sentence: str) -> str:
    rest = sentence.removeprefix(f"{_PERSON}, ")
    return sentence if rest == sentence else rest[:1].upper() + rest[1:]


def _marked(text: str, values: Mapping[str, str]) -> str:
    given = {_name(name): value for name, value in values.items()}

    def mark(found: re.Match[str]) -> str:
        name = _name(found[0])
        return given.get(name, _PERSON if re.search(_PATTERNS["person"], name) else _VALUE)

    return _PLACEHOLDER.sub(mark, _without_logic(text))


def _name(placeholder: str) -> str:
    """Without its brackets, and without filters such as `| default: "there"`."""
    return placeholder.strip("{}[]<>%$#!*| ").partition("|")[0].strip().casefold()


def _without_logic(text: str) -> str:
    kept, start, depth = [], 0, 0
    for tag in re.finditer(_PATTERNS["logic"], text):
        if not depth:
            before = text[start : tag.start()]
            # One that starts a sentence holds whole sentences, so the next need not go with it.
            kept += [before, _VALUE if re.search(r"[\w,] ?\Z", before[-2:]) else f"{_VALUE}. "]
        depth, start = max(0, depth + (-1 if tag["end"] else 1)), tag.end()
    return "".join(kept) + ("" if depth else text[start:])
