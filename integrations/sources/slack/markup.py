"""Slack's own markup, `mrkdwn`, as Markdown."""

import re

from domain.redaction import NAME
from integrations.formats.markup import fenced, target
from integrations.sources.typed_text import headline, typed

_CONTROL = re.compile(r"<([@#!])([^<>|]*+)(?:\|([^<>]*+))?>")
_EMOJI = re.compile(r"(?<![\w`])(?::(?:[a-z][a-z0-9_+-]{0,60}+|[+-]1|100):)++(?![\w`])")
_SPAN = re.compile(
    r"""`(?P<code>[^`\n]++)`
    |<(?P<url>[^<>|\s]++)(?:\|(?P<label>[^<>]*+))?>
    |(?<![\w*~])(?P<mark>[*_~])(?P<marked>[^\s*_~](?:(?!(?P=mark)).){0,500}+)(?<!\s)(?P=mark)(?!\w)
    |^(?P<start>&gt;[ ]?|[ ]{0,40}+[•◦▪][ ])""",
    re.VERBOSE | re.MULTILINE,
)
_LINK = re.compile(r"<([^<>|\s]++)(?:\|([^<>]*+))?>")
_CONTACT = re.compile(r"<(?:mailto|tel):([^<>|]*+)(?:\|[^<>]*+)?>")
_MARKS = {"*": "**", "_": "*", "~": "~~"}
_ESCAPES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_MAX_TITLE_SOURCE = 2_000


def resolved(text: str, *, names: bool) -> str:
    """Still `mrkdwn`, without its mentions and emoji, so that it can be redacted as one text."""

    def spoken(control: re.Match[str]) -> str:
        sign, _, label = control.groups()
        if sign == "@":
            return f"@{label}" if label and names else NAME
        return f"#{label or 'channel'}" if sign == "#" else label or ""

    parts = _CONTACT.sub(r"\1", _CONTROL.sub(spoken, text)).split("```")
    return "```".join(part if at % 2 else _EMOJI.sub("", part) for at, part in enumerate(parts)).strip()


def as_markdown(text: str) -> str:
    parts = text.split("```")
    if not len(parts) % 2:  # The last fence was never closed, so Slack shows it as it is.
        parts[-2:] = ["```".join(parts[-2:])]
    blocks = (fenced(_plain(part).strip("\n")) if at % 2 else _prose(part.strip()) for at, part in enumerate(parts))
    return "\n\n".join(filter(None, blocks))


def as_title(text: str) -> str:
    bare = _SPAN.sub(
        lambda span: span["code"] or span["marked"] or (span["url"] and span[0]) or "", text[:_MAX_TITLE_SOURCE]
    )
    return headline(_plain(bare).replace("```", " "))


def _prose(text: str) -> str:
    # In Slack a quotation ends with its line. In Markdown it takes in the next.
    text = re.sub(r"(?m)^(&gt;.*+\n)(?!&gt;|\n)", r"\1\n", text)
    pieces, position = [], 0
    for span in _SPAN.finditer(text):
        pieces += [typed(_decoded(text[position : span.start()])), _span(span)]
        position = span.end()
    return "".join([*pieces, typed(_decoded(text[position:]))])


def _span(span: re.Match[str]) -> str:
    if span["code"]:
        return f"`{_plain(span['code'])}`"
    if span["mark"]:
        return f"{_MARKS[span['mark']]}{_prose(span['marked'])}{_MARKS[span['mark']]}"
    if span["start"]:
        return "> " if span["start"].startswith("&") else f"{span['start'][:-2]}- "
    url, label = _decoded(span["url"]), _decoded(span["label"] or "")
    if label and label != url and url.startswith(("https://", "http://")) and "[" not in url:
        return f"[{typed(label)}]({target(url)})"
    return typed(label or url)


def _plain(text: str) -> str:
    return _decoded(_LINK.sub(lambda link: link[2] or link[1], text))


def _decoded(text: str) -> str:
    """Slack escapes three characters and no others."""
    return re.sub("|".join(_ESCAPES), lambda entity: _ESCAPES[entity[0]], text)
