"""What `deskhand sources` says of a source's quality."""

import random

WORDS = ["report", "export", "team", "invoice", "setting", "browser", "owner", "filter", "graph", "alert", "key"]


def prose(seed):
    return " ".join(random.Random(seed).choices(WORDS, k=300))


async def test_each_kind_of_fault_is_named_and_lowers_the_score(tenant, home):
    files = {
        "a-original.md": f"# Reports\n\n{prose(1)}",
        "b-copy.md": f"# Reports, again\n\n{prose(1)} and one more thought",
        "c-other-version.md": f"---\nversion: 2\n---\n# Reports\n\n{prose(1)}",
        "d-different.md": f"# Alerts\n\n{prose(2)}",
        "e-empty.md": "# Coming soon\n",
        "f-old.md": "---\nupdated: 2001-01-01\n---\n# Fax\n\nSend us a fax.",
        "g-held.md": "---\npublish_at: 2999-01-01\n---\n# Launch\n\nIt flies.",
        "h-typo.md": "---\nvisibility: staff\n---\n# Secret\n\nHush.",
    }
    (tenant.folder / "faulty").mkdir()
    for name, text in files.items():
        (tenant.folder / "faulty" / name).write_text(text)
    await tenant.apply(sources=[{"name": "help", "kind": "folder", "path": "faulty", "visibility": "public"}])
    (status,) = (await home.run("sources", tenant.id, "--json")).json
    assert (status["documents"], status["held"], [one["document"] for one in status["errors"]]) == (7, 1, ["h-typo.md"])
    assert status["quality"] == {
        "score": 57,
        "empty": ["e-empty.md"],
        "poor_ocr": [],
        "near_duplicates": {"b-copy.md": "a-original.md"},
        "old": ["f-old.md"],
        "undated": 6,
    }
    assert "b-copy.md (of a-original.md)" in (await home.run("sources", tenant.id)).out
