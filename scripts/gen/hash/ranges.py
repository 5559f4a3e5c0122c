"""Straight-line code on named values, and the assignment of registers and slots to them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gen.hash.colouring import colour

REGISTER, MEMORY = "register", "memory"


class Place(NamedTuple):
    """A value of one iteration, in a register or in a slot."""

    name: str
    iteration: int
    file: str = REGISTER


class Instruction(NamedTuple):
    """`text` has a field for each place written and then for each place read."""

    text: str
    writes: tuple[Place, ...] = ()
    reads: tuple[Place, ...] = ()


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


def indented(lines: Sequence[str]) -> str:
    return "\n".join(line if line.endswith(":") else f"    {line}" for line in lines)
