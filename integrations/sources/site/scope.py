"""Which addresses of a site are visited, and which of those are indexed."""

import re
from collections import Counter
from dataclasses import dataclass
from fnmatch import fnmatchcase

from domain.sources.site import SiteSource
from integrations.sources.site.addresses import has_parameter, host, identity, path, words

# A relative link that is wrong on every page makes /a/b/a/b/a/b without end.
_MAX_REPEATS = 3


@dataclass(frozen=True)
class Scope:
    source: SiteSource
    host: str
    folder: str = ""

    def visits(self, url: str) -> bool:
        """The folder is visited even with `include`, since its category pages lead to what is included."""
        if host(url) != self.host or _matches(url, self.source.exclude):
            return False
        if _matches(url, self.source.include):
            return True
        return _under(path(url), self.folder) and not _is_noise(url)

    def indexes(self, url: str) -> bool:
        return self.visits(url) and (not self.source.include or _matches(url, self.source.include))


def start_folder(asked: str, reached: str) -> str:
    """The path to stay under. A redirect from / to /hc/en-us picks a language, and one to /intro only a first page."""
    folder, landed = _folder(asked), _folder(reached)
    segments = landed.split("/")
    editions = [at for at, segment in enumerate(segments) if re.fullmatch(words("edition"), segment.lower())]
    edition = "/".join(segments[: editions[-1] + 1]) if editions else ""
    if _under(landed, folder):
        return max(folder, edition, key=len)
    return edition or landed


def _folder(url: str) -> str:
    parent, _, name = path(url).rpartition("/")
    is_page = name.lower() in words("landings") or name.lower().endswith(tuple(words("page_extensions")))
    return parent if is_page else path(url)


def _under(inner: str, folder: str) -> bool:
    return f"{inner}/".startswith(f"{folder}/")


def _matches(url: str, patterns: tuple[str, ...]) -> bool:
    names = (identity(url), f"{path(url)}/", path(url))
    # Only * is special, since ? and [ are ordinary in an address.
    globs = [pattern.replace("[", "[[]").replace("?", "[?]") for pattern in patterns]
    return any(fnmatchcase(name, glob) for name in names for glob in globs)


def _is_noise(url: str) -> bool:
    return (
        path(url).lower().endswith(tuple(words("other_extensions")))
        or has_parameter(url, "views")
        or has_parameter(url, "returns")
        or max(Counter(path(url).split("/")).values()) > _MAX_REPEATS
    )
