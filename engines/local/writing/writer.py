"""The local writer: quotes the passage that answers, with its citation, or abstains."""

from dataclasses import replace

from domain.drafts import WARNINGS, Brief, Draft, IssueCode
from domain.knowledge import Passage
from domain.replies import Replies
from engines.local.writing.confidence import CANDIDATES, Candidate, confidences, coverage
from engines.local.writing.excerpts import MAX_WORDS, excerpts, without_empty_promises
from engines.local.writing.mending import mend
from engines.local.writing.question import Question, asks, read_question
from engines.local.writing.reply import reply
from retrieval import prose
from retrieval.encoders import Encoder, Reranker

# Room in a reply for its greeting, heading and source.
_FRAME_WORDS = 25


class LocalWriter:
    """Calls block, and keep no state, so threads may share one writer."""

    def __init__(self, encoder: Encoder, reranker: Reranker) -> None:
        self._encoder = encoder
        self._reranker = reranker

    def write(self, brief: Brief, rules: Replies) -> Draft | None:
        question, found = candidates(brief, max(rules.max_words - _FRAME_WORDS, _FRAME_WORDS))
        if not question.request or not found:
            return None
        # Excerpts are judged as their authors wrote them, so that a refusal changes the wording and not the answer.
        sureness = confidences(question, found, self._encoder, self._reranker)
        sure = [found[at] for at in (-sureness).argsort(kind="stable") if sureness[at] >= rules.min_confidence]
        sent_back = {refusal.draft.text for refusal in brief.refusals}
        for candidate in _from_the_first_step(sure, question):
            refused = _refused(brief, candidate.passage)
            if quotation := mend(_without_last_tips(candidate, question), refused, question.request):
                text = reply(candidate, quotation, brief.account, refused)
                if text not in sent_back:
                    return Draft(text=text, citations=(candidate.passage.citation,), engine="local")
        return None


def candidates(brief: Brief, room: int = 2 * MAX_WORDS) -> tuple[Question, list[Candidate]]:
    """The question, and from each of the first passages the excerpt that has most of its words."""
    best = "\n".join(Candidate(passage, passage.text).text for passage in brief.passages[:3])
    question = read_question(brief.question, brief.subject, best)
    found = []
    for passage in brief.passages:
        if options := [Candidate(passage, excerpt) for excerpt in excerpts(passage.text, room)]:
            found.append(max(options, key=lambda one: coverage(question.request, one.text)))
    return question, found[:CANDIDATES]


def _from_the_first_step(sure: list[Candidate], question: Question) -> list[Candidate]:
    """Someone who asks how to do the whole of a procedure needs its beginning, not its best-worded step."""
    if not sure or sure[0].step is None or not asks("how_to", question.request):
        return sure
    best = sure[0]
    steps = [
        one
        for one in sure
        if one.step is not None
        and (one.passage.citation, one.passage.headings[:-1]) == (best.passage.citation, best.passage.headings[:-1])
        and coverage(question.request, one.text) >= coverage(question.request, best.text)
    ]
    return [min(steps, key=lambda one: one.step or 0), *sure]


def _without_last_tips(candidate: Candidate, question: Question) -> str:
    """A closing tip that adds nothing to what was asked is about something else."""
    blocks = prose.blocks(candidate.excerpt)
    whole = coverage(question.request, candidate.text)
    while blocks[-1].startswith("Tip:") and (rest := without_empty_promises(blocks[:-1])):
        if coverage(question.request, replace(candidate, excerpt="\n\n".join(rest)).text) < whole:
            break
        blocks = rest
    return "\n\n".join(blocks)


def _refused(brief: Brief, passage: Passage) -> set[str]:
    """A banned phrase is banned everywhere, but a figure that one document lacks may be right in another."""
    return {
        issue.excerpt
        for refusal in brief.refusals
        for issue in refusal.verdict.issues
        if issue.excerpt
        and issue.code not in WARNINGS
        and (issue.code is IssueCode.BANNED_PHRASE or passage.citation in refusal.draft.citations)
    }
