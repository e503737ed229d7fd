"""The optional second check: a model that looks for statements which their evidence contradicts."""

import asyncio
import json
from collections.abc import Sequence
from functools import partial

import numpy as np

from domain.drafts import Issue, IssueCode
from domain.errors import BadInput, Unavailable
from domain.validation.premises import Statement
from retrieval import checkpoints
from retrieval.blueprint import Blueprint, refuse_code
from retrieval.holding import Holding
from retrieval.model_cache import reading_model, require_extra
from retrieval.networks import Network, load
from retrieval.prompts import Prompts

# Small models see contradictions in many honest paraphrases, but are seldom this sure of them.
_SURE = 0.95
# These keep a check within its activity's time. Statements past the limit are refused unread.
_MOST_STATEMENTS = 40
_MOST_TOKENS = 192
# Loading takes long enough to hold up a reply.
_IDLE_SECONDS = 24 * 60 * 60
_TRIAL = Statement("The shop is closed on Sundays.", ("The shop is open on Sundays.",))


class Judge:
    """Calls block, so run them in a thread."""

    def __init__(self, network: Network, labels: Sequence[str]) -> None:
        if not {"contradiction", "entailment"} <= set(labels):
            raise BadInput(f"Its classes are {', '.join(labels)}. They must include contradiction and entailment.")
        self._network = network
        self._columns = [labels.index("contradiction"), labels.index("entailment")]

    def contradicted(self, statement: Statement) -> bool:
        """Some premise contradicts it, and none bears it out."""
        logits = self._network.run([(premise, statement.text) for premise in statement.premises])
        if not np.isfinite(logits).all():
            raise BadInput("The entailment model's output is not a number, so its weights are damaged.")
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        against, in_favour = (odds / odds.sum(axis=1, keepdims=True))[:, self._columns].max(axis=0)
        return bool(against > _SURE and in_favour < 1 - _SURE)

    def issues(self, statements: Sequence[Statement]) -> tuple[Issue, ...]:
        refused = [*filter(self.contradicted, statements[:_MOST_STATEMENTS]), *statements[_MOST_STATEMENTS:]]
        return tuple(Issue(code=IssueCode.FABRICATION, excerpt=statement.text) for statement in refused)


def open_judge(name: str) -> Judge:
    """The first call on a machine downloads the model."""
    require_extra("An entailment model")
    with reading_model():
        # The settings come first, so that code is refused before any weights are fetched.
        settings = checkpoints.download(name, weights=False)
        config = json.loads((settings / "config.json").read_bytes())
        modules = settings / "modules.json"
        refuse_code(settings, config, json.loads(modules.read_bytes()) if modules.exists() else [])
        classes = config.get("id2label") or {"0": "unnamed"}
        labels = [classes[number].lower() for number in sorted(classes, key=int)]
        checkpoints.require_weights(folder := checkpoints.download(name))
    # It reads pairs as a reranker does, and gives a logit for each class.
    blueprint = Blueprint(
        role="reranker",
        architecture=config.get("model_type", ""),
        onnx=False,
        pooling="cls",
        max_tokens=_MOST_TOKENS,
        lower_case=False,
        prompts=Prompts(),
    )
    return Judge(load(folder, blueprint), labels)


def try_out(name: str) -> None:
    """At `apply`: raises unless the model loads here and sees a plain contradiction."""
    try:
        if not open_judge(name).contradicted(_TRIAL):
            raise BadInput("It does not notice a plain contradiction.")
    except (BadInput, Unavailable) as error:
        kind = BadInput if isinstance(error, BadInput) else Unavailable
        raise kind(f"`replies.entailment`: `{name}` cannot be used, so nothing was applied.\n{error}") from error


class Entailment:
    """The models that tenants have named, each loaded once in a process."""

    def __init__(self) -> None:
        self._held: Holding[Judge] = Holding(_IDLE_SECONDS)

    async def issues(self, name: str, statements: Sequence[Statement]) -> tuple[Issue, ...]:
        """A failure is raised, so that no draft passes unjudged. A load goes on if its caller runs out of time."""
        if not statements:
            return ()
        judge = await self._held.get(name, partial(asyncio.to_thread, open_judge, name))
        return await asyncio.to_thread(judge.issues, statements)
