"""How a tenant names its encoder and its reranker."""

from hashlib import sha256
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, HttpUrl, field_validator

from domain.tables import Phrase, Table, Variable

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
# `apply` replaces a folder's name with this and a digest of its files.
STORED = "stored:"
# The most that pgvector stores.
MAX_WIDTH = 16_000

Role = Literal["encoder", "reranker"]


class Endpoint(Table):
    """A service with OpenAI's embeddings API."""

    base_url: HttpUrl
    model: Phrase
    api_key_env: Variable | None = None
    width: int | None = Field(None, ge=1, le=MAX_WIDTH)
    """The length of its vectors. `apply` finds it, so that a model swapped behind the name cannot spoil the index."""

    @field_validator("base_url")
    @classmethod
    def _holds_no_secret(cls, url: HttpUrl) -> HttpUrl:
        if url.username or url.password or url.query or url.fragment:
            raise ValueError("must hold no password and no query. Name the key's variable in `api_key_env`.")
        return url


def _name_or_endpoint(choice: Any) -> Any:
    """Left to itself, pydantic would complain once for each side of the union."""
    if isinstance(choice, dict | Endpoint):
        return Endpoint.model_validate(choice)
    if not (isinstance(choice, str) and choice.strip()):
        raise ValueError("must be a hub name, a folder, or a table with `base_url` and `model`")
    return choice.strip()


EncoderChoice = Annotated[str | Endpoint, BeforeValidator(_name_or_endpoint)]
RerankerChoice = Phrase


def vector_space(encoder: EncoderChoice) -> str:
    """A short name that is the same for two choices only if their vectors can be compared."""
    if isinstance(encoder, str):
        return encoder
    served = ascii((str(encoder.base_url).rstrip("/"), encoder.model, encoder.width))
    return f"endpoint:{sha256(served.encode()).hexdigest()[:16]}"
