"""The local classifier: rules for the certain, then trained heads, which must be sure to silence anyone."""

from dataclasses import dataclass
from pathlib import Path

from domain.triage import Category, Classification, Said, Signal, Thread
from engines.local import signals
from engines.local.examples import asides, shipped_examples
from engines.local.heads import features, probabilities, trained_heads
from engines.local.sentences import sentences
from retrieval.encoders import Encoder, Floats

_SUPPORT = tuple(category for category in Category if category.startswith("support_"))
_SILENT = (Category.SPAM, Category.SYSTEM, Category.RESOLVED)
# Categories that are handled alike. Doubt between two of them is no reason to call a person.
_KINDS = (_SUPPORT, _SILENT, (Category.FAN_MAIL,), (Category.UNKNOWN,))

_SURE_ENOUGH_TO_SILENCE = 0.8
_MAY_BE_A_REQUEST = 0.5
_IS_A_REQUEST = 0.8
_SIGNAL_HOLDS = 0.5
# Bounds the work for one turn. A turn with more is judged on its ends, and is never silenced.
_MAX_SENTENCES = 120


@dataclass(frozen=True)
class _Verdict:
    category: str
    confidence: float


class LocalClassifier:
    def __init__(self, encoder: Encoder, cache: Path) -> None:
        self._encoder = encoder
        self._heads = trained_heads(encoder, shipped_examples(), asides(), cache)

    def classify(self, thread: Thread) -> Classification:
        """Blocks, and may be called from several threads at once."""
        human = tuple(said for said in thread.messages if not self._is_automated(said))
        if thread.messages and not human:
            found = signals.pattern_signals(thread) - {Signal.ANGRY} | {Signal.AUTOMATED}
            return _classification(_Verdict(Category.SYSTEM, 1), found, by_rule=True)
        thread = thread.model_copy(update={"messages": human})
        found = signals.pattern_signals(thread)
        text = _text(thread)
        parts = sentences(text)
        if not parts:
            return _classification(_Verdict(Category.UNKNOWN, 1), found, by_rule=True)
        unread = len(parts) > _MAX_SENTENCES
        if unread:
            del parts[_MAX_SENTENCES // 2 : -_MAX_SENTENCES // 2]

        rows = features(self._encoder, [text, *parts])
        for signal, head in ((Signal.ANGRY, self._heads.angry), (Signal.WANTS_PERSON, self._heads.wants_person)):
            if probabilities(head, rows)[:, 1].max() >= _SIGNAL_HOLDS:
                found.add(signal)
        verdict = self._weigh(rows, parts)
        if verdict.category == Category.SPAM and any(map(signals.is_pitch, human)):
            found.add(Signal.VENDOR_OUTREACH)
        if verdict.category in _SILENT and (unread or not _may_silence(verdict, thread, found)):
            verdict = _Verdict(Category.UNKNOWN, 1 - verdict.confidence)
        return _classification(verdict, found, by_rule=False)

    def _is_automated(self, said: Said) -> bool:
        return signals.is_auto_reply(said) or signals.is_notification(said)

    def _weigh(self, rows: Floats, parts: list[str]) -> _Verdict:
        shares = probabilities(self._heads.category, rows[:1])[0]
        asking = probabilities(self._heads.request, rows[1:])[:, 1]
        whole = self._verdict(shares)
        if asking.max() < _MAY_BE_A_REQUEST:
            return whole
        requests = " ".join(part for part, p in zip(parts, asking, strict=True) if p >= _MAY_BE_A_REQUEST)
        focused = probabilities(self._heads.category, features(self._encoder, [requests]))[0]
        if whole.category in (*_SUPPORT, Category.UNKNOWN):
            return self._verdict((shares + focused) / 2)
        request = self._verdict(focused)
        if request.category in _SUPPORT and asking.max() >= _IS_A_REQUEST:
            return request
        return _Verdict(Category.UNKNOWN, float(asking.max()))

    def _verdict(self, shares: Floats) -> _Verdict:
        share = dict(zip(self._heads.categories, shares.tolist(), strict=True))
        kind = max(_KINDS, key=lambda kind: sum(share[category] for category in kind))
        return _Verdict(max(kind, key=share.__getitem__), sum(share[category] for category in kind))


def _text(thread: Thread) -> str:
    lines = []
    for said in thread.messages:
        stale = (thread.continues or signals.is_reply(said)) and said.text.strip()
        lines += [said.text] if stale else [signals.bare_subject(said), said.text]
    return "\n".join(dict.fromkeys(lines)).strip()


def _may_silence(verdict: _Verdict, thread: Thread, found: set[Signal]) -> bool:
    if found & {Signal.ANGRY, Signal.WANTS_PERSON}:
        return False
    if verdict.category == Category.SYSTEM and any(map(signals.is_passed_on, thread.messages)):
        return False
    return verdict.confidence >= _SURE_ENOUGH_TO_SILENCE


def _classification(verdict: _Verdict, found: set[Signal], *, by_rule: bool) -> Classification:
    return Classification(
        category=str(verdict.category),
        confidence=round(verdict.confidence, 3),
        classified_by="rule" if by_rule else "local",
        signals=tuple(signal for signal in Signal if signal in found),
    )
