"""The check that every reply passes before it is sent: pure rules, with no model."""

from collections.abc import Sequence

from domain.drafts import Issue, IssueCode, Verdict
from domain.settings import Replies
from domain.validation.phrases import banned
from domain.validation.sentences import unbroken


def validate(text: str, *, question: str, evidence: Sequence[str], rules: Replies) -> Verdict:
    """What is wrong with a reply that may rely on `evidence` and on nothing else."""
    if not any(token.is_word for token in unbroken(text).tokens):
        return Verdict(issues=(Issue(code=IssueCode.FABRICATION), Issue(code=IssueCode.TOO_SHORT)))
    issues = [
        Issue(code=IssueCode.BANNED_PHRASE, excerpt=text[a:b]) for a, b in banned(text, rules.banned_phrases)
    ]
    known = set(unbroken("\n".join(evidence)).keys)
    issues += [
        Issue(code=IssueCode.FABRICATION, excerpt=text[token.start : token.end])
        for token in unbroken(text).tokens
        if token.key not in known and ("://" in token.key or "@" in token.key[1:])
    ]
    if len(text.split()) < rules.min_words:
        issues.append(Issue(code=IssueCode.TOO_SHORT))
    if len(text.split()) > rules.max_words:
        issues.append(Issue(code=IssueCode.TOO_LONG))
    return Verdict(issues=tuple(issues))
