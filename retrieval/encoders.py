"""The sentence encoder and the reranker. Calls block, so run them in a thread."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

import numpy as np

from domain.errors import BadInput
from domain.models import Role
from retrieval.blueprint import Blueprint
from retrieval.model_cache import prepared
from retrieval.networks import Floats, load
from retrieval.threads import threads
from retrieval.tokens import Text

__all__ = ["ENCODER", "RERANKER", "Encoder", "Floats", "Reranker", "prepared"]

# The local engines are calibrated on these two, whatever a tenant searches with.
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_DESCRIBED = {"encoder": "an encoder", "reranker": "a reranker"}


class _Model:
    role: ClassVar[Role]

    def __init__(self, name: str, cache: Path) -> None:
        folder = prepared(name, cache)
        self.name = name
        self.blueprint = Blueprint.model_validate_json((folder / "blueprint.json").read_bytes())
        if self.blueprint.role != self.role:
            raise BadInput(f"The model is {_DESCRIBED[self.blueprint.role]}, and not {_DESCRIBED[self.role]}.")
        self.network = load(folder, self.blueprint)

    def count_tokens(self, text: str) -> int:
        return self.network.count_tokens(text)

    def _cased(self, text: str) -> str:
        return text.lower() if self.blueprint.lower_case and self.blueprint.onnx else text

    def _run(self, texts: Sequence[Text], *, background: bool = False) -> Floats:
        # The longest go first, so that no thread is left with one of them while the others idle.
        order, size = np.argsort([-len("".join(text)) for text in texts], kind="stable"), self.network.batch
        batches = ([texts[at] for at in order[start : start + size]] for start in range(0, len(texts), size))
        rows: Floats = np.concatenate(threads().map(self.network.run, batches, background=background))
        return rows[np.argsort(order)]


class Encoder(_Model):
    role: ClassVar[Role] = "encoder"

    def __init__(self, cache: Path, name: str = ENCODER) -> None:
        super().__init__(name, cache)

    def embed(self, texts: Sequence[str], *, queries: bool = False, background: bool = False) -> Floats:
        """A unit vector for each of one or more texts. Background work gives way to the rest."""
        prompt = self.blueprint.prompts.query if queries else self.blueprint.prompts.passage
        vectors = self._run([self._cased(prompt + text) for text in texts], background=background)
        unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit


class Reranker(_Model):
    role: ClassVar[Role] = "reranker"

    def __init__(self, cache: Path, name: str = RERANKER) -> None:
        super().__init__(name, cache)

    def score(self, query: str, passages: Sequence[str]) -> Floats:
        """A logit for each passage: how well it answers the query."""
        pairs = [(self._cased(query), self._cased(passage)) for passage in passages]
        return self._run(pairs)[:, 0] if pairs else np.empty(0, np.float32)
