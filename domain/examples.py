"""A tenant's own labelled messages."""

import hashlib
from collections.abc import Sequence

from domain.values import Value

# Training takes memory by the square of this: about 2.5 GB at the limit.
MOST_EXAMPLES = 20_000
MOST_LABELS = 500
LONGEST_LABEL = 100
# The encoders read less than this of any text.
KEPT_CHARACTERS = 2_000


class Labelled(Value):
    text: str
    label: str


class Taught(Value):
    """What `apply` found in the tenant's `examples`."""

    digest: str
    """The name under which the examples, and what was learnt from them, are stored."""
    labels: tuple[str, ...]


def named(examples: Sequence[Labelled]) -> Taught:
    """The order of the rows makes no difference."""
    pairs = sorted((example.label, example.text) for example in examples)
    labels = tuple(dict.fromkeys(label for label, _ in pairs))
    return Taught(digest=hashlib.sha256(ascii(pairs).encode()).hexdigest()[:32], labels=labels)
