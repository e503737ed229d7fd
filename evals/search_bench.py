"""The search's published figures, on public data sets."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from statistics import fmean

from domain.errors import BadInput
from domain.values import Value
from domain.wording import wording
from evals import retrieve
from evals.intervals import Estimate, Latency
from evals.reading import read_cases
from retrieval.search import Search
from store.search import count_chunks

_SETS = wording("evals", "search_sets")


class Turn(retrieve.Question):
    dialogue: str | None = None

    @property
    def held_out(self) -> bool:
        """The ranking's weights are chosen on the other half."""
        name = self.dialogue or self.id.partition(_SETS["turn_mark"])[0]
        return sha256(name.encode()).digest()[0] % 2 == 1


@dataclass(frozen=True)
class DataSet:
    name: str
    corpus: Path
    turns: list[Turn]

    @property
    def tenant(self) -> str:
        return f"bench-{self.name}"

    def write_tenant(self, folder: Path) -> None:
        path = json.dumps(str(self.corpus.resolve()), ensure_ascii=False)
        (folder / "tenant.toml").write_text(_SETS["tenant"].format(id=self.tenant, path=path), encoding="utf-8")


class Figures(Value):
    name: str
    chunks: int
    cases: int
    ndcg: Estimate
    held_out_ndcg: Estimate | None
    recall: Estimate
    mrr: Estimate
    latency_ms: Latency
    client_cpu_ms: Latency


def data_sets(data: Path, names: Collection[str]) -> list[DataSet]:
    """The named ones, or else all of them."""
    found = []
    for name in dict.fromkeys(names or _SETS["sets"]):
        if name not in _SETS["sets"]:
            raise BadInput(f"`{name}` is not one of the data sets, which are {', '.join(_SETS['sets'])}.")
        corpus, questions = data / name / "corpus", data / name / "dev" / "questions.jsonl"
        if not (corpus.is_dir() and questions.is_file()):
            raise BadInput(f"{data} has no {name}/corpus with {name}/dev/questions.jsonl. --set picks other sets.")
        found.append(DataSet(name, corpus, [turn for turn in read_cases(questions, Turn) if turn.gold_ids]))
    return found


async def figures(search: Search, data_set: DataSet) -> Figures:
    results = await retrieve.search_all(search, data_set.tenant, data_set.turns)
    cases = list(zip(data_set.turns, results, strict=True))
    whole, held_out = retrieve.report(cases).measures, [case for case in cases if case[0].held_out]
    async with search.shelf.database.tenant(data_set.tenant) as tx:
        chunks = await count_chunks(tx)
    return Figures(
        name=data_set.name,
        chunks=chunks,
        cases=len(cases),
        ndcg=whole["ndcg@10"],
        held_out_ndcg=retrieve.report(held_out).measures["ndcg@10"] if held_out else None,
        recall=whole["recall@10"],
        mrr=whole["mrr"],
        latency_ms=Latency.of([one.milliseconds for one in results]),
        client_cpu_ms=Latency.of([one.cpu_milliseconds for one in results]),
    )


def means(measured: Sequence[Figures]) -> dict[str, float] | None:
    """Over the averaged sets, if all of them were measured."""
    chosen = [(one.ndcg, one.held_out_ndcg) for one in measured if one.name in _SETS["averaged"] and one.held_out_ndcg]
    if len(chosen) < len(_SETS["averaged"]):
        return None
    return {"ndcg": fmean(one.mean for one, _ in chosen), "held_out_ndcg": fmean(one.mean for _, one in chosen)}
