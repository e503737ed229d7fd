"""Reduces MDX, and the dialects of site generators, to Markdown with a few plain HTML tags."""

import re
from html import escape, unescape

from domain.wording import wording

_MARKUP = wording("retrieval", "markup")

# Every branch is bounded or runs to the end of the text, so a scan takes linear time.
_PIECE = re.compile(
    r"""
      (?P<code>
          ^[ \t>]*+(?:[-*+][ ]|\d{1,3}[.)][ ])?[ ]*+(?P<fence>`{3,}+(?![^\n`]*+`)|~{3,}+)
          .*?(?:^[ \t>]*+(?P=fence)[`~]*+[ \t]*+$|\Z)
        | (?<!`)(?P<ticks>`{1,3}+)(?!`)(?:(?!\n\n).){1,500}?(?<!`)(?P=ticks)(?!`)
        | \\[<{`]
        | \]\(<[^<>\n]{1,500}+>
      )
    | (?P<comment>
          <!--.*?(?:-->|\Z) | \{/\*.*?(?:\*/[ ]?\}|\Z) | \{%-?[ ]?comment\b.*?(?:endcomment[ ]?-?%\}|\Z)
      )
    | (?P<program>
          ^import[ ](?:[\w*, ]{0,80}+(?:\{[^{}]{0,500}+\}[ ]from[ ])?)["'][^\n]*+
        | ^export[ ](?:const|let|var|function|default|\{)(?:[^\n]|\n(?!\n(?![ \t})])))*+
      )
    | (?P<directive>
          [ ]?\{:?[ ]?[\#.][A-Za-z0-9][^{}\n]{0,200}+\} | \{%[^{}\n]{0,300}+\} | \{\{[<%][^{}\n]{0,300}+\}\}
        | \{["'][ ]["']\}
      )
    | ^(?P<indent>[ \t]*+):{3,}+[ ]?\{?(?P<kind>[\w-]*+)\}?(?P<title>[^\n]*+)
    | <(?P<end>/?)(?P<name>[A-Za-z][\w.-]{0,40}+)(?=[\s/>])
      (?P<attributes>(?:
          [^<>"'{}]{1,200}+ | "[^"]{0,2000}+" | '[^']{0,2000}+'
        | \{(?:[^{}]{1,2000}+|\{(?:[^{}]{1,2000}+|\{[^{}]{0,2000}+\}){0,20}+\}){0,40}+\}
      ){0,60}+)>
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_END_TAG = re.compile(r"</([\w.-]{1,41})\s{0,9}>")
_ATTRIBUTE = re.compile(r"""(?<![\w-])(\w{1,20})=\{?(?:"([^"]*+)"|'([^']*+)')""")


def simplify(source: str) -> tuple[str, bool]:
    """The Markdown, and whether it had a layout of tags, in which an indent does not mean code."""
    last_end = {tag[1].lower(): tag.start() for tag in _END_TAG.finditer(source)}
    output: list[str] = []
    position, laid_out = 0, False
    while piece := _PIECE.search(source, position):
        output.append(source[position : piece.start()])
        position = piece.end()
        if piece["code"]:
            output.append(piece[0])
        elif piece["indent"] is not None:
            output.append(_admonition(piece))
        elif piece["name"]:
            name = piece["name"].lower()
            opens = not piece["end"] and not piece["attributes"].endswith("/")
            closed = last_end.get(name, -1) >= position
            if opens and closed and name in _MARKUP["unread"]:
                position = next(tag.end() for tag in _END_TAG.finditer(source, position) if tag[1].lower() == name)
                output.append("<img>" if name in ("video", "iframe", "svg") else "")
            elif opens and not closed and name not in _MARKUP["void"] and "=" not in piece["attributes"]:
                output.append(escape(piece[0]))
            else:
                output.append(_tag(piece))
                laid_out |= opens and source[position : position + 1] == "\n" and name not in _MARKUP["void"]
    return "".join([*output, source[position:]]), laid_out


def _admonition(line: re.Match[str]) -> str:
    if not line["kind"]:
        return f"\n{line['indent']}</blockquote>\n"
    title = line["title"].strip().removeprefix("[").removesuffix("]")
    return f"\n{line['indent']}{_note(line['kind'], title)}\n"


def _note(kind: str, title: str) -> str:
    label = _MARKUP["labels"].get(kind.lower(), _MARKUP["labels"]["note"])
    if title.lower().rstrip(":!") in (kind.lower(), label.lower()):
        title = ""
    return f'<blockquote title="{label}">{title}{"." if title[-1:].isalnum() else ""}<hr>'


def _tag(tag: re.Match[str]) -> str:
    name, end = tag["name"].lower(), tag["end"]
    attributes = {key: double or single for key, double, single in _ATTRIBUTE.findall(tag["attributes"])}
    if tag["attributes"].endswith("/") and name not in _MARKUP["void"]:
        return ""
    if name in _MARKUP["labels"]:
        return "</blockquote>" if end else _note(attributes.get("type", name), attributes.get("title", ""))
    if name == "link" or name in _MARKUP["kept"]:
        href = escape(unescape(attributes.get("href") or attributes.get("to", "")))
        shown = (
            f' href="{href}"' if href else f' start="{escape(attributes["start"])}"' if "start" in attributes else ""
        )
        return f"<{end}{'a' if name == 'link' else name}{shown}>"
    if name in _MARKUP["breaks"]:
        return "<hr>"
    # A tab, step or accordion says in its label what its content is about.
    label = attributes.get("label") or attributes.get("title")
    return f"<hr>{label}{':' if label[-1].isalnum() else ''}<hr>" if label and tag["name"][0].isupper() else ""
