"""Finds the article among a page's menus, banners and widgets."""

import re
from itertools import islice

from bs4 import Tag

from domain.wording import wording
from integrations.formats.html_markdown import classes, words
from integrations.formats.html_shapes import HEADINGS, drop, elements

_RULES = wording("integrations.formats", "html")
_FURNITURE = _RULES["furniture"]
_BOXES = ("aside", "div", "footer", "form", "header", "nav", "ol", "p", "section", "table", "td", "ul", "a")
_LONGEST_WIDGET = 400
_MAX_WIDGETS = 20


def top_heading(page: Tag, title: str) -> Tag | None:
    """The article's own heading. Many sites give their logo an `h1` too, or only their logo."""

    def is_logo(tag: Tag) -> bool:
        if tag.find_parent(("article", "main")):
            return False
        linked = tag.find_parent(("a", "nav")) or (tag.a and not str(tag.a.get("href")).startswith("#"))
        return not title.startswith(words(tag)) and bool(linked or (title.endswith(words(tag)) and _in_banner(tag)))

    def rank(tag: Tag) -> tuple[bool, ...]:
        return not tag.find_parent(("article", "main")), _in_banner(tag), not title.startswith(words(tag))

    headings = [tag for tag in page.find_all("h1", limit=20) if words(tag) and not is_logo(tag)]
    named = (tag for tag in page.find_all("h2", limit=20) if words(tag) in re.split(_RULES["title_parts"], title))
    return min(headings, key=rank, default=None) or next(filter(words, named), None)


def _in_banner(tag: Tag) -> bool:
    boxes = (box for box in tag.parents if not box.find_parent(("article", "main")))
    return any(box.name in ("header", "nav") or _is_named(box, "banner") for box in boxes)


def _is_named(tag: Tag, kind: str) -> bool:
    names = classes(tag)
    # A section's id is made from its heading, as in "Cookie banner".
    first = tag.find(True) if tag.get("id") else None
    if tag.get("id") and not (first and first.name in HEADINGS and _slug(words(first)) == _slug(str(tag["id"]))):
        names = [*names, str(tag["id"])]
    return any(re.search(_FURNITURE[kind], name) for name in names)


def article(page: Tag, heading: Tag | None) -> Tag:
    body = next(filter(None, (_only(page, selector) for selector in _RULES["bodies"])), None)
    anchor = body or (heading if heading and not _in_banner(heading) else _only(page, "main"))
    spared = {id(tag) for tag in (anchor, *anchor.parents)} if anchor else set()
    root = body or page
    for tag in elements(root, *_BOXES):
        if id(tag) not in spared and _is_furniture(tag, in_article=bool(body)):
            drop(tag)
    for text in root.find_all(string=lambda text: bool(text and _opens_widget(text)), limit=_MAX_WIDGETS):
        if not text.decomposed and text.parent:
            _drop_widget(text.parent, spared)
    for button in elements(root, "button"):
        if not _is_content(button):
            drop(button)
    return body or _container(page, heading)


def _only(page: Tag, selector: str) -> Tag | None:
    found = page.select(selector, limit=2)
    return found[0] if len(found) == 1 and words(found[0]) else None


def _container(page: Tag, heading: Tag | None) -> Tag:
    size = len(words(page))
    for tag in filter(None, (_only(page, selector) for selector in _RULES["containers"])):
        if tag.name == "main" or len(words(tag)) > size / 2:
            return tag
        if heading and heading.name and any(tag is parent for parent in heading.parents) and tag.p:
            return tag
    return page


def _is_furniture(tag: Tag, in_article: bool) -> bool:
    if tag.name in _FURNITURE["tags"] or tag.get("role") in _FURNITURE["roles"]:
        return not tag.find_parent("blockquote")
    if tag.get("role") == "tablist":  # It names the panels.
        return False
    if _is_named(tag, "menu"):
        return True
    if tag.name == "a" and len(labels := list(islice(tag.stripped_strings, 2))) > 1:
        return labels[0] in _FURNITURE["pager"]
    if tag.name not in ("table", "td"):  # A cell of the class "header" heads a column.
        if _is_named(tag, "always"):
            return True
        if tag.name == "header" or _is_named(tag, "banner"):
            return not in_article and not tag.find_parent(("article", "main", "section"))
    return tag.name != "a" and (tag.name == "aside" or _is_named(tag, "if_links")) and _is_mostly_links(tag)


def _slug(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _is_mostly_links(tag: Tag) -> bool:
    links = [link for link in tag.find_all("a") if not link.get("aria-controls") and not link.get("data-toggle")]
    return 2 * sum(len(words(link)) for link in links) > len(words(tag))


def _opens_widget(text: str) -> bool:
    start = " ".join(text[:_LONGEST_WIDGET].split())
    return bool(re.search(_FURNITURE["widget"], start) or re.search(_FURNITURE["cookies"], start))


def _drop_widget(tag: Tag, spared: set[int]) -> None:
    """Removes the largest box that opens with the widget's words and holds little else."""
    opening, box = words(tag), None
    for outer in (tag, *tag.parents):
        text = words(outer) if id(outer) not in spared and outer.name not in ("body", "pre", "code", "li") else ""
        if not text.startswith(opening) or (len(text) > _LONGEST_WIDGET and not _is_mostly_links(outer)):
            break
        box = outer
    if not box or (
        box.name not in (*_BOXES, *HEADINGS) and box.parent and box.parent.name in ("p", "li", "pre", "code")
    ):
        return
    if re.search(_FURNITURE["widget"], opening) or box.button:
        answers = box.find_next_sibling() if words(box) == opening else None
        if answers and id(answers) not in spared and (answers.name == "a" or _is_mostly_links(answers)):
            drop(answers)
        drop(box)


def _is_content(button: Tag) -> bool:
    """The question of an accordion, or a button that a sentence names."""
    parent = button.parent
    if not parent or parent.name in HEADINGS or (button.has_attr("aria-expanded") and len(words(button).split()) > 2):
        return True
    beside = (button.previous_sibling, button.next_sibling)
    return parent.name in ("p", "li", "td") and any(isinstance(text, str) and text.strip() for text in beside)
