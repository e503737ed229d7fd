"""Taking what the validator refused out of a quotation, where that changes nothing that matters."""

import re
from collections.abc import Collection

from domain.wording import wording
from engines.local.writing.excerpts import is_warning, shows, without_empty_promises
from engines.local.writing.question import coverage
from retrieval import prose
from retrieval.prose import Kind

EM_DASH = "—"
_CODE = r"```.*?(?:```|\Z)|`[^`\n]*+`"
_CODE_OR_DASH = re.compile(rf"{_CODE}|(?P<dash> ?—++ ?)", re.DOTALL)
_PADDING = wording("engines.local.writing", "writer")["passage"]["padding"]
_CODE_OR_PADDING = re.compile(
    rf"{_CODE}|(?:^|(?<=[.!?:,-] )|(?<= so )|(?<= and )|(?<= but ))(?P<padding>{_PADDING})(?P<letter>\w)",
    re.DOTALL | re.MULTILINE,
)


def mend(quotation: str, refused: Collection[str], question: str) -> str | None:
    """The quotation without the refused excerpts, or None if it would lose a step, a warning or its answer."""
    if EM_DASH in refused:
        quotation = without_dashes(quotation)
    for excerpt in sorted(refused):
        quotation = _without_padding(quotation, excerpt)
    faults = [excerpt for excerpt in refused if excerpt in quotation]
    if not faults:
        return quotation
    kept = [_without_sentences(block, faults) for block in prose.blocks(quotation)]
    rest = "\n\n".join(without_empty_promises([block for block in kept if block]))
    if not rest or any(fault in rest for fault in faults):
        return None
    unmoored = shows("leans_back", rest) and not quotation.startswith(prose.sentences(rest)[0])
    return None if unmoored or coverage(question, rest) < coverage(question, quotation) else rest


def without_dashes(text: str) -> str:
    """Code keeps its dashes, since it would no longer work."""

    def punctuation(found: re.Match[str]) -> str:
        if not found["dash"]:
            return found[0]
        before, after = text[found.start() - 1 : found.start()], text[found.end() : found.end() + 1]
        in_a_sentence = (before.isalnum() or before in tuple(')`"”')) and after not in ("", "\n", "|")
        is_range = before.isdigit() and after.isdigit()
        return ", " if in_a_sentence and not is_range else re.sub("—+", "-", found[0])

    return _CODE_OR_DASH.sub(punctuation, text)


def _without_padding(text: str, fault: str) -> str:
    """Makes "Rest assured, it is kept." into "It is kept.", in steps and warnings too."""

    def opening(found: re.Match[str]) -> str:
        if not found["padding"] or fault not in found["padding"]:
            return found[0]
        return found["letter"].upper() if found["padding"][0].isupper() else found["letter"]

    return _CODE_OR_PADDING.sub(opening, text) if fault in text else text


def _without_sentences(block: str, faults: Collection[str]) -> str:
    kind = prose.kind(block)
    if kind in (Kind.CODE, Kind.TABLE):
        return block
    # The first sentence of an item or a warning is the thing itself, and only a remark after it may go.
    if kind in (Kind.STEPS, Kind.BULLETS):
        spare = [sentence for line in prose.lines(block) if "\n" not in line for sentence in prose.sentences(line)[1:]]
    else:
        spare = prose.sentences(block)[is_warning(block) :]
    for sentence in spare:
        fault = next((fault for fault in faults if fault in sentence), None)
        if fault and not (
            sentence.endswith(":") or shows("instruction", sentence) or shows("condition", sentence.replace(fault, ""))
        ):
            before, _, after = block.partition(sentence)
            block = (before + after[1:] if after.startswith(" ") else before.rstrip() + after).strip()
    return block
