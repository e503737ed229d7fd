"""The base of every value that is stored as JSON."""

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    # Schemas are built on first use, so that a short command pays only for the types that it touches.
    model_config = ConfigDict(frozen=True, defer_build=True)
