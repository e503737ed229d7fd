"""The settings at the top of a Markdown file. Whatever could hide an access rule is an error."""

import re
import tomllib
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

import yaml
from markdown_it import MarkdownIt

from domain.access import Access, Visibility
from domain.errors import BadInput
from domain.wording import wording

MAX_CHARACTERS = 20_000
_ACCESS_KEYS = ("visibility", "plans", "roles")
_OPENING = re.compile(r"\s*+(-{3,}+|\+{3})[ \t]*+(?:yaml|toml)?\n")
_RULES = wording("integrations.sources", "front_matter")
_BLOCKS = MarkdownIt().disable("inline")


class _Loader(yaml.BaseLoader):
    """Reads every value as text, so that version 1.10 is not 1.1 and the locale `no` is not false."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        keys = [key.value for key, _ in node.value]
        for key in _ACCESS_KEYS:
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
    _refuse_stray_settings(text)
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
        key = _key(written)
        if key in _ACCESS_KEYS and key in settings:
            raise BadInput(f"Its front matter sets `{key}` twice. Keep one.")
        settings[key] = value
    return settings


def _key(written: str) -> str:
    """`staffOnly`, `staff-only` and `Staff Only` are all `staff_only`."""
    return re.sub("(?<=[a-z])(?=[A-Z])|[- ]", "_", written.strip()).lower()


def _refuse_stray_settings(body: str) -> None:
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


def access(settings: dict[str, Any], default: Access) -> Access:
    seen: set[int] = set()
    for key, value in settings.items():
        if key not in _ACCESS_KEYS and (meant := _resembles(key)):
            raise BadInput(f"Its front matter has the key `{key}`. Did you mean `{meant}`?")
        if key not in _ACCESS_KEYS and (buried := next(_buried(value, seen), None)):
            raise BadInput(f"Its front matter has `{buried}` inside `{key}`. Give the setting a line of its own.")
        undecided = "visibility" not in settings and default.visibility is not Visibility.AGENT_INTERNAL
        if undecided and _unpublished(key, mark := scalar(settings, key).lower()):
            raise BadInput(f"It is marked `{key}: {mark}`. Remove that, or give it a `visibility`.")
    return Access(
        visibility=_visibility(settings["visibility"]) if "visibility" in settings else default.visibility,
        plans=_grants("plans", settings["plans"]) if "plans" in settings else default.plans,
        roles=_grants("roles", settings["roles"]) if "roles" in settings else default.roles,
    )


def scalar(settings: dict[str, Any], key: str) -> str:
    value = settings.get(key, "")
    return "" if isinstance(value, list | dict) else " ".join(str(value).split())


def _unpublished(key: str, value: str) -> bool:
    return any(key in marks["keys"] and value in marks["values"] for marks in _RULES["unpublished"])


def _resembles(key: str) -> str | None:
    """The access key that this one misspells or contains, as `visiblity` and `allowed_roles` do."""
    near = get_close_matches(key, _ACCESS_KEYS, n=1, cutoff=0.8)
    words = re.findall("[a-z]+", key)
    return next(iter(near or [name for name in _ACCESS_KEYS if name in words or name.rstrip("s") in words]), None)


def _buried(value: Any, seen: set[int]) -> Iterator[str]:
    """Access settings anywhere within a value."""
    waiting = [value]
    while waiting:
        # YAML aliases can name one list a billion times.
        if id(inner := waiting.pop()) in seen:
            continue
        seen.add(id(inner))
        if isinstance(inner, dict):
            yield from (key for key in map(_key, inner) if key in _ACCESS_KEYS)
            waiting += inner.values()
        elif isinstance(inner, list):
            waiting += inner
        elif isinstance(inner, str) and (stray := re.search(_RULES["stray_value"], inner)):
            yield stray[0].strip()


def _visibility(value: Any) -> Visibility:
    written = value if isinstance(value, str) else "…"
    try:
        return Visibility(re.sub("[- ]", "_", written.strip().lower()))
    except ValueError:
        raise BadInput(f"`visibility: {written}` is not known. Use one of {', '.join(Visibility)}.") from None


def _grants(key: str, value: Any) -> tuple[str, ...]:
    names = value.split(",") if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) and name.strip() for name in names):
        raise BadInput(f"Its `{key}` is not a list of names. Write it as `{key}: [first, second]`.")
    return tuple(names)
