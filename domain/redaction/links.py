"""A link without the parts that identify someone or sign them in."""

import re
from urllib.parse import unquote

from domain.redaction.names import Names
from domain.redaction.patterns import LABELS, WORDS, compiled


def without_tokens(link: str, names: Names) -> str:
    """A help article's link stays whole. One with a token in its path is cut there, and no longer works."""
    address, _, fragment = link.partition("#")
    address, _, query = address.partition("?")
    scheme, slashes, rest = address.rpartition("//") if "://" not in address else address.partition("://")
    host, *path = rest.split("/")
    host = host.rpartition("@")[2]
    if compiled("numeric_host").match(host):
        host = LABELS["ip"]
    kept = [f"{scheme}{slashes}{host}"]
    in_help = bool(compiled("help_host").match(host))
    for before, segment in zip(["", *path], path, strict=False):
        if _is_personal(before.lower(), unquote(segment), names, in_help):
            return "/".join([*kept, LABELS["secret"]])
        in_help |= segment.lower() in WORDS["help_paths"]
        kept.append(segment)
    harmless = [compiled("harmless_parameter"), *([compiled("help_parameter")] if in_help else [])]
    query = "&".join(part for part in re.split("&(?:amp;)?", query) if any(kind.fullmatch(part) for kind in harmless))
    anchor = compiled("anchor").fullmatch(fragment) and not _is_personal("", fragment, names, in_help)
    return "/".join(kept) + (f"?{query}" if query else "") + (f"#{fragment}" if anchor else "")


def _is_personal(before: str, segment: str, names: Names, in_help: bool) -> bool:
    if "@" in segment or (before in WORDS["people_paths"] and segment and segment.lower() not in WORDS["page_names"]):
        return True
    if in_help and compiled("slug").match(segment):
        return False
    if compiled("token_in_link").search(segment) or (
        before in WORDS["record_paths"] and re.search(r"[\dA-Z]", segment)
    ):
        return True
    named = any(names.found_in(segment.replace("-", " ").title()))
    return not in_help and (named or bool(compiled("id_in_link").search(segment)))
