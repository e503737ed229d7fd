"""The settings at the top of a text file. Whatever could hide an access rule is an error."""

import re
import tomllib
from typing import Any

import yaml
from markdown_it import MarkdownIt

from domain.errors import BadInput
from domain.wording import wording
from integrations.sources.file_settings import GUARDED, snake_case

MAX_CHARACTERS = 20_000
_OPENING = re.compile(r"\s*+(-{3,}+|\+{3})[ \t]*+(?:yaml|toml)?\n")
_RULES = wording("integrations.sources", "front_matter")
_BLOCKS = MarkdownIt().disable("inline")


class _Loader(yaml.BaseLoader):
    """Reads every value as text, so that version 1.10 is not 1.1 and the locale `no` is not false."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        keys = [key.value for key, _ in node.value]
        for key in GUARDED:
            if keys.count(key) > 1:
                raise BadInput(f"Its front matter sets `{key}` twice. Keep one.")
        return mapping


def separate(text: str) -> tuple[dict[str, Any], str]:
    """The front matter, with its keys in snake_case, and the body."""
    settings: dict[str, Any] = {}
    if opening := _OPENING.match(text):
        toml = opening[1] == "+++"
        fence = re.compile(r"^\+{3}[ \t]*$" if toml else r"^(?:-{3,}+|\.{3})[ \t]*$", re.MULTILINE)
        closing = fence.search(text, opening.end())
        if not closing or closing.start() > MAX_CHARACTERS:
            raise BadInput(
                f"Its front matter is not closed within {MAX_CHARACTERS:,} characters. "
                f"End it with a line of `{opening[1][:3]}`."
            )
        settings = _parse(text[opening.end() : closing.start()], toml, opening[0].count("\n") + 1)
        text = text[closing.end() :].lstrip("\n")
    return settings, text


def _parse(text: str, toml: bool, first_line: int) -> dict[str, Any]:
    try:
        table = tomllib.loads(text) if toml else yaml.load(text, _Loader) or {}
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise BadInput(
            f"Its front matter is not valid {'TOML' if toml else 'YAML'}"
            f"{f' at line {first_line + mark.line}' if mark else ''}. "
            "Check its brackets, and put quotes around any value with punctuation."
        ) from None
    if not isinstance(table, dict):
        raise BadInput("Its front matter is not a list of settings. Write each as `key: value`.")
    settings: dict[str, Any] = {}
    for written, value in table.items():
        key = snake_case(written)
        if key in GUARDED and key in settings:
            raise BadInput(f"Its front matter sets `{key}` twice. Keep one.")
        settings[key] = value
    return settings


def refuse_stray_settings(body: str) -> None:
    pattern = re.compile(_RULES["stray_setting"])
    if not pattern.search(body):
        return
    lines = body.split("\n")
    for token in _BLOCKS.parse(body):
        if token.type == "fence" and token.map:
            lines[slice(*token.map)] = [""] * (token.map[1] - token.map[0])
    if stray := pattern.search("\n".join(lines)):
        raise BadInput(
            f"`{stray[0].strip()}` stands outside the front matter. Move it between two lines of `---` "
            "at the very top, or into a code block if it is an example."
        )


def refuse_written_audience(text: str) -> None:
    """For a text that cannot have front matter, whose author may have believed that it can."""
    if stray := re.search(_RULES["written_audience"], text.replace("\\", "")):
        raise BadInput(
            f"Its text has `{stray[0].strip()}`, which is no setting there. "
            "Remove that, and put it in a source that has the right audience."
        )
