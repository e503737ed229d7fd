"""What is searched for, and the `[search]` table of a tenant's settings."""

from pydantic import Field

from domain.drafts import Remark
from domain.models import DEFAULT_ENCODER, DEFAULT_RERANKER, EncoderChoice, RerankerChoice
from domain.tables import Table
from domain.values import Value


class Query(Value):
    text: str
    subject: str = ""
    history: tuple[Remark, ...] = ()
    """What was said before, oldest first."""


class SearchSettings(Table):
    encoder: EncoderChoice = DEFAULT_ENCODER
    reranker: RerankerChoice = DEFAULT_RERANKER
    candidates: int = Field(40, ge=1, le=500)
    passages: int = Field(8, ge=1, le=50)
