"""Checks a draft, and puts one that passes in the outbox. There is no other way in."""

from dataclasses import dataclass
from functools import partial

from temporalio import activity

from activities.once import once
from domain.drafts import Issue, IssueCode, Verdict
from domain.offers import upgrade_offer
from domain.outcomes import Step
from domain.temporal import Round
from domain.turns import Turn
from domain.validation import validate
from store import outbox
from store.database import Database


@dataclass(frozen=True)
class Validate:
    database: Database

    @activity.defn(name=Step.VALIDATE.value)
    async def run(self, attempt: Round) -> bool:
        """Whether the draft passed."""
        number = attempt.number
        turn = await once(self.database, attempt.turn, Step.VALIDATE, partial(_check, number), number)
        draft = turn.work.drafts[number]
        if not (draft and turn.work.verdicts[number].valid):
            return False
        async with self.database.tenant(attempt.turn.tenant) as tx:
            await outbox.put(tx, turn.id, draft)
        return True


async def _check(number: int, turn: Turn) -> Verdict:
    draft, account = turn.work.drafts[number], turn.work.account
    assert draft
    cited = [passage for passage in turn.work.passages if passage.citation in draft.citations]
    evidence = ["\n".join((one.title, *one.headings, one.text, one.url or "")) for one in cited]
    if draft.upgrade:
        evidence.append(upgrade_offer(turn.settings))
    if account and account.name:
        evidence.append(account.name)
    issues = validate(draft.text, question=turn.question, evidence=evidence, rules=turn.settings.replies).issues
    if not (cited or draft.upgrade) or set(draft.citations) != {passage.citation for passage in cited}:
        issues += (Issue(code=IssueCode.MISSING_CITATION),)
    return Verdict(issues=issues)
