"""Measures of one ranked list of documents. A document is right or it is not."""

from collections.abc import Collection, Sequence
from math import log2

DEPTH = 10
_CUTS = (1, 3, 5, DEPTH)


def measures(ranked: Sequence[str], gold: Collection[str]) -> dict[str, float]:
    """`ranked` names each document once. Those past `DEPTH` count for nothing."""
    right = set(gold)
    ranks = [rank for rank, document in enumerate(ranked[:DEPTH], 1) if document in right]
    found = {cut: sum(rank <= cut for rank in ranks) for cut in _CUTS}
    return {
        f"ndcg@{DEPTH}": _gain(ranks) / _gain(range(1, min(len(right), DEPTH) + 1)),
        "mrr": 1 / ranks[0] if ranks else 0,
        **{f"recall@{cut}": count / len(right) for cut, count in found.items()},
        **{f"precision@{cut}": count / cut for cut, count in found.items()},
    }


def _gain(ranks: Sequence[int]) -> float:
    return sum(1 / log2(rank + 1) for rank in ranks)
