"""Leaf functions made of loops whose bodies are written on named values, not on registers.

Instructions stay in the order written. When registers run out, the value needed furthest ahead is
parked (see asm.inc). Every instruction is 32 bits wide, so none straddles two words of flash.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

REGISTERS = [*(f"r{i}" for i in range(13)), "lr"]
SLOTS = 16
MAY_BE_NARROW = {"add", "sub", "cmp", "ldr", "ldrb", "str", "strb", "mov", "lsr", "asr", "ldm"}


@dataclass(eq=False)
class Value:
    """A word. `bound` limits its magnitude, or that of each half. `remake` is an instruction that
    puts it into register {} at any time."""

    bound: int = 0
    remake: str | None = None


Operand = Value | str


@dataclass
class Instruction:
    text: str  # with {} for each operand
    operands: list[Value]
    written: int = 0  # the first so many operands are new
    changed: int = 0  # or these are read and written

    @property
    def read(self) -> list[Value]:
        return self.operands[self.written :]


@dataclass
class Allocation:
    """Assigns registers to one pass through a loop's body."""

    body: list[Instruction]
    free: list[str]
    free_slots: list[int]
    pinned: dict[Value, str]
    lines: list[str] = field(default_factory=list)
    held: dict[Value, str] = field(default_factory=dict)
    parked: dict[Value, int] = field(default_factory=dict)
    top_slot: int = -1

    def next_use(self, value: Value, start: int) -> int | None:
        return next((i for i in range(start, len(self.body)) if value in self.body[i].read), None)

    def grab(self, at: int, keep: list[Value]) -> str:
        if self.free:
            return self.free.pop(0)

        def gain(value: Value) -> int:
            distance = (self.next_use(value, at) or at) - at
            return distance * (2 if value.remake or value in self.parked else 1)

        victim = max((v for v in self.held if v not in keep), key=gain)
        if not victim.remake and victim not in self.parked:
            self.parked[victim] = slot = self.free_slots.pop(0)
            self.top_slot = max(self.top_slot, slot)
            self.lines.append(f"park {slot}, {self.held[victim]}")
        return self.held.pop(victim)

    def forget(self, value: Value) -> None:
        if value in self.parked:
            self.free_slots = sorted([*self.free_slots, self.parked.pop(value)])

    def run(self) -> "Allocation":
        for at, instruction in enumerate(self.body):
            read = instruction.read
            for value in read:
                if value not in self.held and value not in self.pinned:
                    self.held[value] = self.grab(at, read)
                    remake = value.remake or f"unpark {{}}, {self.parked[value]}"
                    self.lines.append(remake.format(self.held[value]))
            names = [(self.held | self.pinned)[value] for value in read]
            for value in read[: instruction.changed]:
                self.forget(value)
            for value in read:
                if value in self.held and self.next_use(value, at + 1) is None:
                    self.free.insert(0, self.held.pop(value))
                    self.forget(value)
            written = instruction.operands[: instruction.written]
            for value in written:
                self.held[value] = self.grab(
                    at + 1, written + read * instruction.text.startswith("ldr")
                )
            self.lines.append(instruction.text.format(*map(self.held.get, written), *names))
            for value in written:
                if self.next_use(value, at + 1) is None:  # only its flags were wanted
                    self.free.insert(0, self.held.pop(value))
        return self


class Function:
    """The first `arguments` registers keep their names. The rest go to values."""

    def __init__(self, name: str, arguments: int) -> None:
        self.name = name
        self.free = REGISTERS[arguments:]
        self.lines: list[str] = []
        self.body: list[Instruction] = []
        self.constants: dict[int, Value] = {}
        self.setup: list[str] = []
        self.slots = 0
        self.slots_used = 0

    def slot(self) -> int:
        self.slots += 1
        self.slots_used = max(self.slots_used, self.slots)
        assert self.slots <= SLOTS
        return self.slots - 1

    def keep(self, register: str, bound: int = 0) -> Value:
        """Parks what a register holds between loops, as a value for all later ones."""
        slot = self.slot()
        self.lines.append(f"park {slot}, {register}")
        return Value(bound, f"unpark {{}}, {slot}")

    def ahead(self, register: str, distance: int | str) -> Value:
        """The address so far past the one in a register."""
        step = f"#{distance}" if isinstance(distance, int) else distance
        self.lines.append(f"add.w lr, {register}, {step}")
        return self.keep("lr")

    def constant(self, number: int) -> Value:
        number %= 2**32
        if number not in self.constants:
            byte = number & 0xFF or number >> 8 & 0xFF
            if number < 2**16:
                value = Value(remake=f"movw {{}}, #{number}")
            elif number in (byte * 0x00010001, byte * 0x01000100) or number % 2**24 == 0:
                value = Value(remake=f"mov.w {{}}, #0x{number:08X}")
            else:
                slot = self.slot()
                self.setup += [f"constant lr, 0x{number:08X}", f"park {slot}, lr"]
                value = Value(remake=f"unpark {{}}, {slot}")
            self.constants[number] = value
        return self.constants[number]

    def add(self, name: str, *operands: Operand, written: int = 0, changed: int = 0) -> None:
        parts = ", ".join("{}" if isinstance(o, Value) else o for o in operands)
        # Post-indexed accesses have no narrow form, and Clang 14 refuses the suffix on bytes.
        wide = name in MAY_BE_NARROW and not (name in ("ldrb", "strb") and "], #" in parts)
        text = f"{name}{'.w' * wide} {parts}"
        values = [o for o in operands if isinstance(o, Value)]
        self.body.append(Instruction(text, values, written, changed))

    def op(self, name: str, *operands: Operand, bound: int = 0) -> Value:
        """An instruction with one result."""
        result = Value(bound)
        self.add(name, result, *operands, written=1)
        return result

    def load(self, base: Operand, words: list[int], bound: int = 0, step: int = 0) -> list[Value]:
        """Loads words by index. A `step` moves the base on by that many, as it loads word 0."""
        loaded = [Value(bound) for _ in words]
        bases = [base] if isinstance(base, Value) else []
        for word, value in sorted(zip(words, loaded, strict=True), key=lambda p: p[0] == 0 != step):
            place = address("{}" if isinstance(base, Value) else base, word, step)
            self.body.append(Instruction(f"ldr.w {{}}, {place}", [value, *bases], written=1))
        return loaded

    def store(self, base: str, words: dict[int, Value], step: int = 0) -> None:
        for word in sorted(words, key=lambda word: word == 0 != step):
            self.add("str", words[word], address(base, word, step))

    @contextmanager
    def loop(self, pointer: str, end: Value) -> Iterator[None]:
        """Repeats the body until `pointer` is `end`. As many constants as pay stay in registers."""
        self.body = []
        yield
        self.add("cmp", pointer, end)
        uses = Counter(value for i in self.body for value in i.read if value.remake)
        invariants = [value for value, _ in uses.most_common()]
        best = min(
            (
                Allocation(
                    self.body,
                    self.free[count:],
                    list(range(self.slots, 4 * SLOTS)),
                    dict(zip(invariants[:count], self.free, strict=False)),
                ).run()
                for count in range(min(len(invariants), len(self.free) - 4) + 1)
            ),
            key=lambda allocation: (allocation.top_slot >= SLOTS, len(allocation.lines)),
        )
        assert best.top_slot < SLOTS, self.name
        self.slots_used = max(self.slots_used, best.top_slot + 1)
        self.lines += [str(value.remake).format(name) for value, name in best.pinned.items()]
        self.lines += ["1:", *best.lines, "bne.w 1b"]

    def text(self) -> str:
        lines = [
            "push.w {r4-r11, lr}",
            f"park_open {self.slots_used}",
            *self.setup,
            *self.lines,
            f"park_close {self.slots_used}",
            "pop.w {r4-r11, pc}",
        ]
        body = "".join(f"{line}\n" if line.endswith(":") else f"    {line}\n" for line in lines)
        return f"function {self.name}\n{body}end_function {self.name}\n"


def address(base: str, word: int, step: int) -> str:
    return f"[{base}], #{4 * step}" if step and word == 0 else f"[{base}, #{4 * word}]"
