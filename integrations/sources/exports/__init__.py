"""A help desk's exports: its macros and its past conversations."""

from integrations.sources.exports.conversations import read_conversations
from integrations.sources.exports.macros import read_macros

__all__ = ["read_conversations", "read_macros"]
