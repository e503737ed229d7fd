"""Rewrites what sites build from classes and scripts (callouts, tabs, hidden parts) as plain elements."""

import re
from collections.abc import Iterator

from bs4 import Tag

from domain.wording import wording
from integrations.formats.html_markdown import classes, words

_RULES = wording("integrations.formats", "html")
_MAX_TAB_STRIPS = 50
_LONGEST_CALLOUT = 3_000
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def elements(root: Tag, *names: str) -> Iterator[Tag]:
    """In document order, passing over those that are removed on the way."""
    found = [tag for tag in root.descendants if isinstance(tag, Tag) and (not names or tag.name in names)]
    # `decomposed` would search the whole subtree for a child of that name.
    return (tag for tag in found if tag.name)


def drop(tag: Tag) -> None:
    """Leaves an empty element, since taking one out searches all its siblings."""
    tag.clear(decompose=True)
    tag.name, tag.attrs = "span", {}


def drop_unseen(root: Tag) -> None:
    for tag in elements(root):
        if tag.name in _RULES["unread"] or _is_ornament(tag) or (_is_hidden(tag) and not _is_folded(tag)):
            drop(tag)


def _is_ornament(tag: Tag) -> bool:
    permalink = tag.name == "a" and str(tag.get("href", "")).startswith("#") and words(tag) in ("#", "¶", "§", "🔗")
    return (
        permalink
        or (any(name in _RULES["ornaments"] for name in classes(tag)) and len(words(tag).split()) < 2)
        or "linenos" in classes(tag)
    )


def _is_hidden(tag: Tag) -> bool:
    if tag.name in ("html", "body"):  # Some sites hide the page until its scripts have run.
        return False
    names = classes(tag)
    by_class = any(name in _RULES["hidden_classes"] for name in names)
    return (
        tag.get("hidden") not in (None, "until-found")
        # While a dialog is open, the whole page is hidden from screen readers.
        or (tag.get("aria-hidden") == "true" and not tag.h1)
        or bool(re.search(_RULES["hidden_style"], str(tag.get("style", ""))))
        or (by_class and not any(re.search(_RULES["shown_when_wide"], name) for name in names))
    )


def _is_folded(tag: Tag) -> bool:
    if tag.name not in ("div", "section", "dd"):
        return False
    return tag.get("role") in ("tabpanel", "region") or bool(re.search(_RULES["folded"], " ".join(classes(tag))))


def reshape(root: Tag) -> None:
    _label_tabs(root)
    for tag in elements(root, "div", "aside", "p", "section", "details", "blockquote"):
        if any(re.search(_RULES["callout"], name) for name in classes(tag)) or tag.get("role") == "note":
            _make_callout(tag)
    for tag in elements(root, "table"):
        if _is_layout(tag):
            _flatten(tag)
    for tag in elements(root, "ol", "ul"):
        _number_items(tag)


def _label_tabs(root: Tag) -> None:
    """Moves each tab's name from the strip to the top of its panel."""
    for strip in root.select("[role=tablist], .tabbed-labels", limit=_MAX_TAB_STRIPS):
        if not strip.name or not strip.parent:
            continue
        tabs = strip.select("[role=tab], label")
        panels = strip.parent.select("[role=tabpanel], .tabbed-block", limit=len(tabs) + 1)
        if len(panels) >= len(tabs) > 0 and not strip.select_one("[role=tabpanel]"):
            for tab, panel in zip(tabs, panels, strict=False):
                label = Tag(name="p")
                label.string = f"{words(tab).rstrip(':')}:"
                panel.insert(0, label)
            drop(strip)


def _make_callout(tag: Tag) -> None:
    if tag.find_parent(attrs={"data-callout": True}) or tag.find(("h1", "h2")) or len(words(tag)) > _LONGEST_CALLOUT:
        return
    named = re.findall("[a-z]+", " ".join(classes(tag)).lower())
    label = next((label for label, names in _RULES["labels"].items() if set(names) & set(named)), "NOTE")
    title = tag.find(class_=re.compile(_RULES["callout_title"])) or tag.summary
    if title and words(title).lower().rstrip(":") in named:
        drop(title)
    for heading in elements(tag, *HEADINGS):
        heading.name = "p"
    tag.name, tag["data-callout"] = "blockquote", label


def _is_layout(table: Tag) -> bool:
    """Whether it only places things on the page."""
    if table.get("role") == "presentation" or table.table:
        return True
    rows = table.find_all("tr")
    narrow = all(len(row.find_all(("td", "th"))) < 2 for row in rows)
    return narrow or len(rows) < 2 or any(cell.find(("h1", "h2")) for row in rows[1:] for cell in row.find_all("td"))


def _flatten(table: Tag) -> None:
    waiting = [table]
    while waiting:
        tag = waiting.pop()
        waiting += tag.find_all(("thead", "tbody", "tfoot", "tr", "td", "th", "form"), recursive=False)
        tag.name = "div"


def _number_items(listing: Tag) -> None:
    start = str(listing.get("start", "")).strip()[:8]
    number, last = int(start) if start.isdecimal() else 1, None
    children = list(listing.children)
    listing.clear()
    for child in children:
        name = child.name if isinstance(child, Tag) else ""
        # Editors put a sublist beside its item.
        (last if last and name in ("ol", "ul") else listing).append(child)
        if isinstance(child, Tag) and name == "li":
            last = child
            if listing.name == "ol":
                child["data-number"], number = str(number), number + 1
