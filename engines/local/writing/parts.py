"""A message that asks several things: telling its questions apart, and answering each."""

import re

from domain.drafts import Abstention, Brief, Draft
from domain.replies import Replies
from engines.local.sentences import sentences
from engines.local.writing.question import asks, keywords
from engines.local.writing.writer import LocalWriter

_MOST = 3
_ALSO = re.compile(r"(?i)^(?:and|also|plus|oh and|secondly|by the way|btw)\b[,:]? *")


def questions(text: str) -> list[str]:
    """Empty unless there are several that each stand alone."""
    asked = [_ALSO.sub("", one) for one in sentences(text) if one.endswith("?")]
    alone = [one for one in dict.fromkeys(asked) if keywords(one) and not asks("leans_back", one)]
    return alone if 1 < len(alone) <= _MOST else []


def answer(writer: LocalWriter, brief: Brief, rules: Replies) -> Draft | Abstention:
    if not brief.parts:
        return writer.write(brief, rules) or Abstention()
    drafts: dict[str, Draft] = {}
    unanswered = []
    for part in brief.parts:
        account = brief.account if brief.greet and not drafts else None
        own = brief.model_copy(update={**dict(part), "subject": "", "account": account})
        if draft := writer.write(own, rules):
            drafts[draft.text] = draft
        else:
            unanswered.append(part.question)
    if not drafts:
        return Abstention()
    citations = dict.fromkeys(citation for draft in drafts.values() for citation in draft.citations)
    return Draft(text="\n\n".join(drafts), citations=tuple(citations), engine="local", unanswered=tuple(unanswered))
