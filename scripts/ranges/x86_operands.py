"""The operands of x86-64 instructions, in Intel's syntax."""

import re

from ranges.shadow import BYTES, UNKNOWN, ProofError, Shadow, Slots, halves, known

_SIZES = {"BYTE": 0, "WORD": 1, "DWORD": 2, "QWORD": 4, "XMMWORD": 8, "YMMWORD": 16, "ZMMWORD": 32}
VECTOR_SLOTS = 32


def _registers() -> dict[str, tuple[str, int]]:
    """The whole register, and the slots, of each name. A byte counts as no slot."""
    found = {}
    for n in range(8, 16):
        for suffix, count in (("", 4), ("d", 2), ("w", 1), ("b", 0)):
            found[f"r{n}{suffix}"] = f"r{n}", count
    for word in ("ax", "bx", "cx", "dx", "si", "di", "bp", "sp"):
        for name, count in (
            (f"r{word}", 4),
            (f"e{word}", 2),
            (word, 1),
            (word.rstrip("x") + "l", 0),
        ):
            found[name] = f"r{word}", count
    for n in range(32):
        for letter, count in (("x", 8), ("y", 16), ("z", 32)):
            found[f"{letter}mm{n}"] = f"zmm{n}", count
    return found | {f"k{n}": (f"k{n}", 4) for n in range(8)}


_REGISTERS = _registers()


class Operand:
    """A register, an immediate or memory. `target` is what objdump says a rip-relative one is."""

    def __init__(self, text: str, target: int) -> None:
        mask = re.search(r"\{(k\d)\}", text)
        self.mask, self.zeroing = mask[1] if mask else None, "{z}" in text
        text = text.partition("{")[0]
        self.register, self.count = _REGISTERS.get(text, ("", 0))
        self.is_memory, self.repeats = "[" in text, "BCST" in text
        self.registers = [self.register] if self.register else []
        self._scales: list[int] = []
        self._number = 0
        if self.is_memory:
            self.count = _SIZES.get(text.split()[0], 4)
            self._parse_address(text.partition("[")[2].rstrip("]"), target)
        elif not self.register:
            if not re.fullmatch("(0x)?[0-9a-f]+", text):
                raise ProofError(UNKNOWN)
            self._number = int(text, 16)

    def _parse_address(self, text: str, target: int) -> None:
        if text.startswith("rip"):
            self._number = target
            return
        for term in re.findall("[+-]?[^+-]+", text):
            name, _, scale = term.lstrip("+").partition("*")
            if name in _REGISTERS:
                self.registers.append(_REGISTERS[name][0])
                self._scales.append(int(scale or 1))
            else:
                self._number += int(term, 16)

    def terms(self) -> tuple[int, list[tuple[str, int]]]:
        """The displacement of an address, and its registers with their scales."""
        return self._number, list(zip(self.registers, self._scales, strict=True))

    def address(self, s: Shadow) -> int:
        """Where it is in memory."""
        s.steer(self.registers)
        start, scaled = self.terms()
        return (start + sum(s.state.register(name) * scale for name, scale in scaled)) % (1 << 64)

    def depends(self, s: Shadow) -> bool:
        """Whether it depends on an input."""
        if self.is_memory:
            return s.touches(self.address(s), 2 * self.count or 1)
        return s.depends(self.registers)

    def read(self, s: Shadow, count: int) -> Slots:
        """Its slots. An immediate or a broadcast gives `count`."""
        if not self.is_memory and not self.register:
            return halves(self._number, count)
        if self.count == 0:
            raise ProofError(BYTES)
        if self.register:
            return s.get(self.register, self.count)
        return s.load(self.address(s), self.count) * (count // self.count if self.repeats else 1)

    def number(self, s: Shadow) -> int:
        """Its value, which must be the same for every input."""
        return known(self.read(s, 1))

    def write(self, s: Shadow, slots: Slots, keep: bool = False) -> None:
        """Writes it. The rest of a register becomes zero, unless `keep`."""
        if self.is_memory:
            s.store(self.address(s), slots)
            return
        whole = VECTOR_SLOTS if self.count >= 8 else 4
        rest = s.get(self.register, whole) if keep or self.count == 1 else halves(0, whole)
        s.put(self.register, slots + rest[len(slots) :])

    def forget(self, s: Shadow) -> None:
        """It gets a concrete value, and so does the rest of a register."""
        if self.register:
            if self.count < 2:
                s.steer(self.registers)
            s.forget(self.register)
        elif self.count == 0 or self.address(s) % 2:
            s.bytewise(self.address(s), 2 * self.count or 1)
        else:
            for i in range(self.count):
                s.memory.pop(self.address(s) + 2 * i, None)
