"""Cortex-M4 code on named values: reads a schedule, and tidies its loads and stores.

A schedule is the output of search/schedule.c, which describes its lines.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gen.hash.ranges import MEMORY, REGISTER, Instruction, Place, live_sets

LOAD, STORE = "ldr.w {}, {}", "str.w {1}, {0}"


class Line(NamedTuple):
    """`value` is what an operation defines or a transfer moves."""

    verb: str
    value: Place
    operands: tuple[Place, ...] = ()


def schedule(name: str, iteration: int) -> Iterator[Line]:
    """One iteration of a schedule in the folder search."""

    def place(word: str) -> Place:
        return Place(word.rstrip("'"), iteration - word.count("'"))

    for text in (Path(__file__).parent / "search" / name).read_text("utf-8").splitlines():
        match text.split():
            case [value, "=", verb, *operands]:
                yield Line(verb, place(value), tuple(place(o) for o in operands if o[0] != "@"))
            case ["load" | "store" as verb, value]:
                yield Line(verb, place(value))


def load(value: Place) -> Instruction:
    return Instruction(LOAD, (value,), (value._replace(file=MEMORY),))


def store(value: Place) -> Instruction:
    return Instruction(STORE, (value._replace(file=MEMORY),), (value,))


def _stall(first: Instruction, second: Instruction) -> int:
    return first.text == LOAD and second.text not in (LOAD, STORE)


def pair_loads(code: list[Instruction], live_out: set[Place], registers: int) -> None:
    """Moves loads up and stores down, as far as registers last, so that fewer loads stall."""
    for mover in [i for text in (LOAD, STORE, LOAD) for i in code if i.text == text]:
        live = live_sets(code, {place for place in live_out if place.file == REGISTER})
        at = best = next(k for k, other in enumerate(code) if other is mover)
        code.pop(at)
        step, least = (-1 if mover.text == LOAD else 1), 2
        while 0 < at < len(code):
            before, after = code[at - 1], code[at]
            cost = _stall(before, mover) + _stall(mover, after) - _stall(before, after)
            if cost < least or (cost == least and step < 0):
                best, least = at, cost
            crossed = before if step < 0 else after
            used = sum(place.file == REGISTER for place in live[at - 1 if step < 0 else at + 2])
            if used >= registers or mover.writes[0] in crossed.reads + crossed.writes:
                break
            if mover.reads[0] in crossed.writes:
                break
            at += step
        code.insert(best, mover)


def _narrow(line: str) -> str | None:
    """The 16-bit form of a load or store, if it has one."""
    match = re.fullmatch(r"(?:ldr|str)\.w r[0-7], \[(r[0-7]|sp)(?:, #(\d+))?\]", line)
    if match and int(match[2] or 0) < (1024 if match[1] == "sp" else 128):
        return line.replace(".w", ".n")
    return None


def narrowed(lines: Sequence[str]) -> list[str]:
    """Shortens loads and stores in pairs, so that the code stays word-aligned. At most two
    instructions lie between the two, and neither is a load, which would lose its overlap."""
    result = list(lines)
    for first in range(len(result)):
        short = _narrow(result[first])
        for second in range(first + 1, min(first + 4, len(result)) if short else 0):
            if other := _narrow(result[second]):
                result[first], result[second] = short or "", other
            if other or not result[second].startswith(("eor", "and", "bic", "str")):
                break
    return result
