"""Whether a whole reply may be sent: its words against its evidence, and its citations against its brief."""

from collections.abc import Iterator

from domain.drafts import Brief, Draft, Issue, IssueCode, Verdict
from domain.letters import Letter
from domain.replies import Replies
from domain.validation import LONGEST_REPLY, forbidden, sources, unsupported, validate
from domain.validation.courtesy import is_factual, strangers
from domain.validation.premises import Statement, statements
from domain.validation.sentences import sentences


def check(letter: Letter, brief: Brief, rules: Replies) -> Verdict:
    """Code's own sentences are no evidence, so they vouch for nothing that a writer says."""
    issues = [issue for text in letter.fixed for issue in forbidden(text, rules)]
    if letter.written:
        issues += _in_draft(letter.written, brief, rules)
    if (stray := _stray(letter)) or not letter.text.strip():
        issues += validate(stray, question=brief.question, evidence=(), rules=rules).issues
        issues.append(Issue(code=IssueCode.MISSING_CITATION))
    return Verdict(issues=tuple(dict.fromkeys(issues)), strict=rules.strict)


def to_entail(letter: Letter, brief: Brief) -> list[Statement]:
    """The writer's statements, each with premises from the sources that it names."""
    if not (draft := letter.written):
        return []
    if not draft.claims:
        return list(statements(sources.body(draft), sources.evidence_for(draft, brief)))
    return [one for claim in draft.claims for one in statements(claim.text, sources.named_by([claim], brief))]


def _stray(letter: Letter) -> str:
    """What is neither the writer's nor code's."""
    rest = letter.text.replace(letter.written.text, "\n", 1) if letter.written else letter.text
    for text in sorted(letter.fixed, key=len, reverse=True):
        rest = rest.replace(text, "\n", 1)
    return rest.strip()


def _in_draft(draft: Draft, brief: Brief, rules: Replies) -> Iterator[Issue]:
    told = "\n".join([*(one.text for one in brief.history if one.speaker == "customer"), brief.subject, brief.question])
    if len(draft.text) > LONGEST_REPLY:
        yield from validate(draft.text, question=told, evidence=(), rules=rules).issues
        return
    evidence, body = sources.evidence_for(draft, brief), sources.body(draft)
    yield from validate(body, question=told, evidence=evidence, rules=rules).issues
    # The customer reads the titles in the source lines too.
    yield from forbidden("\n".join(line for line in draft.text.splitlines() if line not in body), rules)
    name = brief.account.name if brief.account else None
    for stranger in strangers(body, f"{name or ''}\n{told}"):
        yield Issue(code=IssueCode.FABRICATION, excerpt=stranger)
    for excerpt in _uncited(draft, brief, evidence):
        yield Issue(code=IssueCode.MISSING_CITATION, excerpt=excerpt)
    narrower: dict[tuple[str, ...], list[str]] = {}
    for claim in draft.claims:
        if (named := sources.named_by([claim], brief)) and named != evidence:
            narrower.setdefault(named, []).append(claim.text)
    for named, texts in narrower.items():
        yield from unsupported("\n".join(texts), question=told, evidence=named)


def _uncited(draft: Draft, brief: Brief, evidence: tuple[str, ...]) -> Iterator[str]:
    """An empty excerpt is about the whole draft."""
    gathered = {passage.citation for passage in brief.passages}
    if not gathered.issuperset(draft.citations) or not (evidence or (draft.claims and "?" in draft.text)):
        yield ""
    yield from sources.wrong_source_lines(draft, evidence)
    for claim in draft.claims:
        if claim.text not in draft.text:
            yield ""
        elif sources.names_no_such_source(claim, draft, brief):
            yield claim.text
    # The local writer quotes, and makes no claims.
    if draft.claims or draft.engine != "local":
        for text in sources.uncovered(draft):
            yield from (text[slice(*one.span)] for one in sentences(text) if is_factual(one))
