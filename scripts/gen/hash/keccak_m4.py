"""Keccak-f[1600] for Cortex-M4, from the schedule of one round in search/keccak_m4.txt.

Lanes are bit-interleaved. Rotations are lazy (Adomnicai, ePrint 2023/773): a register holds its
value turned right by a known amount, and the barrel shifter makes up the difference at each use.
Names in the schedule end in a lane's x and y and its half, e for the even bits and o for the odd:

    d = effect c c     what theta adds to a column
    b = theta d a'     a lane after theta, rho and pi
    t = andnot b b
    a = chi b t        a lane at the end of the round; lane (0, 0) is r until `iota`
    c = parity c a     a column's parity, once this lane has joined it

The code is the first round, a loop of two rounds, and the last round. The first starts from
unrotated lanes and has its own parities to compute. The last leaves none pending.
"""

import random
from collections.abc import Iterator

from gen.common import SRC, notice
from gen.hash import m4_code as m4
from gen.hash.lazy import Pending, rotated, steady
from gen.hash.m4_code import Line
from gen.hash.ranges import (
    MEMORY,
    REGISTER,
    Instruction,
    Place,
    Ranges,
    indented,
    live_sets,
    without_dead,
)
from gen.keccak import RHO, ROUND_CONSTANTS, half_of, source

SCHEDULE = "keccak_m4.txt"
REGISTERS = [*(f"r{n}" for n in range(1, 13)), "lr"]  # r0 points to the state
SPARE = 10  # words of stack, for values that find no free word in the state
FIRST, LAST = 0, 3
WORDS = [f"a{x}{y}{half}" for y in range(5) for x in range(5) for half in "eo"]
# Of the constants that the loop tests, only the last has none of these odd bits.
MORE_ROUNDS = 0x8B


def ror(word: int, by: int) -> int:
    return (word | word << 32) >> by % 32 & 0xFFFFFFFF


def rho(name: str) -> int:
    """How far rho turns the word that becomes this half of a lane."""
    return (RHO[source(int(name[1]), int(name[2]))] + (name[3] == "e")) // 2


def follow(line: Line, pending: list[int], base: int) -> tuple[int, int]:
    """The result's pending rotation, and how far right the operand that is not `base` turns."""
    if line.verb == "effect":
        pending = [pending[0], pending[1] + line.value.name.endswith("e")]
    extra = rho(line.value.name) if line.verb == "theta" else 0
    return (pending[base] + extra) % 32, pending[base] - pending[1 - base]


def steady_rotations() -> tuple[Pending, dict[str, int]]:
    """Picks the unshifted operand of each XOR so that every round has the same rotations."""
    lines = [line for line in m4.schedule(SCHEDULE, 0) if line.value.name[0] in "abcdrt"]
    lines = [line for line in lines if line.operands]
    rng = random.Random(0)
    while True:
        bases = {
            line.value.name: line.verb in ("effect", "chi", "parity") and rng.random() < 0.5
            for line in lines
        }
        steps = []
        for line in lines:
            base = bases[line.value.name]
            steps.append((line.value.name, line.operands[base].name, follow(line, [0, 0], base)[0]))
        pending = steady(steps, "r00e", 32)
        # See packed_constant. The test for the last round also needs an unbroken immediate.
        if pending and pending["r00o"] not in (*range(8), 15, 31):
            return pending, dict(bases)


def packed_constant(constant: int, pending: Pending) -> int:
    """The even half of a round constant is 0 or 1, and goes on top. Below it is the odd half,
    turned as the lane is, less its lowest bit, which is zero."""
    return half_of(constant, "e") << 31 | ror(half_of(constant, "o"), pending["r00o"]) >> 1


class Rounds:
    """Turns the schedule's lines into instructions, round by round."""

    def __init__(self) -> None:
        self.steady, self.bases = steady_rotations()
        self.pending: dict[Place, int] = {}

    def emit(self, number: int) -> list[Instruction]:
        """Round -1 stands for the one that would have left the input."""
        lines = list(m4.schedule(SCHEDULE, number))
        saved = {line.value for line in lines if line.verb == "store"}
        code = []
        for line in lines:
            value = line.value
            in_state = value.name in WORDS and value.iteration in (FIRST - 1, LAST)
            if line.verb == "store":
                if not (in_state and value.iteration < FIRST):
                    code.append(m4.store(value))
            elif line.verb == "load" or (in_state and number < FIRST):
                code.append(m4.load(value))
            else:
                code += self._operation(line, number)
                if in_state and value not in saved:
                    code.append(m4.store(value))
        return code

    def _operation(self, line: Line, number: int) -> Iterator[Instruction]:
        if line.verb in ("pointer", "fetch", "advance"):
            if FIRST < number < LAST:
                yield from self._constant(line, number == LAST - 1)
        elif line.verb == "iota":
            yield self._iota(line, number)
        elif number >= FIRST or line.verb == "parity":
            yield from self._logic(line, number)

    def _constant(self, line: Line, second: bool) -> Iterator[Instruction]:
        value, operands = (line.value,), line.operands
        if line.verb == "pointer":
            yield Instruction("ldr.w {}, [sp]", value)
        elif line.verb == "fetch" and not second:
            yield Instruction("ldr.w {}, [{}, #4]", value, operands)
        elif line.verb == "fetch":
            mask = ror(MORE_ROUNDS, self.steady["r00o"]) >> 1
            yield Instruction(f"ldr.w {{0}}, [{{1}}, #8]!\ntst {{0}}, #{mask:#x}", value, operands)
        elif second:
            yield Instruction("str.w {}, [sp]", (), operands)

    def _iota(self, line: Line, number: int) -> Instruction:
        half = line.value.name[3]
        pending = self.pending[line.value] = self.pending[line.operands[0]]
        if FIRST < number < LAST:
            shift = "lsr #31" if half == "e" else "lsl #1"
            return Instruction(f"eor.w {{}}, {{}}, {{}}, {shift}", (line.value,), line.operands)
        word = ror(half_of(ROUND_CONSTANTS[0 if number == FIRST else -1], half), pending)
        text = f"eor {{0}}, {{1}}, #{word & 0x00FF00FF:#x}"
        if word & 0xFF00FF00:
            text += f"\neor {{0}}, {{0}}, #{word & 0xFF00FF00:#x}"
        return Instruction(text, (line.value,), line.operands[:1])

    def _logic(self, line: Line, number: int) -> Iterator[Instruction]:
        value, name = line.value, line.value.name
        pending = [self.pending.get(operand, 0) for operand in line.operands]
        base, wanted = self.bases[name], None
        if number == FIRST and line.verb == "effect":
            wanted = self.steady[name]
        elif number == LAST and line.verb == "theta" and name[1] in "012":
            wanted = 0  # three lanes of a plane are enough, since t takes after b two places on
        elif number == LAST and line.verb == "chi":
            base = pending[0] != 0
        self.pending[value], turn = follow(line, pending, base)
        mnemonic = "bic.w" if line.verb == "andnot" else "eor.w"
        operands = line.operands[base], line.operands[1 - base]
        yield Instruction(f"{mnemonic} {{}}, {{}}, {rotated('{}', turn, 32)}", (value,), operands)
        if wanted is not None and wanted != self.pending[value]:
            turn = (wanted - self.pending[value]) % 32
            yield Instruction(f"ror.w {{}}, {{}}, #{turn}", (value,), (value,))
            self.pending[value] = wanted


def files() -> dict[str, str]:
    rounds = Rounds()
    before, first, second, third, last = (rounds.emit(n) for n in range(FIRST - 1, LAST + 1))
    enter = Instruction("", writes=tuple(Place(word, FIRST - 1, MEMORY) for word in WORDS))
    leave = Instruction("", reads=tuple(Place(word, LAST, MEMORY) for word in WORDS))
    tail = without_dead(last, set(leave.reads))
    m4.pair_loads(tail, set(), len(REGISTERS))
    carried = sorted(live_sets(second + third + tail, set())[0])
    top = Instruction("1:", reads=tuple(carried))
    bottom = Instruction("bne.w 1b", reads=tuple(p._replace(iteration=LAST - 1) for p in carried))
    head = without_dead(before + first, set(carried))
    m4.pair_loads(head, set(carried), len(REGISTERS))

    ranges = Ranges([enter, *head, top, *second, *third, bottom, *tail, leave])
    ranges.tie(top, bottom)
    if not ranges.assign(REGISTER, len(REGISTERS)):
        raise ValueError(f"{SCHEDULE} does not fit the registers")
    if not ranges.assign(MEMORY, len(WORDS) + SPARE, ranges.in_order(enter, leave)):
        raise ValueError(f"{SCHEDULE} needs more than {SPARE} spare words")
    slots = [f"[r0, #{4 * n}]" for n in range(len(WORDS))]
    slots += [f"[sp, #{4 + 4 * n}]" for n in range(SPARE)]
    body = ranges.render({REGISTER: REGISTERS, MEMORY: slots})
    constants = [f".word {packed_constant(c, rounds.steady):#010x}" for c in ROUND_CONSTANTS[1:-1]]

    text = f"""/* {notice(__name__)} */
#include "arch/m4/asm.inc"

/* void pqkem_keccak_permute_m4(uint64_t state[25]). It keeps r0 and uses no FPU register.
 * Stack: {40 + 4 * SPARE} bytes. [sp] walks through the round constants. */
function pqkem_keccak_permute_m4
    push.w {{r4-r11, lr}}
    sub.w sp, sp, #{4 + 4 * SPARE}
    movw r1, #:lower16:.Lconstants - 4
    movt r1, #:upper16:.Lconstants - 4
    str.w r1, [sp]
{indented(m4.narrowed(body))}
    add.w sp, sp, #{4 + 4 * SPARE}
    pop.w {{r4-r11, pc}}
end_function pqkem_keccak_permute_m4

    .section .rodata.pqkem_keccak_permute_m4, "a", %progbits
    .balign 4
.Lconstants:
{indented(constants)}
"""
    return {f"{SRC}/arch/m4/hash/keccak_permute.S": text}
