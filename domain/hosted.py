"""The `[models]` table of a tenant's settings, and which engine writes."""

from typing import Literal

from domain.tables import Phrase, Table, Variable


class HostedModel(Table):
    provider: Literal["anthropic", "openai"]
    model: Phrase
    api_key_env: Variable


class HostedModels(Table):
    needle: HostedModel | None = None
    sword: HostedModel | None = None
