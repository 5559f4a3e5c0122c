"""Transforms modulo one 32-bit prime, two layers a pass, with a block's twiddles in registers.

Odd coefficients lie in the lower half of the buffer and even ones in the upper, where each takes
the word that it shared with its odd neighbour in plain form. So the first and last passes work in
place. Multiplication by a twiddle is Barrett's, with the rounded quotient from smmulr.
"""

from collections.abc import Callable, Sequence
from functools import partial

from gen.lwr.m4_code import Code
from gen.lwr.m4_plan import Plan
from gen.lwr.rings import require

Q = "lr"
TWIDDLES = [f"r{i}" for i in range(2, 8)]
OUTER, LEFT, RIGHT = TWIDDLES[0:2], TWIDDLES[2:4], TWIDDLES[4:6]
BLOCKS_END, COLUMNS_END, SCALE_COMPANION = range(3)

Butterflies = Callable[[list[str]], list[str]]


def word(plan: Plan, index: int) -> int:
    return (0 if index % 2 else 2 * plan.ring.n) + index // 2 * 4


def plain(plan: Plan, index: int) -> int:
    return 2 * plan.ring.n + 2 * index


class Transform:
    def __init__(self, code: Code, plan: Plan) -> None:
        self.code, self.plan, self.op = code, plan, code.op
        self.n = plan.ring.n
        self.columns = 6 if plan.ring.trinomial else 4  # in the body of a loop

    def column(self, first: int, index: int) -> list[int]:
        """The four coefficients that pass `index` combines."""
        return [first + k * (self.n >> 2 * index + 2) for k in range(4)]

    def store(self, registers: Sequence[str], column: Sequence[int]) -> None:
        for register, index in zip(registers, column, strict=True):
            self.code.store("str", register, word(self.plan, index))

    def butterfly(self, a: str, b: str, w: Sequence[str]) -> tuple[str, str]:
        """a + w b and a - w b. Without a companion, the product is not reduced."""
        quotient = self.code.free[0] if len(w) == 2 else ""
        if quotient:
            self.op("smmulr", quotient, b, w[1])
        self.op("mla", b, b, w[0], a)
        if quotient:
            self.op("mls", b, quotient, Q, b)
        self.op("rsb", a, b, a, "lsl #1")
        return b, a

    def forward_butterflies(self, x: list[str], outer: Sequence[str] = OUTER) -> list[str]:
        x0, x2 = self.butterfly(x[0], x[2], outer)
        x1, x3 = self.butterfly(x[1], x[3], outer)
        return [*self.butterfly(x0, x1, LEFT), *self.butterfly(x2, x3, RIGHT)]

    def times(self, x: str, w: Sequence[str]) -> None:
        quotient = self.code.free[0]
        self.op("smmulr", quotient, x, w[1])
        self.op("mul", x, x, w[0])
        self.op("mls", x, quotient, Q, x)

    def reduce(self, x: str, companion: str = "") -> None:
        quotient = self.code.free[0]
        self.op(
            "smmulr", quotient, x, companion or self.code.constant(self.plan.pair(1)[1], quotient)
        )
        self.op("mls", x, quotient, Q, x)

    def inverse_butterflies(self, x: list[str]) -> list[str]:
        for a, b, w in ((0, 1, LEFT), (2, 3, RIGHT), (0, 2, OUTER), (1, 3, OUTER)):
            self.op("add", x[a], x[a], x[b])
            self.op("sub", x[b], x[a], x[b], "lsl #1")
            self.times(x[b], w)
        return x

    def table_pass(self, index: int, butterflies: Butterflies, unrolled: bool = False) -> None:
        """A pass other than the outermost. r1 walks through the twiddles."""
        quarter = self.n >> 2 * index + 2
        columns = min(quarter, self.columns)
        blocks = 4**index if unrolled else self.columns // columns  # in the body of the outer loop
        steps = quarter // columns
        self.code.note(f"Layers {2 * index + 1} and {2 * index + 2}.")
        self.code.reset("r1", Q, *TWIDDLES)
        moved = 2 * quarter * (steps > 1)
        with self.code.loop(BLOCKS_END, 4**index // blocks, 8 * quarter * blocks, moved):
            for block in range(blocks):
                self.op("ldm", "r1!", "{r2-r7}")
                with self.code.loop(COLUMNS_END, steps, 2 * columns * (steps > 1)):
                    for first in range(columns):
                        column = self.column(4 * quarter * block + first, index)
                        x = self.code.load("ldr", [word(self.plan, i) for i in column])
                        self.store(butterflies(x), column)
        self.code.advance(-2 * self.n)

    def table(self, inverse: bool) -> list[int]:
        """One block for the outermost pass and those of the others, in the order of use."""
        indices = range(self.plan.ring.passes)
        return [
            value
            for index in (reversed(indices) if inverse else indices)
            for node in range(4**index, 2 * 4**index)
            for value in self.plan.node(
                node, inverse, self.plan.inverse_scale if inverse and node == 1 else 1
            )
        ]

    def first_pass(self, butterflies: Butterflies) -> None:
        """From plain form. An odd column goes first, as its even neighbour overwrites it."""
        with self.code.loop(COLUMNS_END, self.n // 4 // self.columns, 2 * self.columns):
            for first in range(self.columns):
                column = self.column(first ^ 1, 0)
                x = self.code.load("ldrsh", [plain(self.plan, i) for i in column])
                self.store(butterflies(x), column)
        self.code.advance(-self.n // 2)

    def public_butterflies(self, x: list[str]) -> list[str]:
        if self.plan.ring.centred:
            for register in x:
                self.op("sbfx", register, register, "#0", f"#{self.plan.ring.bits}")
        return self.forward_butterflies(x, OUTER[:1])

    def direct_butterflies(self, scale: int) -> Butterflies:
        """Loads the constants for two layers on inputs so small that nothing needs reducing."""
        rows = self.plan.direct_rows(scale)
        w0 = rows[0][0]
        used = [w for row in rows for w in row[1:]]
        held = {w: self.code.constant(w) for w in dict.fromkeys(map(abs, used))}
        first = self.code.constant(w0) if scale != 1 else ""

        def add(out: str, x: str, w: int, addend: str) -> None:
            self.op("mla" if w > 0 else "mls", out, x, held[abs(w)], addend)

        def butterflies(x: list[str]) -> list[str]:
            if scale != 1:
                self.op("mul", x[0], x[0], first)
            elif w0 == 2:
                self.op("add", x[0], x[0], x[0])
            evens = [self.code.take(), x[0]]
            for even, row in zip(evens, rows, strict=True):
                add(even, x[2], row[2], x[0])
            out = []
            for total, even, row in zip((x[2], x[1]), evens, rows, strict=True):
                add(total, x[1], row[1], even)
                add(total, x[3], row[3], total)
                self.op("rsb", even, total, even, "lsl #1")
                out += [total, even]
            self.code.give(x[3])
            return out

        return butterflies

    def load_fields(self) -> list[tuple[str, int]]:
        """Loads from r1 eight columns of 4-bit fields, or four of 2-bit fields into one register.
        Returns the register and the bit at which each quarter starts."""
        bits = self.plan.stored_bits
        words = [self.code.take() for _ in range(4)]
        for k, register in enumerate(words):
            self.op("ldr" if bits == 4 else "ldrb", register, f"[r1, #{k * self.n * bits // 32}]")
        self.op("add", "r1", "r1", "#4" if bits == 4 else "#1")
        if bits == 4:
            return [(register, 0) for register in words]
        for k in range(1, 4):
            self.op("orr", words[0], words[0], words[k], f"lsl #{8 * k}")
        self.code.give(*words[1:])
        return [(words[0], 8 * k) for k in range(4)]

    def expand_pass(self) -> None:
        """The first pass from a stored key."""
        bits = self.plan.stored_bits
        self.code.reset("r1")
        butterflies = self.direct_butterflies(self.plan.secret_scale)
        with self.code.loop(COLUMNS_END, self.n // (8 * bits), 4 * bits):
            fields = self.load_fields()
            for first in range(2 * bits):
                self.code.flush()
                x = [self.code.take() for _ in fields]
                for register, (packed, start) in zip(x, fields, strict=True):
                    self.op("sbfx", register, packed, f"#{start + bits * first}", f"#{bits}")
                self.store(butterflies(x), self.column(first, 0))
        self.code.advance(-self.n // 2)

    def direct_pass(self, scale: int) -> None:
        self.code.reset()
        self.first_pass(self.direct_butterflies(scale))

    def load_first_twiddles(self) -> None:
        require(not self.plan.ring.trinomial, "only a direct pass changes the basis")
        self.code.reset("r1", Q, *TWIDDLES)
        self.code.constant(self.plan.q, Q)
        for register, value in zip(TWIDDLES, self.plan.node(1, False), strict=True):
            if register != OUTER[1]:
                self.code.constant(value, register)

    def public_pass(self) -> None:
        self.load_first_twiddles()
        self.first_pass(self.public_butterflies)

    def packed_pass(self) -> None:
        """The same from the fields at r1, which sbfx centres. A field that lies across two words
        is loaded from between them."""
        bits = self.plan.ring.bits
        self.load_first_twiddles()
        for first in range(self.n // 4):
            column = self.column(first, 0)
            starts = [bits * i for i in column]
            places = [at - at % (32 if at % 32 + bits <= 32 else 16) for at in starts]
            x = self.code.load("ldr", [place // 8 for place in places], "r1")
            for register, at, place in zip(x, starts, places, strict=True):
                self.op("sbfx", register, register, f"#{at - place}", f"#{bits}")
            self.store(self.forward_butterflies(x, OUTER[:1]), column)
        self.code.flush()

    def forward(self, prefix: str) -> None:
        """The entry points differ in their first pass, and share the rest."""
        code, table = self.code, f"{prefix}_forward_twiddles"
        entries: dict[str, Callable[[], None]] = {
            "transform": partial(self.direct_pass, 1) if self.plan.direct else self.public_pass,
            "transform_secret": partial(self.direct_pass, self.plan.secret_scale),
        }
        if self.plan.stored_bits:
            entries["expand"] = self.expand_pass
        if self.plan.ring.centred:
            entries["transform_packed"] = self.packed_pass
        for name, first_pass in entries.items():
            with code.function(f"{prefix}_{name}_m4"):
                code.enter()
                first_pass()
                if name != "transform":
                    self.op("b", ".Llater_passes")
                    continue
                code.label("later_passes")
                code.address("r1", table)
                code.constant(self.plan.q, Q)
                for index in range(1, self.plan.ring.passes):
                    # The small ring is transformed hundreds of times in one operation.
                    self.table_pass(index, self.forward_butterflies, unrolled=self.n == 64)
                code.leave()
        code.table(table, self.table(False)[len(TWIDDLES) :], 6)

    def last_pass(self) -> None:
        """To plain form, even columns first. The outer twiddle includes any scaling."""
        code = self.code
        scale, scale_companion = self.plan.pair(self.plan.inverse_scale)
        code.note("Layers 2 and 1.")
        self.op("ldm", "r1", "{r2-r7}")
        code.constant(scale_companion, "r1")
        if scale != 1:
            self.op("park", SCALE_COMPANION, "r1")
            code.constant(scale, "r1")
        with code.loop(COLUMNS_END, self.n // 4 // self.columns, 2 * self.columns):
            for first in range(self.columns):
                column = self.column(first, 0)
                x = self.inverse_butterflies(code.load("ldr", [word(self.plan, i) for i in column]))
                for low, high in zip(x[:2], x[2:], strict=True):
                    if scale == 1:
                        self.reduce(low, "r1")
                    else:
                        self.op("unpark", code.free[0], SCALE_COMPANION)
                        self.times(low, ["r1", code.free[0]])
                    if self.plan.ring.trinomial:
                        self.op("sub", low, low, high)
                        self.op("asr", low, low, "#1")
                for register, index in zip(x, column, strict=True):
                    code.store("strh", register, plain(self.plan, index))

    def inverse(self, prefix: str) -> None:
        code, table = self.code, f"{prefix}_inverse_twiddles"
        reduces_input, reducing = self.plan.inverse_reductions

        def butterflies(before: bool, after: bool) -> Butterflies:
            def run(x: list[str]) -> list[str]:
                for register in x * before:
                    self.reduce(register)
                self.inverse_butterflies(x)
                if after:
                    self.reduce(x[0])
                return x

            return run

        with code.function(f"{prefix}_inverse_m4"):
            code.enter()
            code.address("r1", table)
            code.constant(self.plan.q, Q)
            for step, reduces in enumerate(reducing):
                self.table_pass(
                    self.plan.ring.passes - 1 - step,
                    butterflies(reduces_input and step == 0, reduces),
                )
            self.last_pass()
            code.leave()
        code.table(table, self.table(True), 6)
