"""Sentences in a document or a tool's result that give orders to an assistant. They are never quoted."""

from domain.validation.instructions import planted
from domain.validation.sentences import sentences
from retrieval import prose


def without_orders(text: str) -> str:
    """Cuts what the validator would refuse, and what follows it on its line, such as a closing mark."""
    spans = [sentence.span for sentence in planted(sentences(text))]
    for start, _ in reversed(spans):
        before = text[:start].rstrip(" ")
        opening, _, line = before.rpartition("\n")
        kept = before if any(map(str.isalpha, line)) else opening
        text = "\n".join([kept, text[start:].partition("\n")[2]])
    return "\n\n".join(prose.blocks(text)) if spans else text
