"""What a source's webhook tells us."""

import hmac
from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    """A request that is known to come from the source. Its content is never trusted: it only starts a sync."""

    sync: bool = True
    answer: dict[str, str] | None = None
    """The body that a handshake expects back."""


def signed(secret: str, content: bytes, signature: str, *, prefix: str, digest: str = "sha256") -> bool:
    """Whether `signature` is `prefix` and the content's HMAC in hex."""
    return hmac.compare_digest(
        signature.encode(), (prefix + hmac.new(secret.encode(), content, digest).hexdigest()).encode()
    )
