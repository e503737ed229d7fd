"""A folder of Markdown files as a source of documents."""

import os
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NoReturn
from urllib.parse import quote

from markdown_it import MarkdownIt

from domain.access import Access
from domain.errors import BadInput, TooLarge
from domain.knowledge import Document
from domain.listings import Skipped
from domain.sources.folder import FolderSource
from domain.text import storable
from integrations.sources import front_matter

EXTENSIONS = (".md", ".markdown", ".mdx")
MAX_BYTES = 1_000_000
# Parsing takes time by the line, link, tag and cell, far more than by the byte.
MAX_MARKS = 50_000
_MARKS = "\n[<|"
_MAX_TITLE = 200
_TITLE_WITHIN = 5_000
_HEADING_ID = re.compile(r"\{[#.][^{}]*\}$")
_BLOCKS = MarkdownIt().disable("inline")
_INLINE = MarkdownIt()


def read_folder(source: FolderSource, base: Path) -> Iterator[Document | Skipped]:
    """Every Markdown file under the source's folder, in the order of their ids."""
    root = (base / source.path).resolve()
    if not root.is_dir():
        raise BadInput(f"The source `{source.name}` reads {root}, which is not a folder. Correct its `path`.")
    return (_read(source, root, name) for name in sorted(_names(root)))


def _names(root: Path) -> Iterator[str]:
    for folder, subfolders, files in os.walk(root, onerror=_refuse_partial_listing):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        for name in files:
            if not name.startswith(".") and name.lower().endswith(EXTENSIONS):
                yield Path(folder, name).relative_to(root).as_posix()


def _refuse_partial_listing(error: OSError) -> NoReturn:
    """To the index, a subfolder that is left out looks like one that was deleted."""
    raise BadInput(f"Could not list {error.filename}: {error.strerror}. Check its permissions.")


def _read(source: FolderSource, root: Path, name: str) -> Document | Skipped:
    try:
        return _document(source, name, _text(root, name))
    except BadInput as error:
        return Skipped(storable(name), storable(str(error)))
    except UnicodeDecodeError as error:
        return Skipped(name, f"Byte {error.start} is not UTF-8. Save the file as UTF-8.")
    except OSError as error:
        return Skipped(name, f"It could not be read: {error.strerror}.")


def _text(root: Path, name: str) -> str:
    if storable(name) != name:
        raise BadInput("Its name is not UTF-8. Rename it.")
    path = Path(os.path.realpath(root / name, strict=True))
    if not path.is_relative_to(root) or not path.is_file():
        raise BadInput("It leads to something other than a file in the folder. Copy the file in.")
    if path.stat().st_size > MAX_BYTES:
        raise TooLarge(f"It is larger than {MAX_BYTES:,} bytes. Split it into several files.")
    text = path.read_text(encoding="utf-8-sig")
    if "\0" in text:  # UTF-16 can pass for UTF-8, and its front matter would go unseen.
        raise BadInput("It holds NUL bytes. Save the file as UTF-8 text.")
    if sum(map(text.count, _MARKS)) > MAX_MARKS:
        raise TooLarge(f"It has more than {MAX_MARKS:,} lines, links, tags and cells. Split it into several files.")
    # A no-break space looks like a space in an editor, and after `#` or `visibility:` is not read as one.
    return text.replace("\N{NO-BREAK SPACE}", " ")


def _document(source: FolderSource, name: str, text: str) -> Document:
    settings, body = front_matter.separate(text)
    default = Access(visibility=source.visibility, plans=source.plans, roles=source.roles)
    access = front_matter.access(settings, default)
    title = front_matter.scalar(settings, "title") or _first_heading(body) or Path(name).stem
    return Document(
        source=source.name,
        id=name,
        title=storable(title[:_MAX_TITLE]),
        url=source.url.replace("{path}", quote(name.rpartition(".")[0])) if source.url else None,
        access=access,
        locale=storable(front_matter.scalar(settings, "locale")) or source.locale,
        version=storable(front_matter.scalar(settings, "version")) or source.version,
        text=body,
    )


def _first_heading(body: str) -> str:
    """A subheading counts only if it opens the file. Further down it names a part, not the whole."""
    tokens = _BLOCKS.parse(body[:_TITLE_WITHIN])
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open" and opening.level == 0 and (opening.tag == "h1" or opening is tokens[0]):
            parts = _INLINE.parseInline(_HEADING_ID.sub("", inline.content))[0].children or []
            words = (
                part.content or " " * (part.type == "softbreak")
                for part in parts
                if part.type not in ("image", "html_inline")
            )
            return " ".join("".join(words).split())
    return ""
