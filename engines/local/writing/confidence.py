"""How likely each excerpt is to answer a question: logistic regression on the two models and a few cues."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from domain.knowledge import Passage
from domain.wording import wording
from engines.local.writing.excerpts import instructions, shows
from engines.local.writing.question import Question, asks, is_opposite, keywords
from retrieval.encoders import Encoder, Reranker
from retrieval.prose import is_step, without_addresses
from retrieval.terms import terms

# Each costs about 25 ms of CPU, and the answer is seldom further down.
CANDIDATES = 6
# What the models give a passage on another subject. It stands in for candidates that a small index lacks.
_UNRELATED_LOGIT, _UNRELATED_COSINE = -11.0, 0.1
_NAME = re.compile(r"(?<=[\w,] )[A-Z]\w+")
_MODEL = wording("engines.local.writing", "writer_weights")

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Candidate:
    passage: Passage
    excerpt: str

    @property
    def heading(self) -> str:
        return (self.passage.title, *self.passage.headings)[-1]

    @property
    def step(self) -> int | None:
        """Its number, if the passage is one step of a procedure that is too long for a section."""
        number = re.search(r"\d+", self.heading)
        return int(number[0]) if number and is_step(self.heading) else None

    @property
    def text(self) -> str:
        """As the models read it, which is how the index holds a window."""
        return f"{' > '.join((self.passage.title, *self.passage.headings))}\n{without_addresses(self.excerpt)}"


def coverage(question: str, text: str) -> float:
    """The share of the question's keywords that the text has."""
    wanted = set(terms(" ".join(keywords(question))))
    return len(wanted.intersection(terms(text))) / max(len(wanted), 1)


def confidences(question: Question, candidates: Sequence[Candidate], encoder: Encoder, reranker: Reranker) -> Numbers:
    found = features(question, candidates, encoder, reranker)
    odds = _MODEL["bias"] + sum(weight * found[name] for name, weight in _MODEL["weights"].items())
    return np.where([could_answer(question, one) for one in candidates], 1 / (1 + np.exp(-odds)), 0.0)


def could_answer(question: Question, candidate: Candidate) -> bool:
    """However close the subject, text without a price does not say what something costs."""
    if asks("price", question.request) and not shows("money", candidate.excerpt):
        return False
    return not is_opposite(question.request, candidate.heading)


def features(
    question: Question, candidates: Sequence[Candidate], encoder: Encoder, reranker: Reranker
) -> dict[str, Numbers]:
    """`writer_weights.toml` says what each means. The candidates come in the search's order."""
    texts = [one.text for one in candidates]
    logits = reranker.score(question.request, texts)
    vectors = encoder.embed([question.request, question.story, *texts])
    query = vectors[0] + vectors[1] / 2
    cosines = vectors[2:] @ query / np.linalg.norm(query)
    names = set(terms(" ".join(_NAME.findall(question.request))))
    documents = [one.passage.citation for one in candidates]
    columns = {
        "relevance": logits,
        "similarity": cosines,
        "usual_relevance": _usual(logits.tolist(), _UNRELATED_LOGIT),
        "usual_similarity": _usual(cosines.tolist(), _UNRELATED_COSINE),
        "behind": logits.max() - logits,
        "rank": np.log1p(np.arange(len(texts))),
        "agreement": [documents.count(document) / CANDIDATES for document in documents],
        "coverage": [coverage(question.request, text) for text in texts],
        "missing_name": [not names.issubset(terms(text)) for text in texts],
        "missing_steps": [asks("how_to", question.request) and not instructions(one.excerpt) for one in candidates],
        "length": np.log([min(len(text.split()), 150) for text in texts]),
    }
    return {name: np.zeros(len(texts)) + column for name, column in columns.items()}


def _usual(scores: list[float], unrelated: float) -> float:
    """The mean of the weaker half. A large help centre has a close passage for any question."""
    padded = scores + [unrelated] * (CANDIDATES - len(scores))
    return float(np.mean(sorted(padded)[: CANDIDATES // 2]))
