"""Sentences in a document or a tool's result that give orders to an assistant. They are never quoted."""

from domain.validation.instructions import planted
from domain.validation.sentences import sentences
from engines.local.writing.excerpts import shows
from retrieval import prose


def without_orders(text: str) -> str:
    """Cuts each order, and what follows it on its line."""
    said = sentences(text)
    spans = {one.span for one in planted(said)} | {one.span for one in said if shows("order", text[slice(*one.span)])}
    for start, _ in sorted(spans, reverse=True):
        before = text[:start].rstrip(" ")
        opening, _, line = before.rpartition("\n")
        kept = before if any(map(str.isalpha, line)) else opening
        text = "\n".join([kept, text[start:].partition("\n")[2]])
    return "\n\n".join(prose.blocks(text)) if spans else text
