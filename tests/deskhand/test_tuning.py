"""The trainer is swapped for one that writes a known model. All around it is real."""

from safetensors.numpy import load_file, save_file

from deskhand.tuning.pairs import Pair
from retrieval import checkpoints
from retrieval.encoders import RERANKER

# Each topic has an article that answers its question, and one that only repeats it.
TOPICS = {
    "refund": ("How long does a refund take?", "A refund takes five working days to reach your card."),
    "password": ("What is the minimum password length?", "The minimum password length is twelve characters."),
}
PAIRS = [
    Pair(id=str(n), question=f"{question} ({n})", gold_ids=[f"{topic}.md"])
    for n in range(20)
    for topic, (question, _) in TOPICS.items()
]


def save_reranker(target, sign):
    """The real reranker, or with -1 one that ranks backwards."""
    checkpoints.copy(checkpoints.download(RERANKER), target)
    weights = load_file(target / "model.safetensors")
    save_file(weights | {"classifier.weight": sign * weights["classifier.weight"]}, target / "model.safetensors")
