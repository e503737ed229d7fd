"""From the chances of a message and of its sentences to one category. Silence needs the most evidence."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from domain.triage import SILENT, Category
from engines.local.examples import ASIDE

Chances = Mapping[str, float]

SUPPORT = tuple(category for category in Category if category.startswith("support_"))
# Categories that are handled alike. Doubt between two of them is no reason to call a person.
_KINDS = (SUPPORT, SILENT, (Category.FAN_MAIL,), (Category.UNKNOWN,))

# Routing's default threshold: below it, a person gets the message.
_ACTED_ON = 0.5
_SURE_ENOUGH_TO_SILENCE = 0.8
# One sentence that is this surely a request overrules the rest of its message.
_OVERRULES: Chances = {Category.RESOLVED: 0.8, Category.FAN_MAIL: 0.9, Category.UNKNOWN: 0.9}
# Pitches and notices are full of sentences that look like requests alone, so one of those only calls a person.
_FORBIDS_SILENCE = 0.97
# In a message this surely silent, a line such as "Password changed" counts only if it is in someone's own voice.
_BEYOND_DOUBT = 0.98


@dataclass(frozen=True)
class Verdict:
    category: str
    confidence: float


def share(chances: Chances, labels: Iterable[str]) -> float:
    return sum(chances[label] for label in labels)


def scaled(chances: Chances, factors: Chances) -> Chances:
    """The chances after further evidence, which multiplies the odds of some labels."""
    odds = {label: chance * factors.get(label, 1) for label, chance in chances.items()}
    total = sum(odds.values())
    return {label: value / total for label, value in odds.items()}


def blended(views: Sequence[Chances]) -> Chances:
    """The mean of several readings of one message, which as a whole cannot be an aside."""
    messages = [scaled(view, {ASIDE: 0}) for view in views]
    return {label: sum(view.get(label, 0) for view in messages) / len(views) for label in views[0]}


def among_own(own: Chances) -> Verdict:
    """For a tenant that has only its own labels. What is like none of them is `unknown`."""
    chances = _joined(own, {Category.UNKNOWN: 1})
    category = max(own, key=chances.__getitem__) if chances[Category.UNKNOWN] < _ACTED_ON else Category.UNKNOWN
    return Verdict(category, chances[category])


def weigh(
    message: Chances,
    sentences: Sequence[Chances],
    *,
    ruled_out: Collection[str],
    voiced: Sequence[Chances] = (),
    own: Chances | None = None,
) -> Verdict:
    """`ruled_out` names the silent categories that other evidence forbids.

    `voiced` are the sentences in which the writer asks, or speaks of themselves. `own` is from the tenant's examples.
    """
    if own:
        message = _joined(own, message)
        category = max(own, key=message.__getitem__)
        # The tenant's word stands against the shipped examples, but not against the guards on silence.
        if sum(own.values()) >= _ACTED_ON and category not in SILENT:
            return Verdict(category, max(message[category], _ACTED_ON if category in SUPPORT else 0))
    category = _likeliest(message)
    request = max(sentences, key=lambda sentence: share(sentence, SUPPORT))
    asking = share(request, SUPPORT)
    if category in _OVERRULES and asking >= _OVERRULES[category]:
        message = blended([message, request, request])
        category = max(SUPPORT, key=message.__getitem__)

    confidence = message[category]
    if category in SUPPORT:
        # The knowledge search is the better judge of whether there is an answer.
        return Verdict(category, max(confidence, _ACTED_ON))
    if category == Category.FAN_MAIL:
        # A person reads it either way, and the instructor is the likeliest to want it.
        return Verdict(category, max(confidence, _ACTED_ON))
    if category not in SILENT:
        return Verdict(category, confidence)
    if category in ruled_out:
        return Verdict(Category.UNKNOWN, scaled(message, dict.fromkeys(SILENT, 0))[Category.UNKNOWN])
    silent = share(message, SILENT)
    heard = voiced if silent >= _BEYOND_DOUBT else sentences
    if silent >= _SURE_ENOUGH_TO_SILENCE and all(share(one, SUPPORT) < _FORBIDS_SILENCE for one in heard):
        return Verdict(category, max(confidence, _ACTED_ON))
    # Probably right, and not sure enough to act on, so a person looks.
    return Verdict(category, min(confidence, _ACTED_ON - 0.01))


def _joined(own: Chances, otherwise: Chances) -> Chances:
    """`otherwise` shares out the chance that none of the tenant's labels fits."""
    rest = max(1 - sum(own.values()), 0)
    return {label: own.get(label, 0) + rest * otherwise.get(label, 0) for label in {**otherwise, **own}}


def _likeliest(chances: Chances) -> str:
    kind = max(_KINDS, key=lambda kind: share(chances, kind))
    return max(kind, key=chances.__getitem__)
