"""Which of an account's facts a reply needs. The name, the addresses and the ids never leave."""

from collections.abc import Collection

from domain.drafts import Brief
from domain.wording import wording
from retrieval.terms import terms

_RULES = wording("engines.hosted", "account")
_MOST_PURCHASES = 5


def needed_facts(brief: Brief, allowed: Collection[str]) -> dict[str, object]:
    if not (account := brief.account):
        return {}
    asked = set(terms(f"{brief.subject}\n{brief.question}"))
    named = [one for one in account.purchases if (words := set(terms(one.product))) and words <= asked]
    newest = sorted(named or account.purchases, key=lambda one: str(one.purchased_on or ""), reverse=True)
    purchases = [one.model_dump(mode="json", exclude={"id"}, exclude_none=True) for one in newest[:_MOST_PURCHASES]]
    facts = {**account.details, "plan": account.plan, "roles": account.roles, "purchases": purchases}
    needed = {name for name in allowed if asked & _words(name)}
    if named:
        needed.add("purchases")
    # "Can I use funnels?" turns on the plan when the passage that answers it does.
    if brief.passages and "plan" in terms(brief.passages[0].text):
        needed.add("plan")
    return {name: facts[name] for name in allowed if name in needed and facts.get(name)}


def _words(fact: str) -> set[str]:
    return set(terms(_RULES["words"].get(fact, fact.replace("_", " ")))) - set(terms(_RULES["names"]["filler"]))
