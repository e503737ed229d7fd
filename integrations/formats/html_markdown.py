"""A tree of HTML elements as Markdown."""

from textwrap import indent
from urllib.parse import urljoin, urlsplit

from bs4 import Tag
from markdownify import MarkdownConverter

from domain.wording import wording
from integrations.formats import markup

_RULES = wording("integrations.formats", "html")
_SCHEMES = ("", "http", "https", "mailto", "tel")
# Spans multiply, so a few cells could ask for millions.
_MAX_SPAN = 20
_LONGEST_REPEATED = 200


def classes(tag: Tag) -> list[str]:
    return tag.get_attribute_list("class") if tag.get("class") else []


def words(tag: Tag) -> str:
    return " ".join(tag.get_text().replace("\N{ZERO WIDTH SPACE}", "").split())


def _number(tag: Tag, attribute: str, most: int) -> int:
    written = str(tag.get(attribute, "")).strip()[:9]
    return min(int(written), most) if written.isdecimal() else 1


def _block(text: str) -> str:
    return f"\n\n{text}\n\n" if text else ""


class Converter(MarkdownConverter):
    """Emphasis is left out: no reply shows it, and beside punctuation its stars would stay in the text."""

    def __init__(self, base_url: str | None) -> None:
        super().__init__(heading_style="atx", wrap=True, wrap_width=None, strip=["b", "strong", "i", "em", "hr"])
        self._base_url = base_url or ""

    def escape(self, text: str, parent_tags: set[str]) -> str:
        return markup.escape(text.replace("\N{NO-BREAK SPACE}", " ").replace("\N{ZERO WIDTH SPACE}", ""))

    def _address(self, written: object) -> str:
        try:
            address = urljoin(self._base_url, str(written).strip()) if written else ""
            return markup.target(address) if urlsplit(address).scheme in _SCHEMES else ""
        except ValueError:
            return ""

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        address, label = self._address(el.get("href")), text.strip()
        if "_noformat" in parent_tags or not address or not label or "\n\n" in label or label.startswith("#"):
            return text
        return text.replace(label, f"[{label}]({address})", 1)

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "_noformat" in parent_tags or "_inline" in parent_tags:
            # In a table, a tick or a cross is often a picture.
            return markup.escape(str(el.get("alt", ""))) if "td" in parent_tags else ""
        return f"![{markup.escape(' '.join(str(el.get('alt', '')).split()))}]({self._address(el.get('src'))})"

    def convert_iframe(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return self.convert_img(el, "", parent_tags)

    convert_video = convert_iframe

    def convert_svg(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return markup.escape(str(el.get("aria-label") or words(el))) if "td" in parent_tags else ""

    def convert_sup(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"<sup>{text}</sup>" if "_noformat" not in parent_tags and (el.a or text.isdigit()) else text

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return "\n" if "pre" in parent_tags else " " if parent_tags & {"_inline", "_noformat"} else "  \n"

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "_inline" in parent_tags:
            return f" {markup.escape(text)} "
        return _block(markup.fenced(text.strip("\n").rstrip())) if text.strip() else ""

    def convert_div(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "pre" in parent_tags:
            return text.removesuffix("\n") + "\n"
        if "_inline" in parent_tags:
            return f" {text.strip()} "
        return _block(text.strip())

    convert_address = convert_article = convert_aside = convert_center = convert_div
    convert_dd = convert_details = convert_dl = convert_dt = convert_fieldset = convert_figure = convert_div
    convert_footer = convert_form = convert_header = convert_main = convert_nav = convert_div
    convert_caption = convert_section = convert_summary = convert_div

    def convert_blockquote(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "_inline" in parent_tags or not text.strip():
            return f" {text.strip()} "
        label = f"[!{el['data-callout']}]\n" if el.get("data-callout") else ""
        return _block(indent(label + text.strip(), "> ", lambda _: True).replace("> \n", ">\n"))

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if not text.strip():
            return ""
        marker = f"{el['data-number']}. " if el.get("data-number") else "- "
        return f"\n{marker}{indent(text.strip(), ' ' * len(marker)).lstrip()}\n"

    def convert_ul(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        tight = "li" in parent_tags and text.lstrip().startswith(("- ", "1. "))
        return f"\n{text.strip()}\n\n" if tight else _block(text.strip())

    convert_ol = convert_ul

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        el["data-markdown"] = text
        return ""

    convert_th = convert_td

    def convert_tr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return text

    def convert_table(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """A merged cell is repeated in each row and column that it covers, so that a row can be read alone."""
        rows: list[list[str]] = []
        above: dict[int, tuple[str, int]] = {}
        for row in el.find_all("tr"):
            cells = {column: cell for column, (cell, _) in above.items()}
            above = {column: (cell, left - 1) for column, (cell, left) in above.items() if left > 1}
            column = 0
            for tag in row.find_all(("td", "th")):
                cell = str(tag.get("data-markdown", ""))
                copy = cell if len(cell) <= _LONGEST_REPEATED else ""
                most = _MAX_SPAN if len(cells) < _MAX_SPAN else 1
                for across in range(max(1, _number(tag, "colspan", most))):
                    while column in cells:
                        column += 1
                    cells[column] = copy if across else cell
                    if (height := _number(tag, "rowspan", most)) > 1:
                        above[column] = (copy, height - 1)
            rows.append([cells.get(column, "") for column in range(max(cells, default=-1) + 1)])
        return _block(text.strip()) + _block(markup.table(rows))
