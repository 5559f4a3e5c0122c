"""The meaning of A64 instructions on general registers and memory."""

import re

from ranges import arm, lanes, neon
from ranges.shadow import UNKNOWN, ProofError, Shadow, Slots, Step

# These write their first operand, and are followed only on concrete values.
_PLAIN = re.compile(
    "adrp?|bic|mvn|orn|sxtb|[su]bfiz|[su]m(add|sub|ul)l|cs(el|etm?|inc|inv|neg)|cinc"
)
_MODIFYING = {"bfi", "bfxil", "movk"}


def _whole(loading: bool, operands: list[str]) -> Step:
    """Loads or stores one register or a pair."""
    registers = operands[: next(i for i, x in enumerate(operands) if x[0] == "[")]
    address = arm.addressing(operands, 64)
    general = registers[0][0] in "xw"
    count = arm.width(registers[0]) if general else neon.size(registers[0])

    def step(s: Shadow) -> None:
        first = address(s)
        for i, register in enumerate(registers):
            at = first + 2 * count * i
            if loading:
                (arm.write if general else neon.write)(s, register, s.load(at, count))
            else:
                s.store(at, arm.read(s, register, count) if general else neon.read(s, register))

    return step


def _structures(name: str, operands: list[str]) -> Step:
    """LD1 to LD4, ST1 to ST4 and LD1R."""
    if not operands[0].endswith("}"):
        return _one_lane(name, operands)
    registers, address = neon.listed(operands[0]), arm.addressing(operands, 64)
    count, bits, ways = neon.size(registers[0]), neon.lane_bits(registers[0]), int(name[2])

    def step(s: Shadow) -> None:
        if name[0] == "s":
            parts = [neon.read(s, register) for register in registers]
            woven = (lanes.elements(part, bits) for part in parts)
            s.store(address(s), lanes.interleaved(*woven) if ways > 1 else lanes.joined(parts))
            return
        if name == "ld1r":
            parts = [s.load(address(s), bits // 16) * (16 * count // bits)]
        elif ways == 1:
            parts = lanes.groups(s.load(address(s), count * len(registers)), count)
        else:
            loaded = lanes.elements(s.load(address(s), count * ways), bits)
            parts = [lanes.joined(loaded[i::ways]) for i in range(ways)]
        for register, part in zip(registers, parts, strict=True):
            neon.write(s, register, part)

    return step


def _one_lane(name: str, operands: list[str]) -> Step:
    if name[2] != "1":
        raise ProofError(UNKNOWN)
    lane, address = re.sub("[{}]", "", operands[0]), arm.addressing(operands, 64)

    def step(s: Shadow) -> None:
        slots: Slots = neon.read(s, lane)
        if name[0] == "s":
            s.store(address(s), slots)
        else:
            neon.write(s, lane, s.load(address(s), len(slots)))

    return step


def decode(name: str, text: str) -> Step:
    """What an instruction does."""
    operands = arm.split(text)
    if name.startswith("b."):
        return arm.branch([], arm.CONDITIONS[name[2:]])
    if re.fullmatch("nop|bti|(pac|aut)iasp|prfm|ret|bl?r?|[ct]bn?z", name):
        registers = operands[:1] if re.fullmatch("bl?r|[ct]bn?z", name) else []
        return arm.branch(registers, link="x30" if name.startswith("bl") else "")
    if re.fullmatch("(ld|st)(u?r|p)", name):
        return _whole(name[0] == "l", operands)
    if re.fullmatch("(ld|st)u?r(s?[bh]|sw)", name):
        return arm.narrow_transfer(name, operands, 64)
    if re.fullmatch("(ld|st)[1-4]|ld1r", name):
        return _structures(name, operands)
    if name != "adrp" and any(map(neon.is_vector, operands)):
        return neon.decode(name, operands)
    step = _integer(name, operands)
    if (flags := arm.CONDITIONS.get(operands[-1])) is None:
        return step

    def conditional(s: Shadow) -> None:
        s.steer([], flags)
        step(s)

    return conditional


def _integer(name: str, operands: list[str]) -> Step:
    if name in ("cmp", "cmn", "ccmp", "ccmn", "tst"):
        return arm.comparison(name, operands)
    flags = "zc" if name in ("adds", "subs", "ands", "negs") else ""
    name = name[:-1] if flags else name
    if name not in arm.INTEGER and name not in _MODIFYING and not _PLAIN.fullmatch(name):
        raise ProofError(UNKNOWN)
    sources = operands if name in _MODIFYING else operands[1:]
    return arm.computation(arm.INTEGER.get(name), operands[0], sources, flags)
