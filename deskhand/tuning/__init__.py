"""Fine-tuning a tenant's reranker on its own questions."""
