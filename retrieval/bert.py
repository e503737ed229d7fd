"""Turns a BERT checkpoint into a quantised ONNX graph, without torch."""

import json
import logging
from pathlib import Path
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from safetensors.numpy import load_file

from retrieval.blueprint import Blueprint

_FUSED = "com.microsoft"


def _plain(name: str) -> str:
    """Early checkpoints have TensorFlow's names for a normalisation's weights."""
    name = name.removeprefix("bert.").removeprefix("deberta.")
    return name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")


class Graph:
    def __init__(self, checkpoint: Path) -> None:
        self.config = json.loads((checkpoint / "config.json").read_bytes())
        saved = (item for file in sorted(checkpoint.glob("model*.safetensors")) for item in load_file(file).items())
        self.weights = {_plain(name): value for name, value in saved}
        self.epsilon = self.config.get("layer_norm_eps", 1e-12)
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return str(self.constants[-1].name)

    def weight(self, *names: str, transpose: bool = False) -> str:
        value = np.concatenate([self.weights[name] for name in names]).astype(np.float32)
        return self.constant(value.T if transpose else value)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def times(self, value: str, layer: str) -> str:
        return self.node("MatMul", value, self.weight(f"{layer}.weight", transpose=True))

    def linear(self, value: str, layer: str) -> str:
        return self.node("Add", self.times(value, layer), self.weight(f"{layer}.bias"))

    def residual(self, value: str, skip: str, layer: str) -> str:
        weights = (self.weight(f"{layer}.{name}") for name in ("LayerNorm.weight", "LayerNorm.bias", "dense.bias"))
        dense = self.times(value, f"{layer}.dense")
        return self.node("SkipLayerNormalization", dense, skip, *weights, domain=_FUSED, epsilon=self.epsilon)

    def embeddings(self) -> str:
        tables = (f"{kind}_embeddings.weight" for kind in ("word", "position", "token_type"))
        weights = (self.weight(f"embeddings.{name}") for name in (*tables, "LayerNorm.weight", "LayerNorm.bias"))
        output = self.node("EmbedLayerNormalization", "ids", "types", *weights, domain=_FUSED, epsilon=self.epsilon)
        self.nodes[-1].output.append("unused_mask")  # The operator insists on a second output.
        return output

    def gelu(self, value: str, layer: str) -> str:
        return self.node("BiasGelu", self.times(value, layer), self.weight(f"{layer}.bias"), domain=_FUSED)

    def attention(self, hidden: str, name: str) -> str:
        parts = [f"{name}.{part}" for part in ("query", "key", "value")]
        return self.node(
            "Attention",
            hidden,
            self.weight(*(f"{part}.weight" for part in parts), transpose=True),
            self.weight(*(f"{part}.bias" for part in parts)),
            domain=_FUSED,
            num_heads=self.config["num_attention_heads"],
        )

    def layer(self, hidden: str, name: str) -> str:
        hidden = self.residual(self.attention(hidden, f"{name}.attention.self"), hidden, f"{name}.attention.output")
        return self.residual(self.gelu(hidden, f"{name}.intermediate.dense"), hidden, f"{name}.output")

    def output(self, blueprint: Blueprint) -> str:
        """A cross-encoder's logit, or a sentence encoder's pooled token vectors."""
        hidden = self.embeddings()
        for number in range(self.config["num_hidden_layers"]):
            hidden = self.layer(hidden, f"encoder.layer.{number}")
        if blueprint.role == "encoder" and blueprint.pooling != "cls":
            return self.node(f"Reduce{blueprint.pooling.title()}", hidden, axes=[1], keepdims=0)
        first_token = self.node("Gather", hidden, self.constant(np.array(0)), axis=1)
        if blueprint.role == "encoder":
            return first_token
        return self.head(first_token)

    def head(self, first_token: str) -> str:
        return self.linear(self.node("Tanh", self.linear(first_token, "pooler.dense")), "classifier")


def convert(graph: Graph, target: Path, blueprint: Blueprint) -> None:
    """The graph has no attention mask: it takes one unpadded text at a time, which is as fast as a batch."""
    output = helper.make_tensor_value_info(graph.output(blueprint), TensorProto.FLOAT, [1, "width"])
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT32, [1, "tokens"]) for name in ("ids", "types")]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "bert", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    logging.disable(logging.WARNING)  # The quantiser advises fusing operators, which these already are.
    try:
        quantize_dynamic(
            model,
            target,
            op_types_to_quantize=["MatMul", "Attention"],
            per_channel=True,
            reduce_range=True,  # Full eight-bit weights overflow on x86 processors without VNNI.
            extra_options={"DefaultTensorType": TensorProto.FLOAT},
        )
    finally:
        logging.disable(logging.NOTSET)
