"""`eval retrieve` and `bench search`, through the command."""

import json

from tests.rig.tenant import QUESTION


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


async def test_the_report_scores_what_each_reader_finds_and_fails_under_a_floor(home, tenant, tmp_path):
    (tenant.folder / "customers.csv").write_text("email\nsam@example.com\n")
    (tenant.folder / "knowledge" / "keys.md").write_text("---\nvisibility: customer_internal\n---\nRotate API keys.")
    await tenant.apply()
    keys = {"question": "How do I rotate an API key?", "gold_ids": ["keys.md"]}
    rows = [
        {
            "id": "follows",
            "question": "ok",
            "history": [{"speaker": "user", "text": QUESTION}],
            "gold_ids": ["invoices.md"],
        },
        {"id": "customer", "from": "sam@example.com", **keys},
        {"id": "stranger", **keys},
        {"id": "unanswerable", "question": "Why?"},
    ]
    cases = write_rows(tmp_path / "cases.jsonl", rows)
    ran = await home.attempt("eval", "retrieve", tenant.id, cases, "--json", "--fail-under", 0.7)
    assert (ran.code, "ndcg@10 is 0.6667, which is under 0.7" in ran.err) == (1, True)
    summary, cases = json.loads(ran.out).values()
    assert (summary["scored"], summary["left_out"], summary["misses"]) == (3, 1, ["stranger"])
    assert [case["documents"][0] for case in cases[:2]] == ["invoices.md", "keys.md"]
    assert cases[2]["out_of_reach"] == ["keys.md"]


async def test_the_benchmark_indexes_a_data_set_and_scores_it(home, desk, tmp_path):
    documents = [{"id": "a", "text": "Invoices are under Billing."}, {"id": "b", "text": "Videos play offline."}]
    write_rows(tmp_path / "wixqa" / "corpus" / "docs.jsonl", documents)
    questions = [{"id": gold, "question": QUESTION, "gold_ids": [gold]} for gold in "ab"]
    write_rows(tmp_path / "wixqa" / "dev" / "questions.jsonl", questions)
    (figures,) = (await home.run("bench", "search", tmp_path, "--set", "wixqa", "--json")).json["sets"]
    assert (figures["chunks"], figures["cases"], figures["mrr"]["mean"]) == (2, 2, 0.75)
