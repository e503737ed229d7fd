import pytest

from domain.sources.folder import FolderSource
from integrations.sources.notion.markdown import standard, without_foreign
from tests.rig.knowledge_service import as_read

SOURCE = FolderSource(name="wiki", kind="folder", path=".", visibility="public")


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ('## Refunds {color="blue"}\nOne.\n<empty-block/>\nTwo.\n---', "# Refunds\n\nOne.\n\nTwo."),
        ("1. Open it.\n\tWait.\n\t- Slowly\n2. Close it.", "1. Open it.\n   Wait.\n   - Slowly\n2. Close it."),
        ('<callout icon="⚠️" color="gray_bg">\n\tNo undo.\n</callout>\nAfter.', "Warning: No undo.\n\nAfter."),
        ('<callout icon="📌">Keep it.</callout>\nAfter.', "Note: Keep it.\n\nAfter."),
        ("1. Go.\n\t<callout>\n\t\tMind.\n\t</callout>\n2. Stop.", "1. Go.\n   Note: Mind.\n2. Stop."),
        ("<details>\n<summary>Why?</summary>\n\tBecause.\n\t\tTruly.\n</details>", "Why?\n\nBecause.\n\nTruly."),
        ('# Top {toggle="true"}\n\tInside.', "# Top\n\nInside."),
        (
            "<columns>\n\t<column>\n\t\tLeft.\n\t</column>\n\t<column>\n\t\tRight.\n\t</column>\n</columns>",
            "Left.\n\nRight.",
        ),
        (
            '<table header-row="true">\n<colgroup>\n<col>\n</colgroup>\n<tr>\n<td>Plan</td>\n<td>Price</td>\n'
            '</tr>\n<tr color="red">\n\t<td>**Team**</td>\n\t<td>\\$9 \\| month</td>\n</tr>\n</table>',
            "| Plan | Price |\n| --- | --- |\n| Team | $9 \\| month |",
        ),
        ("| A | B |\n|---|---|\n| 1 | 2 |", "| A | B |\n| --- | --- |\n| 1 | 2 |"),
        (
            '- Run:\n\t```xml\n\t<page url="x">\n\t\t<span/>\n\t```\nDone.',
            '- Run:\n  ```\n  <page url="x">\n  \t<span/>\n  ```\n\nDone.',
        ),
        ("Type \\<page\\> or `<span>` and \\{\\{name\\}\\}.", "Type <page> or `<span>` and {{name}}."),
        (
            'See <mention-page url="x">Fees</mention-page> by <mention-date start="2026-03-01"/>, '
            '<span color="red">now</span>.',
            "See Fees by 2026-03-01, now.",
        ),
        (
            'Text.\n<file src="https://files.example/a?sig=1">a.pdf</file>\n![Chart](https://files.example/b?sig=2)',
            "Text.",
        ),
        ("[Fees](/abc) are $`x^2`$.<br>Next.", "Fees (https://www.notion.so/abc) are `x^2`.\nNext."),
        ('Text.\n<database url="x" inline="true">Staff</database>\n<table_of_contents/>', "Text."),
        (
            "<meeting-notes>\n\t<notes>\n\t\tAgreed.\n\t</notes>\n\t<transcript>\n\t\tUm.\n\t</transcript>\n</meeting-notes>",
            "Agreed.",
        ),
        ("export default settings first.", "export default settings first."),
    ],
)
def test_extended_markdown_reads_as_it_looks_in_notion(written, read):
    markdown = standard(without_foreign(written))
    assert as_read(SOURCE.document("page", "Page", markdown)) == read
    assert "sig=" not in markdown
