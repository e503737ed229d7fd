"""The stretches of a section that make sense when quoted alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from domain.wording import wording
from retrieval import prose
from retrieval.prose import Kind

MAX_WORDS = 150
_RULES = wording("engines.local.writing", "writer")["passage"]


def shows(pattern: str, text: str) -> bool:
    return re.search(_RULES[pattern], text) is not None


def instructions(text: str) -> int:
    return sum(shows("instruction", sentence) for sentence in prose.sentences(text))


def is_procedure(block: str) -> bool:
    """Help articles write steps as bullets as often as they number them."""
    if prose.kind(block) is Kind.BULLETS:
        return instructions(block) * 3 >= len(prose.items(block))
    return prose.kind(block) is Kind.STEPS or is_step_heading(block)


def is_step_heading(block: str) -> bool:
    """A heading of a procedure whose steps were kept in one section."""
    return "\n" not in block and block.endswith(":") and prose.is_step(block)


def is_warning(block: str) -> bool:
    return prose.kind(block) is Kind.NOTE and not block.startswith("Tip:")


@dataclass(frozen=True)
class _Unit:
    """Blocks that are quoted together or not at all."""

    blocks: tuple[str, ...]
    part: bool = False
    """A few rows or items of a longer block, which would repeat its header if joined to the next."""


def excerpts(text: str, room: int = 2 * MAX_WORDS) -> list[str]:
    """One excerpt from each place where a quotation may start, in the section's order.

    Steps under headings stay together up to `room` words. A list of steps is never cut.
    """
    limit = min(room, MAX_WORDS)
    units = list(_units(without_empty_promises(prose.blocks(text)), limit, room))
    found = []
    for start, first in enumerate(units):
        blocks = list(first.blocks)
        for unit in units[start + 1 :]:
            # Steps are what the sentences before them lead up to, so they are worth a longer reply.
            promised = is_procedure(unit.blocks[0])
            most = room if promised and not any(map(is_procedure, blocks)) and unit is units[start + 1] else limit
            if first.part or unit.part or word_count(*blocks, *unit.blocks) > most:
                break
            blocks += unit.blocks
        if any(map(is_procedure, blocks)) or instructions("\n".join(blocks)):
            before = [block for unit in units[:start] for block in unit.blocks]
            after = [block for unit in units[start + 1 :] for block in unit.blocks]
            blocks = [*_warnings(before, blocks), *blocks, *_warnings(after, blocks)]
        if blocks := without_empty_promises(blocks):
            found.append("\n\n".join(blocks))
    # A tip above an article's first paragraph is an aside, and seldom the place to start.
    return sorted(dict.fromkeys(found), key=lambda excerpt: excerpt.startswith("Tip:"))


def _warnings(others: list[str], quoted: list[str]) -> list[str]:
    """What a customer must know before following the quoted steps. Under step headings, a note is its step's."""
    whole = any(map(is_procedure, quoted)) and not any(map(is_step_heading, others))
    wanted = (block for block in others if is_warning(block) and (whole or not block.startswith("Note:")))
    return [block for block in dict.fromkeys(wanted) if block not in quoted]


def word_count(*blocks: str) -> int:
    return sum(len(prose.without_addresses(block).split()) for block in blocks)


def without_empty_promises(blocks: list[str]) -> list[str]:
    """Drops closing sentences that introduce something which does not follow."""
    blocks = list(blocks)
    while blocks and prose.kind(blocks[-1]) in (Kind.PARAGRAPH, Kind.NOTE):
        last = prose.sentences(blocks[-1])[-1]
        if not last.endswith(":") and ("://" in last or not shows("announces", last)):
            break
        if rest := blocks.pop().removesuffix(last).rstrip():
            blocks.append(rest)
    return blocks


def _units(blocks: list[str], limit: int, room: int) -> Iterator[_Unit]:
    starts = [at for at, block in enumerate(blocks) if is_step_heading(block)]
    if len(starts) > 1:
        yield from _units(blocks[: starts[0]], limit, room)
        cuts = starts[:1] if word_count(*blocks[starts[0] :]) <= room else starts
        yield from (_Unit(tuple(blocks[start:end])) for start, end in pairwise([*cuts, len(blocks)]))
        return
    groups: list[list[str]] = []
    for block in blocks:
        if groups and _depends(block, groups[-1]):
            groups[-1].append(block)
        else:
            groups.append([block])
    for group in groups:
        if word_count(*group) <= limit or any(map(is_procedure, group)) or instructions("\n".join(group)) > 1:
            yield _Unit(tuple(group))
        else:
            yield from _divided(group, limit)


def _depends(block: str, before: list[str]) -> bool:
    kind = prose.kind(block)
    if before[-1].endswith(":") or kind is Kind.CODE or is_warning(block):
        return True
    if kind is Kind.PARAGRAPH:
        in_a_procedure = shows("instruction", block) and instructions(before[-1]) > 0
        return in_a_procedure or shows("leans_back", block)
    # Steps go on after a note that interrupts them.
    return is_procedure(block) and any(map(is_procedure, before)) and not block.startswith("1. ")


def _divided(group: list[str], limit: int) -> Iterator[_Unit]:
    """Long prose, lists and tables in pieces, each piece of a list under its introduction."""
    warnings = tuple(filter(is_warning, group[1:]))
    for before, block in zip(["", *group], group, strict=False):
        lead = (before,) if before.endswith(":") else ()
        match prose.kind(block):
            case Kind.TABLE:
                rows = block.split("\n")
                for piece in _runs(rows[2:], "\n", limit):
                    yield _Unit((*lead, "\n".join([*rows[:2], piece]), *warnings), part=True)
            case Kind.BULLETS:
                for piece in _runs(prose.items(block), "\n", limit):
                    yield _Unit((*lead, piece, *warnings), part=True)
            case Kind.PARAGRAPH if word_count(block) > limit:
                yield from (_Unit((piece, *warnings)) for piece in _runs(prose.sentences(block), " ", limit))
            case _ if not block.endswith(":") and block not in warnings:
                yield _Unit((*lead, block, *warnings))


def _runs(pieces: list[str], joint: str, limit: int) -> Iterator[str]:
    held: list[str] = []
    for piece in pieces:
        room = limit if shows("leans_back", piece) else limit * 2 // 3
        if held and word_count(*held, piece) > room:
            yield joint.join(held)
            held = []
        held.append(piece)
    if held:
        yield joint.join(held)
