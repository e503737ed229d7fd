"""What a draft says that it rests on: its source lines, and the sources that each of its claims names."""

import re
from collections.abc import Iterator, Sequence

from domain.accounts import Account
from domain.drafts import Brief, Claim, Draft
from domain.knowledge import Citation, Passage
from domain.wording import wording

_ACCOUNT = wording("domain", "validation_facts")["account"]
_SOURCE_LINE = re.compile(r"^Sources?:(.*)$", re.MULTILINE | re.IGNORECASE)
_WORD = re.compile(r"\w+")


def evidence_for(draft: Draft, brief: Brief) -> tuple[str, ...]:
    """All that its claims name. A draft without claims rests on each passage of the documents that it cites."""
    if not draft.claims:
        return tuple(_text(passage) for passage in brief.passages if passage.citation in draft.citations)
    return named_by(draft.claims, brief)


def named_by(claims: Sequence[Claim], brief: Brief) -> tuple[str, ...]:
    places = {place for claim in claims for place in claim.passages}
    texts = [_text(passage) for place, passage in enumerate(brief.passages) if place in places]
    if brief.account and any(claim.account for claim in claims):
        texts.append("\n".join(_facts(brief.account)))
    return tuple(texts)


def names_no_such_source(claim: Claim, draft: Draft, brief: Brief) -> bool:
    """A passage that the customer is not shown as a source counts as none."""
    cited = {place for place, passage in enumerate(brief.passages) if passage.citation in draft.citations}
    return not cited.issuperset(claim.passages) or (claim.account and not brief.account)


def body(draft: Draft) -> str:
    """Without the source lines that are right."""
    return _SOURCE_LINE.sub(
        lambda line: "" if any(_cites(line[1], one) for one in draft.citations) else line[0], draft.text
    )


def wrong_source_lines(draft: Draft, evidence: Sequence[str]) -> Iterator[str]:
    """An article may have a line such as "Source: Google" of its own."""
    lines = (match[0] for match in _SOURCE_LINE.finditer(body(draft)))
    return (line for line in lines if "://" in line or not any(line in text for text in evidence))


def uncovered(draft: Draft) -> Iterator[str]:
    """The stretches of its body that belong to no claim with a source."""
    rest = body(draft)
    for claim in draft.claims:
        if (claim.passages or claim.account) and claim.text and claim.text in rest:
            before, _, rest = rest.partition(claim.text)
            yield before
    yield rest


def _cites(line: str, citation: Citation) -> bool:
    """A writer may mend the punctuation of a title. The link must be exact."""
    title = line.strip().removesuffix(f" ({citation.url})")
    return title == citation.url or _WORD.findall(title) == _WORD.findall(citation.title)


def _text(passage: Passage) -> str:
    return "\n".join((passage.title, *passage.headings, passage.text, "", passage.url or ""))


def _facts(account: Account) -> Iterator[str]:
    """Whether someone is a VIP is the tenant's own business, so it is left out."""
    own = {"name": account.name, "plan": account.plan, "role": ", ".join(account.roles)}
    for name, value in (own | {"address": ", ".join(account.addresses)} | account.details).items():
        if value:
            yield _ACCOUNT["fact"].format(name=name.replace("_", " "), value=value)
    for purchase in account.purchases:
        given = purchase.model_dump(mode="json", exclude_none=True)
        yield " ".join(words.format(given[name]) for name, words in _ACCOUNT["purchase"].items() if name in given) + "."
