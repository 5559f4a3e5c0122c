"""Base multiplication modulo x^3 - root or x^4 - root, with one Montgomery reduction an output.

A reduction leaves zero in the low word of the accumulator, so the next output starts from there,
with the old sum loaded into the high word. Outputs go from the highest degree down, and after each
one more coefficient of the factor has wrapped round and is multiplied by the root, in place.
"""

from gen.common import centred
from gen.lwr.m4_code import Code
from gen.lwr.m4_plan import Plan
from gen.lwr.m4_transform import word

END, POLY, FACTOR, ROOTS, ROOT, NEGATED_ROOT = range(6)


def roots(plan: Plan) -> list[int]:
    """For each pair of blocks, the root of the first times 2^32. The second has its negative."""
    return [centred(w << 32, plan.q) for w in plan.twiddles[len(plan.twiddles) // 2 :]]


class Multiply:
    def __init__(self, code: Code, plan: Plan, accumulate: bool) -> None:
        self.code, self.plan, self.op, self.accumulate = code, plan, code.op, accumulate
        self.q, self.q_inverse, self.low = "lr", "r12", "r11"
        # Blocks of three leave two registers for the operands' distances from r0.
        self.distances = ["r1", "r2"] if plan.base == 3 else []

    def reduce(self, high: str) -> None:
        multiple = self.code.free[0]
        self.op("mul", multiple, self.low, self.q_inverse)
        self.op("smlal", self.low, high, multiple, self.q)

    def load(self, offsets: list[int]) -> list[list[str]]:
        """The last register of each operand holds its address until it is loaded."""
        operands = [[self.code.take() for _ in offsets] for _ in range(2)]
        pointers = [operand[-1] for operand in operands]
        if not self.distances:
            for pointer, slot in zip(pointers, (POLY, FACTOR), strict=True):
                self.op("unpark", pointer, slot)
        for pointer, distance in zip(pointers, self.distances or pointers, strict=True):
            self.op("add", pointer, "r0", distance)
        for operand in operands:
            for register, offset in zip(operand, offsets, strict=True):
                self.op("ldr", register, f"[{operand[-1]}, #{offset}]")
        return operands

    def block(self, first: int, root_slot: int) -> None:
        code, base = self.code, self.plan.base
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
            for register, slot in (("r1", POLY), ("r2", FACTOR)):
                self.op("sub", register, register, "r0")
                if not self.distances:
                    self.op("park", slot, register)
            code.address("r3", table)
            self.op("park", ROOTS, "r3")
            code.constant(plan.q, self.q)
            code.constant(-pow(plan.q, -1, 1 << 32), self.q_inverse)
            code.constant(0, self.low)
            code.reset(self.q, self.q_inverse, self.low, *self.distances)
            with code.loop(END, plan.ring.n // (2 * plan.base), 4 * plan.base):
                pointer, root = code.free[:2]
                self.op("unpark", pointer, ROOTS)
                self.op("ldr", root, f"[{pointer}]", "#4")
                self.op("park", ROOTS, pointer)
                self.op("park", ROOT, root)
                self.op("rsb", root, root, "#0")
                self.op("park", NEGATED_ROOT, root)
                self.block(0, ROOT)
                self.block(plan.base, NEGATED_ROOT)
            code.leave()
