"""The check that every reply passes before it is sent: pure rules, with no model."""

from collections.abc import Iterable, Sequence
from itertools import islice

from domain.drafts import Issue, IssueCode, Verdict
from domain.replies import Replies
from domain.text import abridge
from domain.validation.clauses import clauses
from domain.validation.conduct import actions, commentary, leaks
from domain.validation.evidence import Evidence
from domain.validation.fabrication import fabrications
from domain.validation.phrases import banned
from domain.validation.sentences import Sentence, Span, sentences

# About 3,000 words. This bounds the time that any reply can take.
LONGEST_REPLY = 20_000
_LONGEST_QUESTION = 3_000
# More findings of one kind tell the writer nothing new.
_MOST_ISSUES = 10


def validate(text: str, *, question: str, evidence: Sequence[str], rules: Replies) -> Verdict:
    """What is wrong with a reply that may rely on `evidence` and on nothing else."""
    # Length alone is only a warning, so these two carry an error as well.
    if len(text) > LONGEST_REPLY:
        return Verdict(issues=(Issue(code=IssueCode.FABRICATION), Issue(code=IssueCode.TOO_LONG)))
    if not any(map(str.isalnum, text)):
        return Verdict(issues=(Issue(code=IssueCode.MISSING_CITATION), Issue(code=IssueCode.TOO_SHORT)))
    given, asked = Evidence(evidence), Evidence([abridge(question, _LONGEST_QUESTION)])
    whole = sentences(text)
    own = [sentence for sentence in whole if not (given.quotes(sentence) or _cites(sentence, given))]
    found = {
        IssueCode.INTERNAL_LEAK: leaks(text, own, given, asked.text),
        IssueCode.META_COMMENTARY: commentary(own, given),
        IssueCode.BANNED_PHRASE: banned(text, whole, rules.banned_phrases),
        IssueCode.UNBACKED_ACTION: actions(list(clauses(own)), given),
        IssueCode.FABRICATION: fabrications(text, own, given, asked),
    }
    issues = [issue for code, spans in found.items() for issue in _issues(code, text, spans)]
    words = sum(any(map(str.isalnum, word)) for word in text.split())
    if words < rules.min_words:
        issues.append(Issue(code=IssueCode.TOO_SHORT))
    if words > rules.max_words:
        issues.append(Issue(code=IssueCode.TOO_LONG))
    return Verdict(issues=tuple(issues))


def _cites(sentence: Sentence, evidence: Evidence) -> bool:
    """Whether this is "Source: <title> (<link>)" with a title from the evidence. Links are checked apart."""
    title = [token for token in sentence.tokens[2:] if "://" not in token.key]
    return sentence.keys[:2] == ["source", ":"] and evidence.has(Sentence(sentence.source, title))


def _issues(code: IssueCode, text: str, spans: Iterable[Span]) -> list[Issue]:
    excerpts = (text[start:end] for start, end in sorted(islice(spans, _MOST_ISSUES)))
    return [Issue(code=code, excerpt=excerpt) for excerpt in dict.fromkeys(excerpts)]
