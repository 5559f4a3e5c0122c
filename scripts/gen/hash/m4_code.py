"""Cortex-M4 code on named values: reads a schedule, and assigns registers and slots.

A schedule is the output of search/schedule.c, which describes its lines.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gen.hash.colouring import colour

REGISTER, MEMORY = "register", "memory"
LOAD, STORE = "ldr.w {}, {}", "str.w {1}, {0}"


class Place(NamedTuple):
    """A value of one iteration, in a register or in a slot."""

    name: str
    iteration: int
    file: str = REGISTER


class Line(NamedTuple):
    """`value` is what an operation defines or a transfer moves."""

    verb: str
    value: Place
    operands: tuple[Place, ...] = ()


class Instruction(NamedTuple):
    """`text` has a field for each place written and then for each place read."""

    text: str
    writes: tuple[Place, ...] = ()
    reads: tuple[Place, ...] = ()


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


def live_sets(code: Sequence[Instruction], live_out: set[Place]) -> list[set[Place]]:
    """What is live before each instruction, and at the end."""
    sets = [live_out]
    for instruction in reversed(code):
        sets.append(sets[-1].difference(instruction.writes).union(instruction.reads))
    return sets[::-1]


def without_dead(code: Sequence[Instruction], live_out: set[Place]) -> list[Instruction]:
    """Drops instructions whose results nothing reads."""
    kept, live = [], set(live_out)
    for instruction in reversed(code):
        if not instruction.writes or not live.isdisjoint(instruction.writes):
            kept.append(instruction)
            live = live.difference(instruction.writes).union(instruction.reads)
    return kept[::-1]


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


class Ranges:
    """The live ranges of straight-line code, numbered, and which of them overlap."""

    def __init__(self, code: Sequence[Instruction]) -> None:
        self.code = code
        self.files: list[str] = []
        self.fields: list[list[int]] = []  # the range in each field of each instruction
        self._clashes: list[tuple[int, int]] = []
        self._same: dict[int, int] = {}
        self._colours: dict[int, int] = {}
        live: defaultdict[str, dict[Place, int]] = defaultdict(dict)
        for instruction in reversed(code):
            fields = [self._find(live[place.file], place) for place in instruction.writes]
            for place, number in zip(instruction.writes, fields, strict=True):
                del live[place.file][place]
                self._clashes += [(number, other) for other in live[place.file].values()]
            fields += [self._find(live[place.file], place) for place in instruction.reads]
            self.fields.append(fields)
        self.fields.reverse()
        if any(live.values()):
            raise ValueError(f"read but never written: {live}")

    def _find(self, live: dict[Place, int], place: Place) -> int:
        if place not in live:
            live[place] = len(self.files)
            self.files.append(place.file)
        return live[place]

    def at(self, instruction: Instruction) -> list[int]:
        return self.fields[self.code.index(instruction)]

    def in_order(self, *instructions: Instruction) -> dict[int, int]:
        """For `assign`: fixes the places of each instruction at 0, 1, 2 and so on."""
        return {n: k for i in instructions for k, n in enumerate(self.at(i))}

    def tie(self, first: Instruction, second: Instruction) -> None:
        """Makes two instructions agree on their places, as the two ends of a loop must."""
        self._same.update(zip(self.at(second), self.at(first), strict=True))

    def assign(self, file: str, count: int, fixed: Mapping[int, int] | None = None) -> bool:
        """Gives each range of a file one of `count` numbers, if it can."""
        order = [self._same.get(n, n) for n, of in enumerate(self.files) if of == file]
        graph: dict[int, set[int]] = {n: set() for n in order}
        for pair in self._clashes:
            if self.files[pair[0]] == file:
                a, b = (self._same.get(n, n) for n in pair)
                graph[a].add(b)
                graph[b].add(a)
        colours = colour(graph, list(graph), count, fixed or {})
        self._colours.update(colours or {})
        return colours is not None

    def render(self, names: Mapping[str, Sequence[str]]) -> list[str]:
        """The lines of assembly, given what each file calls its places."""
        lines = []
        for instruction, fields in zip(self.code, self.fields, strict=True):
            words = [names[self.files[n]][self._colours[self._same.get(n, n)]] for n in fields]
            lines += instruction.text.format(*words).splitlines()
        return lines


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


def indented(lines: Sequence[str]) -> str:
    return "\n".join(line if line.endswith(":") else f"    {line}" for line in lines)


def rotated(operand: str, right: int) -> str:
    return f"{operand}, ror #{right % 32}" if right % 32 else operand
