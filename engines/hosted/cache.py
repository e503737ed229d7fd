"""The semantic cache: an impersonal answer, reused for the same question about the same passages."""

import asyncio
import hashlib
from dataclasses import dataclass

import numpy as np

from domain.drafts import Brief, Draft, Engine
from domain.knowledge import Passage
from domain.turns import Turn
from engines.hosted.gist import gist
from engines.hosted.material import is_personal, shown
from prompts.render import to_write
from retrieval.encoders import Encoder
from store import answers
from store.database import Database

# A longer message is somebody's own story, which will not come twice.
_LONGEST_QUESTION = 500
# The cosine under which a synonym is taken to have been meant in another sense.
_NEAR = 0.7


@dataclass(frozen=True)
class AnswerCache:
    """Its drafts have no greeting."""

    database: Database
    encoder: Encoder

    async def recall(self, turn: Turn, engine: Engine, brief: Brief) -> Draft | None:
        if brief.refusals or not _applies(turn, brief):
            return None
        async with self.database.tenant(turn.conversation.tenant) as tx:
            found = await answers.find(tx, _key(turn, brief))
        if not found:
            return None
        question = await self._embedded(brief)
        fitting = (
            _renumbered(answer, brief)
            for answer in found
            if answer.draft.engine in (engine, "sword") and np.dot(answer.question, question) >= _NEAR
        )
        return next(filter(None, fitting), None)

    async def keep(self, turn: Turn, brief: Brief, draft: Draft) -> None:
        seen = {place: _digest(passage) for place, passage in shown(brief, turn.settings).items()}
        cited = {place for claim in draft.claims for place in claim.passages}
        whole = cited and cited <= seen.keys() and not draft.unanswered
        if not (whole and _applies(turn, brief)) or any(claim.account for claim in draft.claims):
            return
        answer = answers.Answer(draft=draft, passages=seen, question=await self._embedded(brief))
        async with self.database.tenant(turn.conversation.tenant) as tx:
            await answers.put(tx, turn.id, _key(turn, brief), answer)

    async def _embedded(self, brief: Brief) -> tuple[float, ...]:
        (vector,) = await asyncio.to_thread(self.encoder.embed, [_asked(brief)])
        return tuple(round(float(number), 4) for number in vector)


def _applies(turn: Turn, brief: Brief) -> bool:
    return (
        turn.settings.models.cache
        and not turn.conversation.shadow
        and len(_asked(brief)) <= _LONGEST_QUESTION
        and not is_personal(brief, turn.settings)
    )


def _renumbered(answer: answers.Answer, brief: Brief) -> Draft | None:
    """None unless this reader's own search found every cited passage, and nothing better that is new."""
    places = {_digest(passage): place for place, passage in enumerate(brief.passages)}
    now = {then: places[digest] for then, digest in answer.passages.items() if digest in places}
    claims = answer.draft.claims
    if 0 not in now.values() or any(then not in now for claim in claims for then in claim.passages):
        return None
    moved = (claim.model_copy(update={"passages": tuple(now[then] for then in claim.passages)}) for claim in claims)
    return answer.draft.model_copy(update={"claims": tuple(moved)})


def _asked(brief: Brief) -> str:
    return f"{brief.subject}\n{brief.question}".strip()


def _key(turn: Turn, brief: Brief) -> str:
    prompt = to_write(turn.settings, brief.category, {})
    return _hash(f"{turn.settings.model_dump_json()}\n{prompt.version}\n{gist(_asked(brief))}")


def _digest(passage: Passage) -> str:
    return _hash(passage.model_dump_json(include={"source", "document", "title", "url", "headings", "text"}))


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
