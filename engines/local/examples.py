"""The labelled messages that the classifier learns from. `data/examples/README.md` describes them."""

from dataclasses import dataclass

from domain.triage import Category, Signal
from domain.wording import wording


@dataclass(frozen=True)
class Example:
    text: str
    category: str
    signal: Signal | None = None


def _themes(name: str) -> dict[str, list[str]]:
    themes = wording("engines.local", f"examples/{name}")
    return {theme: [line.replace(" | ", "\n") for line in lines.splitlines()] for theme, lines in themes.items()}


def shipped_examples() -> list[Example]:
    signals = {signal.value: signal for signal in Signal}
    return [
        Example(line, category.value, signals.get(theme))
        for category in Category
        for theme, lines in _themes(category).items()
        for line in lines
    ]


def asides() -> list[str]:
    """Sentences that ask for nothing and can stand in any message: greetings, background, signatures."""
    return [line for lines in _themes("asides").values() for line in lines]
