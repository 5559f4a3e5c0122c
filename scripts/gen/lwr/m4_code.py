"""Writes Cortex-M4 code, with a pool of registers and stores that wait for the next loads."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

REGISTERS = [*(f"r{i}" for i in range(1, 13)), "lr"]  # r0 always walks through the polynomial
SLOTS = 8
# These would otherwise sometimes take 16 bits, and leave what follows across two words of code.
WIDE = {
    "add",
    "sub",
    "rsb",
    "asr",
    "ldr",
    "ldrsh",
    "str",
    "strh",
    "cmp",
    "bne",
    "b",
    "ldm",
    "ldrb",
    "orr",
}


class Code:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.free: list[str] = []
        self.pending: tuple[str, str, int] | None = None
        self.labels = 0

    def op(self, name: str, *operands: object) -> None:
        mnemonic = name + ".w" * (name in WIDE)
        self.lines.append(f"    {mnemonic} {', '.join(map(str, operands))}".rstrip())

    def note(self, text: str) -> None:
        self.lines.append(f"    /* {text} */")

    def label(self, name: str = "") -> str:
        self.labels += 1
        name = f".L{name or self.labels}"
        self.lines.append(f"{name}:")
        return name

    def reset(self, *kept: str) -> None:
        self.free = [r for r in REGISTERS if r not in kept]

    def take(self) -> str:
        return self.free.pop(0)

    def give(self, *registers: str) -> None:
        self.free += registers

    def constant(self, value: int, register: str = "") -> str:
        register = register or self.take()
        self.op("constant", register, f"0x{value % (1 << 32):X}")
        return register

    def address(self, register: str, symbol: str) -> None:
        self.op("movw", register, f"#:lower16:{symbol}")
        self.op("movt", register, f"#:upper16:{symbol}")

    def store(self, name: str, register: str, offset: int) -> None:
        """Stores at r0 + offset when next flushed: after a load, a store costs nothing."""
        self.flush()
        self.pending = (name, register, offset)

    def flush(self) -> None:
        if self.pending:
            name, register, offset = self.pending
            self.op(name, register, f"[r0, #{offset}]")
            self.give(register)
            self.pending = None

    def load(self, name: str, offsets: Sequence[int], base: str = "r0") -> list[str]:
        registers = [self.take() for _ in offsets]
        for register, offset in zip(registers, offsets, strict=True):
            self.op(name, register, f"[{base}, #{offset}]")
        self.flush()
        return registers

    def advance(self, distance: int) -> None:
        self.flush()
        if distance:
            self.op("addw" if distance > 0 else "subw", "r0", "r0", f"#{abs(distance)}")

    @contextmanager
    def loop(self, slot: int, count: int, step: int, moved: int = 0) -> Iterator[None]:
        """Runs the body `count` times, with r0 `step` further each time. The body itself moves r0
        by `moved`. The end is parked in `slot`."""
        end = self.free[0]
        if count > 1:
            self.op("addw", end, "r0", f"#{count * step}")
            self.op("park", slot, end)
            start = self.label()
        yield
        self.advance(step - moved)
        if count > 1:
            self.op("unpark", end, slot)
            self.op("cmp", "r0", end)
            self.op("bne", start)

    def enter(self) -> None:
        self.op("push", "{r4-r11, lr}")
        self.op("park_open", SLOTS)

    def leave(self) -> None:
        """Drops the last moves of r0, which nothing reads."""
        while self.lines[-1].strip().startswith(("addw r0", "subw r0")):
            self.lines.pop()
        self.op("park_close", SLOTS)
        self.op("pop", "{r4-r11, pc}")

    @contextmanager
    def function(self, name: str) -> Iterator[None]:
        self.lines.append(f"\nfunction {name}")
        yield
        self.lines.append(f"end_function {name}")

    def table(self, name: str, words: Sequence[int], per_line: int) -> None:
        self.lines.append(f'\n    .section .rodata.{name}, "a"\n    .balign 4\n{name}:')
        for start in range(0, len(words), per_line):
            self.op(".word", *words[start : start + per_line])
