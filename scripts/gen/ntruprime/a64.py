"""Orders straight-line NEON code and gives it registers.

Arm's big cores have two vector pipes, of which one multiplies. Compilers tend to put sums and
products in bursts, which leaves one pipe idle, so this keeps both kinds evenly mixed.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from gen.a64 import function, heading

REGISTERS = 32
LANE_REGISTERS = 16  # only these can supply a 16-bit factor by lane
LOOKAHEAD = 72  # how far an instruction may move up
# Each pipe, and the kind of instruction that it takes, in order of preference.
ISSUE = ("multiply", "multiply"), ("other", "other"), ("multiply", "other"), ("load", "load")


@dataclass(eq=False)
class Value:
    """An instruction and its result. Field 0 of `text` is the number of the result's register, and
    the others are those of the sources."""

    text: str
    sources: tuple["Value", ...] = ()
    after: list["Value"] = field(default_factory=list)  # what else must come first
    updates: bool = False  # it overwrites its first source

    @cached_property
    def timing(self) -> tuple[str, int, int]:
        """Its kind, the cycles for which it holds a pipe, and those until its result."""
        if self.text.startswith("ld"):
            return "load", 1, 5
        if re.match("[su](mull|ml[as]l)", self.text):
            return "multiply", 1, 4
        if re.match("mul|ml[as]|sqr?dmulh", self.text):
            return "multiply", 2, 6
        return "other", 2 if self.text.startswith("st") else 1, 3


class Block:
    """Code without branches. No load may depend on a store of the same block."""

    def __init__(self, constants: Sequence[Value] = ()) -> None:
        """`constants` stand for v0 and up, which the block leaves alone."""
        self.constants = constants
        self.values: list[Value] = []
        self.loads: list[Value] = []

    def new(self, text: str, *sources: Value) -> Value:
        self.values.append(Value(text, sources))
        return self.values[-1]

    def update(self, text: str, *sources: Value) -> Value:
        """An instruction that overwrites its first source, which nothing later may read."""
        readers = [value for value in self.values if sources[0] in value.sources]
        self.values.append(Value(text, sources, readers, updates=True))
        return self.values[-1]

    def load(self, base: str, offset: int, size: str = "q") -> Value:
        self.loads.append(self.new(f"ldr {size}{{0}}, [{base}, #{offset}]"))
        return self.loads[-1]

    def store(self, value: Value, base: str, offset: int) -> None:
        """It stays behind the loads before it, which may read the same place."""
        self.new(f"str q{{1}}, [{base}, #{offset}]", value).after = self.loads.copy()

    def binary(self, name: str, a: Value, b: Value, lanes: str = "8h") -> Value:
        return self.new(f"{name} v{{0}}.{lanes}, v{{1}}.{lanes}, v{{2}}.{lanes}", a, b)

    def _order(self, most_live: int) -> list[Value]:
        """Cycle by cycle, each pipe takes the earliest instruction that is ready. Only the very
        earliest may raise the number of live values past the limit."""
        uses = Counter(source for value in self.values for source in set(value.sources))
        ready = dict.fromkeys(self.constants, 0)
        uses.update(self.constants)
        free = {"multiply": 0, "other": 0, "load": 0}
        waiting, order, live, cycle = self.values.copy(), [], len(self.constants), 0

        def growth(value: Value) -> int:
            return (uses[value] > 0) - sum(uses[source] == 1 for source in set(value.sources))

        def can_start(value: Value) -> bool:
            return (
                all(ready.get(source, cycle + 1) <= cycle for source in value.sources)
                and all(other in ready for other in reversed(value.after))
                and (value is waiting[0] or live + growth(value) <= max(live, most_live))
            )

        while waiting:
            for pipe, kind in ISSUE:
                fits = (v for v in waiting[:LOOKAHEAD] if v.timing[0] == kind and can_start(v))
                if free[pipe] <= cycle and (value := next(fits, None)):
                    _, held, latency = value.timing
                    free[pipe], ready[value] = cycle + held, cycle + latency
                    live += growth(value)
                    uses.subtract(set(value.sources))
                    waiting.remove(value)
                    order.append(value)
            cycle += 1
        return order

    def _allocate(self, order: list[Value]) -> list[str] | None:
        last = {source: value for value in order for source in value.sources}
        by_lane = {
            value.sources[int(number) - 1]
            for value in order
            for number in re.findall(r"\{(\d)\}\.h\[", value.text)
        }
        where = {value: register for register, value in enumerate(self.constants)}
        free = set(range(len(self.constants), REGISTERS))
        lines = []
        for value in order:
            dying = {where[s] for s in value.sources if last[s] is value}
            free |= dying - set(range(len(self.constants)))
            if value.updates:
                assert last[value.sources[0]] is value
                where[value] = where[value.sources[0]]
            elif value in last:
                if not free or (value in by_lane and min(free) >= LANE_REGISTERS):
                    return None
                where[value] = min(free) if value in by_lane else max(free)
            free -= {where.get(value)}
            lines.append(value.text.format(*map(where.get, (value, *value.sources))))
        return lines

    def lines(self) -> list[str]:
        for most_live in range(REGISTERS, 0, -1):
            if lines := self._allocate(self._order(most_live)):
                return lines
        raise ValueError("the block does not fit the registers")


def constants(base: str, count: int, offset: int = 0) -> tuple[list[Value], list[str]]:
    """Values for a block's constants, and the lines that load them."""
    lines = [f"ldr q{i}, [{base}, #{offset + 16 * i}]" for i in range(count)]
    return [Value("") for _ in lines], lines


def loop(label: int, counter: str, body: list[str], **steps: int) -> list[str]:
    """Runs the body as often as the counter says, and moves registers on by their steps."""
    moves = [f"{'sub' if n < 0 else 'add'} {x}, {x}, #{abs(n)}" for x, n in steps.items()]
    return [f"{label}:", *body, *moves, f"subs {counter}, {counter}, #1", f"b.ne {label}b"]


def assembly(module: str, declared_in: str, kernels: dict[str, list[str]]) -> str:
    """A file of functions that may use every vector register. Pass `__name__`."""
    text = heading(module, declared_in)
    for name, lines in kernels.items():
        text += function(f"ntruprime_{name}", ["save_vectors", *lines, "restore_vectors"])
    return text
