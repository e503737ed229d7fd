"""The note that lets a person carry on without rereading the conversation."""

from collections.abc import Iterator
from textwrap import indent, shorten

from domain.accounts import Account
from domain.outcomes import Reason, Staff, Step
from domain.text import abridge
from domain.turns import Turn
from domain.wording import wording

_WORDS = wording("domain", "notes")
_HEADINGS: dict[str, str] = _WORDS["headings"]
_LINES: dict[str, str] = _WORDS["lines"]


def explain(reason: Reason) -> str:
    return str(_WORDS["reasons"][reason])


def write_note(turn: Turn, to: Staff, reason: Reason) -> str:
    parts = [
        (_HEADINGS["why"], "\n".join(_why(turn, to, reason))),
        (_HEADINGS["customer"], "\n".join(_customer(turn))),
        (_HEADINGS["asked"], "\n".join(filter(None, [turn.subject, abridge(turn.question, 1500)]))),
        (_HEADINGS["earlier"], "\n".join(f"{one.speaker}: {_brief(one.text)}" for one in turn.work.history[-4:])),
        (_HEADINGS["found"], "\n".join(_found(turn, reason))),
        (_HEADINGS["guidance"], "\n".join(f"{one.place}\n{indent(one.words, '  ')}" for one in turn.work.guidance)),
        *_drafts(turn),
    ]
    # Indented, a customer's words cannot pass for one of the note's own headings.
    return "\n".join(f"{heading}:\n{indent(text, '  ')}" for heading, text in parts if text)


def _why(turn: Turn, to: Staff, reason: Reason) -> Iterator[str]:
    yield explain(reason)
    if turn.last_failure:
        yield _LINES["failure"].format(step=turn.last_failure.step, code=turn.last_failure.code)
    if classification := turn.work.classification:
        yield _LINES["classified"].format(**dict(classification))
    if to is Staff.INSTRUCTOR and turn.settings.instructor:
        yield _LINES["instructor"].format(**dict(turn.settings.instructor))


def _customer(turn: Turn) -> Iterator[str]:
    senders = ", ".join(dict.fromkeys(message.sender for message in turn.messages if message.sender))
    if not senders:
        yield _LINES["no_sender"]
    elif turn.work.account:
        yield from _account(turn.work.account, senders)
    else:
        yield _LINES["no_account" if turn.verified_sender else "unverified"].format(sender=senders)


def _account(account: Account, sender: str) -> Iterator[str]:
    facts = [account.name, sender, account.plan and f"{account.plan} plan", *account.roles, account.vip and "VIP"]
    yield ", ".join(str(fact) for fact in facts if fact)
    for purchase in account.purchases[-5:]:
        yield ", ".join(str(fact) for fact in dict(purchase).values() if fact is not None)
    yield from (f"{name}: {_brief(value)}" for name, value in account.details.items())


def _found(turn: Turn, reason: Reason) -> Iterator[str]:
    if (Step.KNOWLEDGE, 1) not in turn.work.done:
        yield _LINES["search_failed" if reason in (Reason.STEP_FAILED, Reason.OVERDUE) else "not_searched"]
    elif not turn.work.passages:
        yield _LINES["nothing_found"]
    for passage in turn.work.passages[:3]:
        yield passage.place
        yield f"  {_brief(passage.text)}"


def _drafts(turn: Turn) -> Iterator[tuple[str, str]]:
    if turn.reply:
        yield _HEADINGS["maybe_sent" if turn.reply.claims else "unsent"], turn.reply.draft.text
    elif turn.work.refusals:
        last = turn.work.refusals[-1]
        issues = (f"{issue.code}: {_brief(issue.excerpt)}" for issue in last.verdict.issues)
        yield _HEADINGS["refused"], "\n".join([last.draft.text, "", *issues])


def _brief(text: str) -> str:
    return shorten(text[:1000], 200, placeholder=" …")
