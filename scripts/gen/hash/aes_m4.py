"""The AES S-box for Cortex-M4, from its schedule in search/aes_m4.txt.

Run as a module, this prints the circuit as an input for search/schedule.c.
"""

from itertools import count

from gen.common import SRC, notice
from gen.hash import m4_code as m4
from gen.hash.aes_circuit import gates
from gen.hash.ranges import MEMORY, REGISTER, Instruction, Place, Ranges, indented

REGISTERS = [f"r{n}" for n in range(13)]
MNEMONICS = {"^": "eor", "&": "and"}


def loop_body() -> str:
    lines = [f"x{k} = enter" for k in range(8)]
    lines += [f"{g.out} = {MNEMONICS[g.operator]} {g.left} {g.right}" for g in gates()]
    return "\n".join(lines + [f"o{k} = leave s{k}" for k in range(8)])


def files() -> dict[str, str]:
    enter = Instruction("", writes=tuple(Place(f"x{7 - k}", 0) for k in range(8)))
    leave = Instruction("", reads=tuple(Place(f"s{7 - k}", 0) for k in range(8)))
    code = [enter]
    for verb, value, operands in m4.schedule("aes_m4.txt", 0):
        if verb in ("load", "store"):
            code.append(m4.load(value) if verb == "load" else m4.store(value))
        elif verb in MNEMONICS.values():
            code.append(Instruction(f"{verb}.w {{}}, {{}}, {{}}", (value,), operands))
    ranges = Ranges([*code, leave])
    if not ranges.assign(REGISTER, len(REGISTERS), ranges.in_order(enter, leave)):
        raise ValueError("aes_m4.txt does not fit the registers")
    spills = next(n for n in count(0, 2) if ranges.assign(MEMORY, n))
    body = ranges.render({REGISTER: REGISTERS, MEMORY: [f"[sp, #{4 * n}]" for n in range(spills)]})
    text = f"""/* {notice(__name__)} */

#define SBOX_SPILL_BYTES {4 * spills}

/* S(x) + 0x63 for 32 bytes x; register k holds their bits k. It uses r8 to r12, and the spill bytes
 * at the bottom of the stack. */
.macro sbox
{indented(m4.narrowed(body))}
.endm
"""
    return {f"{SRC}/arch/m4/hash/aes_sbox.inc": text}


if __name__ == "__main__":
    print(loop_body())
