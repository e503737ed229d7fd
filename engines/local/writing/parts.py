"""A whole message's reply: an answer to each of its questions, and a list of those that have none."""

from collections.abc import Sequence

from domain.drafts import Abstention, Brief, Draft
from domain.outcomes import Reason
from domain.replies import Replies
from engines.local.writing.asks import separate_questions
from engines.local.writing.reply import Quotation, reply
from engines.local.writing.writer import LocalWriter
from retrieval import prose

# Each costs a search and a reading. Further questions go to a person.
_MOST = 4
# Room in a reply for a greeting, a heading and a source.
FRAME_WORDS = 25


def questions(text: str) -> list[str]:
    """Empty unless there are several that each stand alone."""
    asked = separate_questions(text)
    return asked[:_MOST] if len(asked) > 1 else []


def answer(writer: LocalWriter, brief: Brief, rules: Replies) -> Draft | Abstention:
    room = max(rules.max_words // max(len(brief.parts), 1) - FRAME_WORDS, FRAME_WORDS)
    if brief.parts:
        return _answer_each(writer, brief, rules.min_confidence, room)
    found = writer.quote(brief, rules.min_confidence, room)
    if isinstance(found, Abstention):
        return found
    return next(filter(None, (_new_draft([one], brief) for one in found)), Abstention())


def _answer_each(writer: LocalWriter, brief: Brief, least: float, room: int) -> Draft | Abstention:
    answered: dict[str, Quotation] = {}
    left: dict[str, Abstention] = {}
    for part in brief.parts:
        found = writer.quote(brief.model_copy(update={**dict(part), "subject": ""}), least, room, headed=True)
        if isinstance(found, Abstention):
            left[part.question] = found
        else:
            answered[part.question] = found[0]
    disputed = Abstention(reason=Reason.SOURCES_DISAGREE)
    if not answered:
        return disputed if disputed in left.values() else Abstention()
    unanswered = [one for one, why in left.items() if why == disputed or not writer.is_repeat(one, list(answered))]
    unanswered += separate_questions(brief.question)[_MOST:]
    return _new_draft(_without_repeats(list(answered.values())), brief, unanswered) or Abstention()


def _without_repeats(quotations: Sequence[Quotation]) -> list[Quotation]:
    """Two questions are often answered by one passage, or one of them by a part of it."""
    blocks = [set(prose.blocks(one.body)) for one in quotations]
    return [one for one, own in zip(quotations, blocks, strict=True) if not any(own < other for other in blocks)]


def _new_draft(quotations: Sequence[Quotation], brief: Brief, unanswered: Sequence[str] = ()) -> Draft | None:
    """None if the validator has already refused these words."""
    text = reply(quotations, brief)
    if any(refusal.draft.text == text for refusal in brief.refusals):
        return None
    citations = tuple(dict.fromkeys(one.citation for one in quotations))
    return Draft(text=text, citations=citations, engine="local", unanswered=tuple(unanswered))
