"""Whether a whole reply may be sent: its words against its evidence, and its citations against its brief."""

from domain.drafts import Brief, Issue, IssueCode, Verdict
from domain.letters import Letter
from domain.replies import Replies
from domain.validation import validate


def check(letter: Letter, brief: Brief, rules: Replies) -> Verdict:
    cited = [passage for passage in brief.passages if passage.citation in letter.citations]
    evidence = ["\n".join((one.title, *one.headings, one.text, one.url or "")) for one in cited]
    if brief.account and brief.account.name:
        evidence.append(brief.account.name)
    issues = validate(letter.text, question=brief.question, evidence=[*evidence, *letter.fixed], rules=rules).issues
    claimed = {place for claim in letter.written.claims for place in claim.passages} if letter.written else set()
    invented = set(letter.citations) - {one.citation for one in cited} or claimed - set(range(len(brief.passages)))
    if letter.written and (invented or not cited):
        issues += (Issue(code=IssueCode.MISSING_CITATION),)
    return Verdict(issues=issues)
