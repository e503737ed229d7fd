"""What is searched for, and the `[search]` table of a tenant's settings."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from domain.drafts import Remark
from domain.knowledge import SourceType
from domain.models import DEFAULT_ENCODER, DEFAULT_RERANKER, EncoderChoice, RerankerChoice
from domain.tables import Probability, Table
from domain.values import Value

_PRIORITY = {
    SourceType.ARTICLE: 1.0,
    SourceType.MACRO: 1.0,
    SourceType.PDF: 0.9,
    SourceType.CHAT: 0.8,
    SourceType.TICKET: 0.8,
}


class Query(Value):
    text: str
    subject: str = ""
    history: tuple[Remark, ...] = ()
    """What was said before, oldest first."""


def _has_a_word(name: str) -> str:
    if not any(map(str.isalnum, name)):
        raise ValueError("needs a letter or a digit")
    return name


def _listed(names: Any) -> Any:
    return [names] if isinstance(names, str) else names


Wording = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100), AfterValidator(_has_a_word)]
Others = Annotated[tuple[Wording, ...], BeforeValidator(_listed), Field(min_length=1, max_length=20)]
Priorities = Annotated[dict[SourceType, Probability], AfterValidator(lambda given: _PRIORITY | given)]


class SearchSettings(Table):
    encoder: EncoderChoice = DEFAULT_ENCODER
    reranker: RerankerChoice = DEFAULT_RERANKER
    candidates: int = Field(40, ge=1, le=500)
    passages: int = Field(8, ge=1, le=50)
    rerank_tokens: int = Field(1_000, ge=0, le=100_000)
    history_weight: float = Field(1, ge=0, le=10)
    aliases: dict[Wording, Others] = Field(default_factory=dict, max_length=1_000)
    names: tuple[Wording, ...] = Field((), max_length=1_000)
    priority: Priorities = Field(default_factory=_PRIORITY.copy)
    recency: Probability = 0.05
    recency_days: int = Field(365, ge=1, le=36_500)
