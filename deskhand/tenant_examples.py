"""The part of an apply that reads a tenant's labelled messages, and has the classifier learn them."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import timedelta
from pathlib import Path

from tqdm import tqdm

from domain.errors import BadInput
from domain.examples import Labelled, named
from domain.settings import Settings
from domain.triage import Category
from integrations.files.columns import listed, shown, suggestion
from integrations.files.examples import read_examples
from store import heads
from store.database import Transaction

# No turn outlasts the longest deadline that a tenant can set, so none is still pinned to an older version.
_PINNED = timedelta(days=7)


def check_examples(settings: Settings, base: Path, warn: Callable[[str], None]) -> tuple[Settings, list[Labelled]]:
    """The settings with the tenant's categories filled in, and its examples."""
    if settings.taught:
        raise BadInput("`taught` is filled in by `apply`. Take it out of tenant.toml, and set `examples`.")
    examples: list[Labelled] = []
    if settings.examples:
        defaults = list(Category) if settings.default_categories else []
        examples, problems = read_examples(base / settings.examples, defaults)
        settings = settings.model_copy(update={"taught": named(examples)})
        for problem in [*problems, *_lone_labels(examples, defaults)]:
            warn(problem)
    for name in settings.routing.categories:
        if name not in settings.categories:
            raise BadInput(
                f"`routing.categories`: {shown(name)} is not a category of this tenant."
                f"{suggestion(name, settings.categories)} Its categories are {listed(settings.categories)}."
            )
    return settings, examples


async def learn(tx: Transaction, examples: Sequence[Labelled], cache: Path) -> bool:
    """Once the new version is stored. Whether anything had to be trained."""
    await heads.prune(tx, _PINNED)
    if not examples:
        return False
    # A slow import, which most tenants are spared.
    from engines.local.taught.keeping import teach

    with tqdm(desc="Learning", total=len(examples), unit=" examples", delay=1, mininterval=1) as bar:
        return await teach(tx, examples, cache, bar.update)


def _lone_labels(examples: Sequence[Labelled], defaults: Sequence[str]) -> list[str]:
    """Such a label is often a slip of the pen, which would become a category."""
    counts = Counter(example.label for example in examples)
    established = [*defaults, Category.UNKNOWN, *(label for label, count in counts.items() if count > 1)]
    return [
        f"The label {shown(label)} has only one example.{suggestion(label, established) or ' Give it five or more.'}"
        for label in counts
        if label not in established
    ]
