"""Evidence for and against silence that the heads cannot learn from short examples without senders."""

from collections.abc import Sequence

from domain.triage import Category, Said
from engines.local import signals

# Enough to settle a doubtful reading, and too little to overturn a sure one.
_CLUE = 20
_HINT = 4


def odds(messages: Sequence[Said], text: str) -> dict[str, float]:
    """What to multiply the odds of some categories by."""
    if all(signals.from_machine(said) and not signals.is_passed_on(said) for said in messages):
        return {Category.SYSTEM: _CLUE}
    customer = signals.needs_help(text)
    forwarded = any(map(signals.is_passed_on, messages))
    person = customer or signals.asks(text) or any(map(signals.is_forwarded, messages))
    # Customers write from billing@ and it@ too, but then they ask for something or speak of themselves.
    impersonal = all(map(signals.from_department, messages)) and not (
        customer or forwarded or signals.is_personal(text)
    )
    return {
        Category.SYSTEM: (1 if impersonal else 1 / _CLUE) if person else (_HINT if impersonal else 1),
        Category.SPAM: 1 / _CLUE if customer else 1,
        Category.FAN_MAIL: _HINT if signals.only_praises(text) else 1,
    }


def ruled_out(messages: Sequence[Said], text: str) -> tuple[str, ...]:
    """The categories under which this turn must not be silenced, however sure the heads are."""
    forbidden = {
        Category.SYSTEM: any(map(signals.is_passed_on, messages)),
        Category.SPAM: signals.needs_help(text),
        Category.RESOLVED: not signals.closes(text),
    }
    return tuple(category for category, holds in forbidden.items() if holds)
