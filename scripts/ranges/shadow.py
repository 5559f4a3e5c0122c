"""The symbolic contents of registers and memory, kept in step with a concrete run."""

import struct
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from ranges.forms import Algebra, Form, constant

# Sixteen bits: a number that is the same for every input, or the nth sixteen of a form.
Slot = int | tuple[Form, int]
Slots = list[Slot]


class ProofError(Exception):
    """The code is wrong, or the prover cannot show that it is right."""


class State(Protocol):
    """The concrete CPU, stopped before an instruction."""

    def register(self, name: str) -> int:
        """All the bits of a register."""

    def read(self, address: int, size: int) -> bytes:
        """Bytes of memory."""


def halves(value: int, count: int) -> Slots:
    """A number as concrete slots."""
    return [value >> shift & 0xFFFF for shift in range(0, 16 * count, 16)]


def witness(slots: Iterable[Slot]) -> int:
    """The bits that the slots have in the concrete run."""
    total = 0
    for i, slot in enumerate(slots):
        bits = slot if isinstance(slot, int) else slot[0].value() >> 16 * slot[1] & 0xFFFF
        total |= bits << 16 * i
    return total


def is_concrete(slots: Iterable[Slot]) -> bool:
    """Whether no slot depends on an input."""
    return tuple not in map(type, slots)


def known(slots: Sequence[Slot]) -> int:
    """The value of slots that steer an instruction."""
    if not is_concrete(slots):
        raise ProofError("a control operand depends on the input")
    return witness(slots)


def pieces(forms: Iterable[Form], bits: int) -> Slots:
    """Lanes of that width, as slots."""
    count = bits // 16
    slots: Slots = []
    for form in forms:
        slots += [(form, i) for i in range(count)] if form.terms else halves(form.value(), count)
    return slots


class Shadow:
    """Whatever is not listed here is concrete, and is read from the CPU when it is needed."""

    def __init__(self, state: State, algebra: Algebra) -> None:
        self.state = state
        self.algebra = algebra
        self.registers: dict[str, Slots] = {}
        self.memory: dict[int, Slot] = {}
        self.flags: set[str] = set()  # those that depend on an input
        self.subtraction: tuple[Slots, Slots] | None = None  # result and minuend behind Thumb's GE
        self._torn: int | None = None
        self._written: list[tuple[str | int, Slots]] = []

    def get(self, name: str, count: int) -> Slots:
        """The first slots of a register."""
        slots = self.registers.get(name)
        return halves(self.state.register(name), count) if slots is None else slots[:count]

    def put(self, name: str, slots: Slots) -> None:
        """Replaces a whole register."""
        self._written.append((name, slots))
        if is_concrete(slots):
            self.forget(name)
        else:
            self.registers[name] = slots

    def forget(self, *names: str) -> None:
        """The registers become concrete."""
        for name in names:
            self.registers.pop(name, None)

    def depends(self, names: Iterable[str]) -> bool:
        """Whether any of the registers depends on an input."""
        return not self.registers.keys().isdisjoint(names)

    def steer(self, names: Iterable[str], flags: str = "") -> None:
        """Makes sure that every input takes the same branch or address."""
        if self.depends(names) or not self.flags.isdisjoint(flags):
            raise ProofError("a branch or an address depends on the input")

    def set_flags(self, flags: str, dependent: bool) -> None:
        """Notes an instruction that writes those flags."""
        self.flags = self.flags | set(flags) if dependent else self.flags - set(flags)

    def touches(self, address: int, size: int) -> bool:
        """Whether any of those bytes depends on an input."""
        return not self.memory.keys().isdisjoint(range(address & ~1, address + size, 2))

    def bytewise(self, address: int, size: int) -> None:
        """Allows an access that splits slots, if they are concrete."""
        if self.touches(address, size):
            raise ProofError(BYTES)

    def store_byte(self, address: int) -> None:
        """Notes a concrete byte. If it tears a slot, the next must be that slot's other byte."""
        if self._torn == address ^ 1:
            del self.memory[address & ~1]
            self._torn = None
        elif self.touches(address, 1):
            self._mended()
            self._torn = address

    def _mended(self) -> None:
        if self._torn is not None:
            raise ProofError(BYTES)

    def load(self, address: int, count: int) -> Slots:
        """Slots of memory."""
        self._mended()
        if address % 2:
            self.bytewise(address, 2 * count)
        plain = struct.unpack(f"<{count}H", self.state.read(address, 2 * count))
        return [self.memory.get(address + 2 * i, bits) for i, bits in enumerate(plain)]

    def store(self, address: int, slots: Slots) -> None:
        """Replaces slots of memory."""
        self._mended()
        if address % 2:
            known(slots)
            self.bytewise(address, 2 * len(slots))
        self._written.append((address, slots))
        for i, slot in enumerate(slots):
            if isinstance(slot, int):
                self.memory.pop(address + 2 * i, None)
            else:
                self.memory[address + 2 * i] = slot

    def confirm(self) -> None:
        """Compares what the last instruction should have written with what it did write."""
        for place, slots in self._written:
            if isinstance(place, str):
                actual = self.state.register(place)
            else:
                actual = int.from_bytes(self.state.read(place, 2 * len(slots)), "little")
            if actual != witness(slots):
                raise ProofError("the prover and the CPU disagree on the result")
        self._written.clear()

    def form(self, slots: Sequence[Slot]) -> Form:
        """A form that is congruent to the slots' bits, modulo 2 to the number of those."""
        first = slots[0]
        if not isinstance(first, int):
            form, index = first
            if len(slots) == 1 or all(slot == (form, index + i) for i, slot in enumerate(slots)):
                return self.algebra.shift(form, 16 * index) if index else form
        elif is_concrete(slots):
            sign = 1 << (16 * len(slots) - 1)
            return constant((witness(slots) ^ sign) - sign)
        half = len(slots) // 2
        return self.exact(slots[:half], signed=False).plus(self.form(slots[half:]), 1 << 16 * half)

    def exact(self, slots: Sequence[Slot], signed: bool = True) -> Form:
        """The number that the slots hold."""
        return self.algebra.low(self.form(slots), 16 * len(slots), signed)

    def lanes(self, slots: Slots, bits: int, signed: bool | None = None) -> list[Form]:
        """The form of each lane: exact if `signed` is given, and otherwise only congruent."""
        count = bits // 16
        if count == 0:
            raise ProofError(BYTES)
        forms = [self.form(slots[i : i + count]) for i in range(0, len(slots), count)]
        return forms if signed is None else [self.algebra.low(x, bits, signed) for x in forms]


Step = Callable[[Shadow], None]  # what one instruction does
Decoder = Callable[[str, str], Step]  # from a mnemonic and its operands
UNKNOWN = "the prover does not know this instruction: add it to scripts/ranges"
BYTES = "the prover does not follow single bytes of a value"
