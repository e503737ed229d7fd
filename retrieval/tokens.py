"""A model's tokenizer, on either generation of `tokenizers`: transformers, which the extra brings, needs the older."""

from pathlib import Path
from typing import Any

import numpy as np
import tokenizers
from numpy.typing import NDArray

Text = str | tuple[str, str]


class Tokens:
    """It never pads. A customer who types "[SEP]" has typed five characters, and no separator."""

    def __init__(self, file: Path, limit: int) -> None:
        self._whole: Any
        self._cut: Any
        self._whole_options: dict[str, Any] = {}
        self._cut_options: dict[str, Any] = {}
        if hasattr(tokenizers, "CompiledTokenizer"):
            self._whole = self._cut = tokenizers.Tokenizer.from_file(file).compile()
            self._whole_options = {"padding": None, "truncation": None}
            truncation = tokenizers.Truncation(limit)
            self._cut_options = {"padding": None, "truncation": truncation, "encode_special_tokens": True}
        else:
            self._whole, self._cut = _older(file), _older(file)
            self._cut.enable_truncation(limit)
            self._cut.encode_special_tokens = True
        self._takes_tuples = self._whole is self._cut

    def count(self, text: str) -> int:
        return len(self._whole.encode(text, add_special_tokens=False, **self._whole_options))

    def inputs(self, text: Text) -> dict[str, NDArray[np.int32]]:
        """What a graph of `retrieval.bert` is fed."""
        arguments = [text] if self._takes_tuples or isinstance(text, str) else text
        tokens = self._cut.encode(*arguments, **self._cut_options)
        return {"ids": np.array([tokens.ids], np.int32), "types": np.array([tokens.type_ids], np.int32)}


def _older(file: Path) -> Any:
    tokenizer: Any = tokenizers.Tokenizer.from_file(str(file))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer
