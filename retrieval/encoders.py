"""The sentence encoder and the reranker, on ONNX Runtime. Calls block, so run them in a thread."""

import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime
from filelock import FileLock
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from domain.errors import Unavailable
from retrieval.prompts import known_prompts

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
# Raise this when `retrieval.bert` changes, so that cached graphs are built again.
_GRAPH_FORMAT = 1

Floats = NDArray[np.float32]

# One text a thread scales better than one text spread over threads.
_threads = ThreadPoolExecutor(min(os.cpu_count() or 1, 8), thread_name_prefix="encoder")


def prepared(name: str, cache: Path) -> Path:
    """The folder with a model's graph and tokenizer. The first call downloads and converts the model."""
    folder = cache / "models" / f"{name.replace('/', '--')}.{_GRAPH_FORMAT}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            _download_and_convert(name, folder)
    return folder


def _download_and_convert(name: str, folder: Path) -> None:
    # Both imports are slow, and are needed once for each machine.
    from huggingface_hub import snapshot_download

    from retrieval.bert import convert

    try:
        wanted = ["config.json", "tokenizer.json", "model.safetensors"]
        checkpoint = Path(snapshot_download(name, allow_patterns=wanted))
    except OSError as error:
        raise Unavailable(f"Could not download the model {name} from Hugging Face: {error}") from error
    with TemporaryDirectory(dir=folder.parent) as scratch:
        built = Path(scratch, "model")
        built.mkdir()
        convert(checkpoint, built / "model.onnx")
        shutil.copyfile(checkpoint / "tokenizer.json", built / "tokenizer.json")
        built.rename(folder)


class _Model:
    def __init__(self, name: str, cache: Path, max_tokens: int) -> None:
        folder = prepared(name, cache)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.name = name
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()
        self._truncation = Truncation(max_tokens)

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None))

    def _run(self, text: str | tuple[str, str]) -> Floats:
        # A customer who types "[SEP]" has typed five characters, and no separator.
        tokens = self._tokenizer.encode(text, encode_special_tokens=True, padding=None, truncation=self._truncation)
        inputs = {"ids": np.array([tokens.ids], np.int32), "types": np.array([tokens.type_ids], np.int32)}
        output: Floats = self._session.run(None, inputs)[0][0]
        return output


class Encoder(_Model):
    def __init__(self, cache: Path, name: str = ENCODER) -> None:
        super().__init__(name, cache, max_tokens=256)
        self._prompts = known_prompts(name)

    def embed(self, texts: Sequence[str], *, queries: bool = False) -> Floats:
        """A unit vector for each of one or more texts."""
        prompt = self._prompts.query if queries else self._prompts.passage
        vectors = np.stack(list(_threads.map(self._run, [prompt + text for text in texts])))
        unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit


class Reranker(_Model):
    def __init__(self, cache: Path, name: str = RERANKER) -> None:
        super().__init__(name, cache, max_tokens=384)

    def score(self, query: str, passages: Sequence[str]) -> Floats:
        """A logit for each passage: how well it answers the query."""
        logits = _threads.map(self._run, [(query, passage) for passage in passages])
        return np.array([logit[0] for logit in logits], np.float32)
