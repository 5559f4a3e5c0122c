"""Turns a straight-line program over 32-bit words into a Cortex-M4 routine.

A routine takes pointers in r0, r1 and so on, may change every register, and keeps what does not
fit in registers at the bottom of its caller's stack frame. Allocation evicts the word whose next
use is furthest away (Belady). Loads and stores then move next to one another, where they overlap.
"""

from dataclasses import dataclass, field
from itertools import pairwise

from gen.tls.text import banner

REGISTERS = (*(f"r{number}" for number in range(13)), "lr")


@dataclass(eq=False)
class Word:
    """A value that is assigned once. `home` is a pointer and an offset from which it can load."""

    home: "tuple[Word, int] | None" = None
    constant: int | None = None


@dataclass
class _Step:
    """`text` names the results {0}, {1}... and then the sources. The first `tied` sources die,
    and the results take their registers."""

    text: str
    results: list[Word]
    sources: list[Word]
    tied: int = 0


@dataclass(frozen=True)
class _Line:
    text: str
    writes: frozenset[str]
    reads: frozenset[str]
    base: str = ""  # of a load or a store

    def conflicts(self, other: "_Line") -> bool:
        return bool(self.writes & (other.reads | other.writes) or other.writes & self.reads)


def _access(mnemonic: str, register: str, base: str, offset: int) -> _Line:
    # Operands may overlap the result, but only exactly.
    place = f"{'stack' if base == 'sp' else 'operand'}+{offset}"
    written, read = (register, place) if mnemonic == "ldr" else (place, register)
    text = f"{mnemonic}.w {register}, [{base}, #{offset}]"
    return _Line(text, frozenset([written]), frozenset([read, base]), base)


def _cycles(lines: list[_Line]) -> int:
    """A load takes two cycles, and an independent load or store can start in the second."""
    total = len(lines)
    for before, line in pairwise(lines):
        if before.text.startswith("ldr"):
            total += not line.base or line.base in before.writes
        else:
            total += line.base in before.writes
    return total


def _gather_accesses(lines: list[_Line]) -> list[_Line]:
    """Move single loads and stores for as long as that saves cycles."""
    for index, line in enumerate(lines):
        if not line.base:
            continue
        rest = lines[:index] + lines[index + 1 :]
        blockers = [place for place, other in enumerate(rest) if line.conflicts(other)]
        first = max((place + 1 for place in blockers if place < index), default=0)
        last = min((place for place in blockers if place >= index), default=len(rest) - 1)
        places = [at for at in range(first, last + 1) if rest[at].base or rest[at - 1].base]
        best = min(([*rest[:at], line, *rest[at:]] for at in places), key=_cycles, default=lines)
        if _cycles(best) < _cycles(lines):
            return _gather_accesses(best)
    return lines


@dataclass
class _Allocator:
    steps: list[_Step]
    held: dict[Word, str]
    free: list[str]  # the longest unused first, which lets a load move furthest up
    slots: dict[Word, int] = field(default_factory=dict)
    lines: list[_Line] = field(default_factory=list)
    now: int = 0

    def next_use(self, word: Word) -> int:
        """The first step from now that needs the word, even if only to load another."""
        for index in range(self.now, len(self.steps)):
            for source in self.steps[index].sources:
                loads = source.home and source.home[0] is word and source not in self.held
                if source is word or loads:
                    return index
        return len(self.steps)

    def take(self, keep: list[Word]) -> str:
        if not self.free:
            victim = max((word for word in self.held if word not in keep), key=self.next_use)
            register = self.held.pop(victim)
            if not victim.home and victim.constant is None and victim not in self.slots:
                self.slots[victim] = 4 * len(self.slots)
                self.lines.append(_access("str", register, "sp", self.slots[victim]))
            return register
        return self.free.pop(0)

    def fetch(self, word: Word, keep: list[Word]) -> str:
        if word not in self.held:
            base, offset = "sp", self.slots.get(word, 0)
            if word.home:
                keep = [*keep, word.home[0]]
                base, offset = self.fetch(word.home[0], keep), word.home[1]
            register = self.held[word] = self.take(keep)
            if word.constant is None:
                self.lines.append(_access("ldr", register, base, offset))
            else:
                text = f"movw {register}, #{word.constant}"
                self.lines.append(_Line(text, frozenset([register]), frozenset()))
        return self.held[word]

    def release(self) -> None:
        for word in [word for word in self.held if self.next_use(word) == len(self.steps)]:
            # A pointer stays for as long as anything might be loaded through it again.
            later = (source for step in self.steps[self.now :] for source in step.sources)
            if not any(source.home and source.home[0] is word for source in later):
                self.free.append(self.held.pop(word))

    def run(self) -> list[_Line]:
        for step in self.steps:
            sources = [self.fetch(word, step.sources) for word in step.sources]
            self.now += 1
            results = [self.held.pop(word) for word in step.sources[: step.tied]]
            self.release()
            results += [self.take([]) for _ in step.results[step.tied :]]
            self.held.update(zip(step.results, results, strict=True))
            if step.text.startswith("str"):
                self.lines.append(_access("str", sources[0], sources[1], int(step.text[3:])))
            else:
                text = step.text.format(*results, *sources)
                self.lines.append(_Line(text, frozenset(results), frozenset(sources)))
        return self.lines


class Routine:
    """Collects a program. Only loads and stores are reordered, so flags keep their meaning."""

    def __init__(self, name: str, pointers: int) -> None:
        self.name = name
        self.pointers = [Word() for _ in range(pointers)]
        self._steps: list[_Step] = []

    def operand(self, pointer: int, words: int = 8) -> list[Word]:
        """The words behind a pointer. Each is loaded when it is needed."""
        return [Word(home=(self.pointers[pointer], 4 * index)) for index in range(words)]

    def store(self, index: int, word: Word) -> None:
        """Write a word of the result, to which the first pointer leads."""
        self._steps.append(_Step(f"str{4 * index}", [], [word, self.pointers[0]]))

    def op(self, mnemonic: str, *sources: Word, last: str = "") -> Word:
        """An instruction with one result. `last` is an immediate operand or a shift."""
        operands = [f"{{{index}}}" for index in range(len(sources) + 1)] + [last] * bool(last)
        self._steps.append(_Step(f"{mnemonic} {', '.join(operands)}", [Word()], list(sources)))
        return self._steps[-1].results[0]

    def product(self, a: Word, b: Word, *addends: Word) -> tuple[Word, Word]:
        """The low and the high word of a * b plus up to two addends, which are used up."""
        low, high = Word(), Word()
        if addends:
            both = [*addends, Word(constant=0)][:2]
            self._steps.append(_Step("umaal {0}, {1}, {4}, {5}", [low, high], [*both, a, b], 2))
        else:
            self._steps.append(_Step("umull {0}, {1}, {2}, {3}", [low, high], [a, b]))
        return low, high

    def assemble(self) -> tuple[str, int]:
        """The routine's text, and the bytes of its caller's frame that it uses."""
        link = Word()
        held = {**dict(zip(self.pointers, REGISTERS, strict=False)), link: "lr"}
        free = [register for register in REGISTERS if register not in held.values()]
        allocator = _Allocator([*self._steps, _Step("bx {0}", [], [link])], held, free)
        lines = _gather_accesses(allocator.run())
        body = "".join(f"    {line.text}\n" for line in lines)
        return f"routine {self.name}\n{body}end_routine {self.name}\n", 4 * len(allocator.slots)


def include_file(module: str, routines: list[Routine]) -> str:
    """The routines as one file, which also sets SCRATCH_BYTES."""
    texts, scratch = zip(*(routine.assemble() for routine in routines), strict=True)
    return f"{banner(module)}    .equ SCRATCH_BYTES, {max(scratch)}\n\n" + "\n".join(texts)
