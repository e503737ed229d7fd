"""What a file or a row says about itself. Whatever could hide an access rule or a hold is an error."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from domain.access import Access, Visibility
from domain.errors import BadInput
from domain.knowledge import Document, SourceType
from domain.sources.folder import FolderSource
from domain.wording import wording
from integrations.files.dates import DateColumn, looks_like_date
from integrations.formats.page import Page

_ACCESS_KEYS = ("visibility", "plans", "roles")
GUARDED = (*_ACCESS_KEYS, "publish_at")
_RULES = wording("integrations.sources", "front_matter")
UPDATED_KEYS: list[str] = _RULES["updated_keys"]


def document(source: FolderSource, name: str, page: Page, url: str | None, stamp: str, kind: SourceType) -> Document:
    settings = page.settings
    _refuse_doubtful_keys(settings, source)
    access = Access(
        visibility=_visibility(settings["visibility"]) if "visibility" in settings else source.visibility,
        plans=_grants("plans", settings["plans"]) if "plans" in settings else source.plans,
        roles=_grants("roles", settings["roles"]) if "roles" in settings else source.roles,
    )
    return source.document(
        name,
        scalar(settings, "title") or page.title,
        page.text,
        url=url,
        type=kind,
        stamp=stamp,
        flaws=page.flaws,
        description=scalar(settings, "description") or page.description,
        locale=scalar(settings, "locale") or page.locale,
        version=scalar(settings, "version"),
        updated_at=_updated_at(settings) or page.updated_at,
        publish_at=_publish_at(settings),
    ).model_copy(update={"access": access})


def snake_case(written: str) -> str:
    """`staffOnly`, `staff-only` and `Staff Only` are all `staff_only`."""
    return re.sub("(?<=[a-z])(?=[A-Z])|[- ]", "_", written.strip()).lower()


def _refuse_doubtful_keys(settings: dict[str, Any], source: FolderSource) -> None:
    seen: set[int] = set()
    undecided = "visibility" not in settings and source.visibility is not Visibility.AGENT_INTERNAL
    for key, value in settings.items():
        if key in GUARDED:
            continue
        if meant := resembles(key) or ("publish_at" if _may_be_hold(key, value) else None):
            raise BadInput(f"It sets `{key}`. Did you mean `{meant}`?")
        if buried := next(_buried(value, seen), None):
            raise BadInput(f"It has `{buried}` inside `{key}`. Make that a setting of its own.")
        if undecided and _unpublished(key, mark := scalar(settings, key).lower()):
            raise BadInput(f"It is marked `{key}: {mark}`. Remove that, or give it a `visibility`.")


def _may_be_hold(key: str, value: Any) -> bool:
    """Exports often have a `published_at`. One that has passed holds nothing back, whatever was meant."""
    if not _resembles_hold(key) and not (key in _RULES["hold_keys_if_date"] and looks_like_date(value)):
        return False
    with suppress(BadInput):
        moment = DateColumn(()).read(value if isinstance(value, str) else scalar({key: value}, key))
        return moment.replace(tzinfo=moment.tzinfo or UTC) > datetime.now(UTC) - timedelta(days=1)
    return True


@lru_cache(1024)
def _resembles_hold(key: str) -> bool:
    return bool(re.search(_RULES["hold_key"], key) or get_close_matches(key, ["publish_at"], cutoff=0.8))


def _publish_at(settings: dict[str, Any]) -> datetime | None:
    try:
        return DateColumn(()).read(scalar(settings, "publish_at")) if "publish_at" in settings else None
    except BadInput as error:
        raise BadInput(f"Its `publish_at` cannot be read. {error}") from None


def _updated_at(settings: dict[str, Any]) -> datetime | None:
    for key in filter(settings.get, UPDATED_KEYS):
        # Docusaurus writes `last_update: {date: …, author: …}`.
        written = scalar(settings[key], "date") if isinstance(settings[key], dict) else scalar(settings, key)
        with suppress(BadInput):
            return DateColumn(()).read(written)
    return None


def scalar(settings: dict[str, Any], key: str) -> str:
    value = settings.get(key, "")
    return "" if isinstance(value, list | dict) else " ".join(str(value).split())


def _unpublished(key: str, value: str) -> bool:
    return any(key in marks["keys"] and value in marks["values"] for marks in _RULES["unpublished"])


@lru_cache(1024)
def resembles(key: str) -> str | None:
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
            yield from (key for key in map(snake_case, inner) if key in GUARDED)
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
    names = re.split("[,;|]", value) if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) and name.strip() for name in names):
        raise BadInput(f"Its `{key}` is not a list of names. Write it as `{key}: [first, second]`.")
    return tuple(names)
