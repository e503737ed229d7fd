"""The labelled messages that the classifier learns from. `data/examples/README.md` describes them."""

from dataclasses import dataclass

from domain.triage import Category, Signal
from domain.wording import wording
from engines.local.signals import meant

# The label of a sentence that asks for nothing and can stand in any message: a greeting, background, a signature.
ASIDE = "asides"


@dataclass(frozen=True)
class Example:
    text: str
    label: str
    signal: Signal | None = None


def shipped_examples() -> list[Example]:
    signals = {signal.value: signal for signal in Signal}
    return [
        Example(meant(line.replace(" | ", "\n")), str(label), signals.get(theme))
        for label in (*Category, ASIDE)
        for theme, lines in wording("engines.local", f"examples/{label}").items()
        for line in lines.splitlines()
    ]
