"""What a checkpoint's own settings say about how to run it."""

import json
from pathlib import Path
from typing import Any, Literal

from domain.errors import BadInput
from domain.models import Role
from domain.values import Value
from retrieval.prompts import Prompts, known_prompts

Pooling = Literal["mean", "cls", "max"]
Settings = dict[str, Any]

# Reranking is most of a turn's CPU, and a query with one chunk fits in this.
_RERANKER_TOKENS = 384
# In older files, each has a flag. Dividing by the root of the length gives the same unit vector as the mean.
_POOLINGS: dict[str, Pooling] = {
    "mean": "mean",
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean",
    "cls": "cls",
    "cls_token": "cls",
    "max": "max",
    "max_tokens": "max",
}
# The settings that `retrieval.deberta` takes for granted.
_DEBERTA_V3 = {
    "model_type": "deberta-v2",
    "relative_attention": True,
    "pos_att_type": ["p2c", "c2p"],
    "share_att_key": True,
    "norm_rel_ebd": "layer_norm",
    "position_buckets": 256,
    "max_position_embeddings": 512,
    "max_relative_positions": -1,
    "position_biased_input": False,
    "type_vocab_size": 0,
    "pooler_hidden_act": "gelu",
    "conv_kernel_size": None,
    "embedding_size": None,
}


class Blueprint(Value):
    role: Role
    architecture: str
    onnx: bool
    """Whether `retrieval.bert` computes all that the model does. If not, sentence-transformers runs it."""
    pooling: Pooling
    max_tokens: int
    lower_case: bool
    prompts: Prompts


def read_blueprint(checkpoint: Path, name: str) -> Blueprint:
    config, tokenizer = _read(checkpoint / "config.json"), _read(checkpoint / "tokenizer_config.json")
    wrapper = _read(checkpoint / "config_sentence_transformers.json")
    reading = _read(checkpoint / "sentence_bert_config.json")
    modules = _read(checkpoint / "modules.json") or []
    if not (config or modules):
        raise BadInput("It has no config.json. Name the folder that the model was saved to.")
    refuse_code(checkpoint, config, modules)
    classifies = any(one.endswith("ForSequenceClassification") for one in config.get("architectures") or ())
    role: Role = "reranker" if classifies or wrapper.get("model_type") == "CrossEncoder" else "encoder"
    if classifies and len(config.get("id2label") or range(config.get("num_labels", 2))) != 1:
        raise BadInput("It sorts texts into several classes, where a reranker gives one score.")
    own = {module["type"].rpartition(".")[2]: checkpoint / module["path"] for module in modules}
    pooling = _pooling(_read(own["Pooling"] / "config.json")) if "Pooling" in own else "mean"
    plain = own.keys() <= {"Transformer", "Pooling", "Normalize"} and (classifies or role == "encoder")
    limit = min(
        reading.get("max_seq_length") or tokenizer.get("model_max_length") or 512,
        config.get("max_position_embeddings") or 2**20,
    )
    return Blueprint(
        role=role,
        architecture=config.get("model_type", "sentence-transformers"),
        onnx=bool(pooling) and plain and _has_a_graph(checkpoint, config, role),
        pooling=pooling or "mean",
        max_tokens=int(min(limit, _RERANKER_TOKENS) if role == "reranker" else limit),
        lower_case=bool(reading.get("do_lower_case")),
        prompts=_prompts(wrapper) or known_prompts(name.partition("@")[0]),
    )


def _read(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes()) if file.exists() else {}
    except ValueError as error:
        raise BadInput(f"Its {file.name} is not JSON: {error}") from None


def refuse_code(checkpoint: Path, config: Settings, modules: list[Settings]) -> None:
    # An implementation with a slash in its name is a kernel, which transformers would fetch from the hub.
    kernels = any("implementation" in key and "/" in str(value) for key, value in config.items())
    foreign = any(not module["type"].startswith("sentence_transformers.") for module in modules)
    if config.get("auto_map") or kernels or foreign:
        raise BadInput("It needs code of its own, which Deskhand never runs. Choose another model.")
    outside = any(Path(module["path"]).is_absolute() or ".." in Path(module["path"]).parts for module in modules)
    if outside or (checkpoint / "adapter_config.json").exists():
        raise BadInput("It refers to files outside itself. Save it whole, with any adapter merged in.")


def _has_a_graph(checkpoint: Path, config: Settings, role: Role) -> bool:
    is_deberta_v3 = all(config.get(key) == value for key, value in _DEBERTA_V3.items())
    return (
        (config.get("model_type") == "bert" or (is_deberta_v3 and role == "reranker"))
        and config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
        and "bfloat16" not in (config.get("dtype"), config.get("torch_dtype"))  # NumPy has no such type.
        and (checkpoint / "tokenizer.json").exists()
    )


def _pooling(settings: Settings) -> Pooling | None:
    flagged = [key.removeprefix("pooling_mode_") for key, on in settings.items() if on and "pooling_mode_" in key]
    named = settings.get("pooling_mode") or flagged or "mean"
    modes = [named] if isinstance(named, str) else named
    return _POOLINGS.get(modes[0]) if len(modes) == 1 and settings.get("include_prompt", True) else None


def _prompts(wrapper: Settings) -> Prompts | None:
    named = wrapper.get("prompts") or {}
    default = named.get(wrapper.get("default_prompt_name")) or ""
    query = named.get("query") or default
    passage = named.get("document") or named.get("passage") or named.get("corpus") or default
    return Prompts(query, passage) if query or passage else None
