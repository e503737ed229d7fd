"""Parsing, chunking, embedding, searching and reranking."""
