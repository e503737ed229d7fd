"""What a provider is asked and what it answers, in the same terms for both SDKs."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from domain.errors import Refused
from domain.hosted import HostedModel
from integrations.service import retry_after
from prompts.render import Prompt
from store.usage import Tokens

Ending = Literal["finished", "refusal", "cut_off", "malformed"]
Count = Annotated[int, Field(ge=0, le=100_000_000)]

# Given no key, an SDK would send the one in its own variable to whatever host this is.
NO_KEY = "none"
_PASSING = {HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS}


@dataclass(frozen=True)
class Request:
    model: HostedModel
    key: str | None
    prompt: Prompt
    form: type[BaseModel]
    seconds: float


@dataclass(frozen=True)
class Completion:
    ending: Ending
    text: str = ""
    tokens: Tokens | None = None


class Unanswered(Exception):
    """The request left and no answer came, so it may have been billed."""


def unreachable(request: Request, error: Exception) -> Exception:
    # The cause's own text can quote a header, and so the key.
    cause = type(error.__cause__ or error).__name__
    if cause.startswith(("Connect", "Proxy", "LocalProtocol")):
        return Refused(f"{request.model.model} could not be reached: {cause}.", permanent=cause.startswith("Local"))
    return Unanswered(cause)


def declined(request: Request, status: int, headers: Mapping[str, str], body: str) -> Refused:
    said = body.replace(request.key, "[key]") if request.key else body
    # OpenAI answers 429 for an empty account too.
    passing = (status >= HTTPStatus.INTERNAL_SERVER_ERROR or status in _PASSING) and "insufficient_quota" not in said
    return Refused(
        f"{request.model.model} answered {status}: {' '.join(said[:300].split())}",
        permanent=not passing,
        retry_after=_delay(headers),
    )


def _delay(headers: Mapping[str, str]) -> float | None:
    for name, unit in ("retry-after-ms", 1000), ("retry-after", 1):
        with suppress(KeyError, ValueError):
            if 0 <= (seconds := float(headers[name]) / unit) < math.inf:
                return seconds
    return retry_after(headers)
