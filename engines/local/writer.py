"""The local writer: quotes the passage that answers, with its citation, or abstains."""

from dataclasses import replace

from domain.accounts import Account
from domain.drafts import WARNINGS, Brief, Draft, IssueCode
from domain.knowledge import Passage
from domain.settings import Replies
from domain.wording import wording
from engines.local.confidence import CANDIDATES, Candidate, confidences, coverage
from engines.local.excerpts import excerpts, shows
from engines.local.mending import EM_DASH, mend, without_dashes
from engines.local.question import Question, read_question
from retrieval import prose
from retrieval.encoders import Encoder, Reranker
from retrieval.prose import Kind

_WORDING = wording("engines.local", "writer")


class LocalWriter:
    """Calls block, and keep no state, so threads may share one writer."""

    def __init__(self, encoder: Encoder, reranker: Reranker) -> None:
        self._encoder = encoder
        self._reranker = reranker

    def write(self, brief: Brief, rules: Replies) -> Draft | None:
        question, found = candidates(brief)
        if not question.request or not found:
            return None
        mended = [mend(one.excerpt, _refused(brief, one.passage), question.request) for one in found]
        # One that cannot be mended is still judged, or the next best would seem better than it is.
        found = [replace(one, excerpt=text or one.excerpt) for one, text in zip(found, mended, strict=True)]
        sureness = confidences(question, found, self._encoder, self._reranker)
        sent_back = {refusal.draft.text for refusal in brief.refusals}
        for at in (-sureness).argsort(kind="stable"):
            if mended[at] and sureness[at] >= rules.min_confidence:
                draft = _draft(found[at], brief)
                if draft.text not in sent_back:
                    return draft
        return None


def candidates(brief: Brief) -> tuple[Question, list[Candidate]]:
    """The question, and from each of the first passages the excerpt that has most of its words."""
    best = "\n".join(Candidate(passage, passage.text).text for passage in brief.passages[:3])
    question = read_question(brief.question, brief.subject, best)
    found = []
    for passage in brief.passages:
        if options := [Candidate(passage, excerpt) for excerpt in excerpts(passage.text)]:
            found.append(max(options, key=lambda one: coverage(question.request, one.text)))
    return question, found[:CANDIDATES]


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


def _draft(candidate: Candidate, brief: Brief) -> Draft:
    passage = candidate.passage
    refused = _refused(brief, passage)
    title = without_dashes(passage.title) if EM_DASH in refused else passage.title
    source = _WORDING["source_with_url" if passage.url else "source"].format(title=title, url=passage.url)
    opening = [_greeting(brief.account), _heading(candidate)]
    parts = [line for line in opening if line and not any(excerpt in line for excerpt in refused)]
    text = "\n\n".join([*parts, candidate.excerpt, source])
    return Draft(text=text, citations=(passage.citation,), engine="local")


def _greeting(account: Account | None) -> str:
    name = account.name or "" if account else ""
    family, _, given = name.partition(",")
    # "Ruiz, Ana" puts the first name last, and "Ana Ruiz, PhD" does not.
    words = given.split() if given.strip() and len(family.split()) == 1 else family.split()
    names = [word for word in words if word.lower().rstrip(".") not in _WORDING["honorifics"]]
    only_a_surname = len(names) == 1 and len(words) > 1
    if not names or only_a_surname or "@" in name:
        return ""
    return str(_WORDING["greeting"].format(name=names[0]))


def _heading(candidate: Candidate) -> str:
    """A bare list needs its subject, and a "Yes." needs the question that it says yes to."""
    heading = candidate.heading
    if shows("verdict", candidate.excerpt):
        return heading
    if candidate.passage.headings and prose.kind(candidate.excerpt) not in (Kind.PARAGRAPH, Kind.NOTE):
        return heading if heading.endswith(("?", ":", ".")) else f"{heading}:"
    return ""
