"""The part of a brief that a hosted writer is shown."""

from collections.abc import Sequence

from domain.drafts import Brief
from domain.knowledge import Passage
from domain.settings import Settings
from domain.text import abridge
from engines.hosted.account import needed_facts
from engines.hosted.reply import ungreeted
from engines.local.writing.orders import without_orders

# In characters. With the counts below, they bound what a long message or conversation can cost.
_LONGEST_MESSAGE = 6_000
_LONGEST_PASSAGE = 6_000
_LONGEST_REMARK = 1_000
_MOST_REMARKS = 6
_MOST_EXCHANGES = 3
_FOR_EACH_PART = 2


def shown(brief: Brief, settings: Settings) -> dict[int, Passage]:
    """By their places in the brief: the best passages, the best for each question, and what the tools found."""

    def best(passages: Sequence[Passage], count: int) -> list[Passage]:
        return [passage for passage in passages if not settings.tool(passage.source)][:count]

    chosen = best(brief.passages, settings.models.passages)
    chosen += [passage for part in brief.parts for passage in best(part.passages, _FOR_EACH_PART)]
    return {place: one for place, one in enumerate(brief.passages) if one in chosen or settings.tool(one.source)}


def material(brief: Brief, settings: Settings) -> dict[str, object]:
    return {
        "sources": [_source(place, passage) for place, passage in shown(brief, settings).items()],
        "account": needed_facts(brief, settings.models.account_facts),
        "earlier": [
            {"customer": _short(one.question)} | ({"teammate": _short(one.teammate)} if one.teammate else {})
            for one in sorted(brief.memory, key=lambda one: one.at)[-_MOST_EXCHANGES:]
        ],
        "history": [
            {remark.speaker: _short(ungreeted(remark.text, brief))} for remark in brief.history[-_MOST_REMARKS:]
        ],
        "subject": _short(brief.subject),
        "message": abridge(brief.question, _LONGEST_MESSAGE),
        "questions": [_short(part.question) for part in brief.parts],
        # A draft's own text opens with the customer's name, so only its claims go back.
        "refused": [
            {
                "sentences": [claim.text for claim in refusal.draft.claims],
                "faults": [issue.model_dump(mode="json", exclude_defaults=True) for issue in refusal.verdict.issues],
            }
            for refusal in brief.refusals
            if refusal.draft.claims
        ],
    }


def is_personal(brief: Brief, settings: Settings) -> bool:
    """Whether the writer is shown anything about this customer beyond their message."""
    return bool(
        brief.history
        or brief.memory
        or needed_facts(brief, settings.models.account_facts)
        or any(settings.tool(passage.source) for passage in brief.passages)
    )


def _source(place: int, passage: Passage) -> dict[str, object]:
    title = " > ".join((passage.title, *passage.headings))
    return {"number": place, "title": title, "text": without_orders(abridge(passage.text, _LONGEST_PASSAGE))}


def _short(text: str) -> str:
    return abridge(text, _LONGEST_REMARK)
