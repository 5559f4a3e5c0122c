"""Base multiplication modulo x^3 - root or x^4 - root, with one Montgomery reduction an output.

A reduction leaves zero in the low word of the accumulator, so the next output starts from there,
with the old sum loaded into the high word. Outputs go from the highest degree down, and after each
one more coefficient of the factor has wrapped round and is multiplied by the root, in place.
"""

from gen.common import centred
from gen.lwr.m4_code import REGISTERS, Code
from gen.lwr.m4_plan import Plan
from gen.lwr.m4_transform import word

BLOCKS = 4  # in the body of the loop
END, POLY, FACTOR, ROOTS, FIRST_ROOT = range(5)


def roots(plan: Plan) -> list[int]:
    """The root of each block, times 2^32."""
    last_layer = plan.twiddles[len(plan.twiddles) // 2 :]
    return [centred(sign * w << 32, plan.q) for w in last_layer for sign in (1, -1)]


class Multiply:
    def __init__(self, code: Code, plan: Plan, accumulate: bool) -> None:
        self.code, self.plan, self.op, self.accumulate = code, plan, code.op, accumulate
        self.q, self.q_inverse, self.low = "lr", "r12", "r11"
        # Only blocks of three leave registers for the operands' addresses.
        self.pointers = ["r1", "r2"] if plan.ring.base == 3 else []

    def reduce(self, high: str) -> None:
        multiple = self.code.free[0]
        self.op("mul", multiple, self.low, self.q_inverse)
        self.op("smlal", self.low, high, multiple, self.q)

    def load(self, offsets: list[int]) -> list[list[str]]:
        """A parked address goes to the last register of its operand, until that is loaded."""
        operands = [[self.code.take() for _ in offsets] for _ in range(2)]
        pointers = self.pointers or [operand[-1] for operand in operands]
        if not self.pointers:
            for pointer, slot in zip(pointers, (POLY, FACTOR), strict=True):
                self.op("unpark", pointer, slot)
        for operand, pointer in zip(operands, pointers, strict=True):
            for register, offset in zip(operand, offsets, strict=True):
                self.op("ldr", register, f"[{pointer}, #{offset}]")
        return operands

    def park_roots(self) -> None:
        pointer, *values = sorted(self.code.free[: BLOCKS + 1], key=REGISTERS.index)
        self.op("unpark", pointer, ROOTS)
        self.op("ldm", f"{pointer}!", f"{{{', '.join(values)}}}")
        self.op("park", ROOTS, pointer)
        for block, register in enumerate(values):
            self.op("park", FIRST_ROOT + block, register)

    def advance_operands(self, step: int) -> None:
        for index, slot in enumerate((POLY, FACTOR)):
            pointer = self.pointers[index] if self.pointers else self.code.free[0]
            if not self.pointers:
                self.op("unpark", pointer, slot)
            self.op("add", pointer, pointer, f"#{step}")
            if not self.pointers:
                self.op("park", slot, pointer)

    def block(self, first: int, root_slot: int) -> None:
        code, base = self.code, self.plan.ring.base
        offsets = [word(self.plan, first + k) for k in range(base)]
        a, s = self.load(offsets)
        for degree in reversed(range(base)):
            high = code.load("ldr", [offsets[degree]])[0] if self.accumulate else code.take()
            code.flush()
            for j in range(base):
                fresh = j == 0 and not self.accumulate
                self.op("smull" if fresh else "smlal", self.low, high, a[j], s[degree - j])
            self.reduce(high)
            code.store("str", high, offsets[degree])
            if degree > 0:
                self.op("unpark", code.free[0], root_slot)
                self.op("smull", self.low, s[degree], s[degree], code.free[0])
                self.reduce(s[degree])
        code.give(*a, *s)

    def write(self, name: str, table: str) -> None:
        code, plan = self.code, self.plan
        with code.function(name):
            code.enter()
            if not self.pointers:
                self.op("park", POLY, "r1")
                self.op("park", FACTOR, "r2")
            code.address("r3", table)
            self.op("park", ROOTS, "r3")
            code.constant(plan.q, self.q)
            code.constant(-pow(plan.q, -1, 1 << 32), self.q_inverse)
            code.constant(0, self.low)
            code.reset(self.q, self.q_inverse, self.low, *self.pointers)
            step = 2 * BLOCKS * plan.ring.base
            with code.loop(END, 2 * plan.ring.n // step, step):
                self.park_roots()
                for block in range(BLOCKS):
                    self.block(block * plan.ring.base, FIRST_ROOT + block)
                self.advance_operands(step)
            code.leave()
