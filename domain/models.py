"""How a tenant names its encoder and its reranker."""

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"

EncoderChoice = str
RerankerChoice = str


def vector_space(encoder: EncoderChoice) -> str:
    """A short name that is the same for two choices only if their vectors can be compared."""
    return encoder
