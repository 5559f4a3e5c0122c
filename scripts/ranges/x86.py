"""The meaning of x86-64 instructions on general registers."""

import re
from collections.abc import Callable

from ranges import avx, lanes
from ranges.forms import constant
from ranges.shadow import UNKNOWN, ProofError, Shadow, Slots, Step, halves, known, pieces
from ranges.x86_operands import VECTOR_SLOTS, Operand


def _bitwise(kind: str) -> Callable[..., Slots]:
    return lambda s, bits, a, b: lanes.bitwise(s, kind, a, b)


# Each takes the shadow, the bits of the result and the slots of its sources.
_OPERATIONS: dict[str, Callable[..., Slots]] = {
    "mov": lambda s, bits, a: a,
    "movzx": lambda s, bits, a: a + halves(0, bits // 16 - len(a)),
    **dict.fromkeys(("movsx", "movsxd"), lambda s, bits, a: pieces([s.exact(a)], bits)),
    "add": lambda s, bits, a, b: lanes.add(s, a, b, bits),
    "sub": lambda s, bits, a, b: lanes.add(s, a, b, bits, -1),
    "neg": lambda s, bits, a: pieces([s.form(a).times(-1)], bits),
    "imul": lambda s, bits, a, b: pieces(lanes.products(s, a, b, bits), bits),
    "shl": lambda s, bits, a, b: lanes.shift_left(s, a, bits, known(b)),
    "shr": lambda s, bits, a, b: lanes.shift_right(s, a, bits, known(b), signed=False),
    "sar": lambda s, bits, a, b: lanes.shift_right(s, a, bits, known(b), signed=True),
    **{kind: _bitwise(kind) for kind in ("and", "or", "xor")},
}
# These write their first operand, and are followed only on concrete values.
_PLAIN = re.compile(r"movabs|not|inc|dec|s[ha][lr]x|rorx|kmov.|kxnor.|set\w+|cmov\w+")
_WRITE_ONLY = re.compile(r"k?mov\w*|set\w+")
_SETS_FLAGS = {"add", "sub", "neg", "and", "or", "xor", "cmp", "test"}
_SPOILS_FLAGS = {"imul", "shl", "shr", "sar"}
_ALIASES = {"cwde": ("movsx", "eax,ax"), "cdqe": ("movsx", "rax,eax")}


def _computation(name: str, operands: list[Operand]) -> Step:
    target = operands[0]
    sources = operands[1:] if _WRITE_ONLY.fullmatch(name) or len(operands) == 3 else operands
    if name == "xor" and target.register and target.register == operands[1].register:
        sources = []

    def step(s: Shadow) -> None:
        s.steer([], "f" if name.startswith(("set", "cmov")) else "")
        dependent = any(source.depends(s) for source in sources)
        if name in _SETS_FLAGS or (dependent and name in _SPOILS_FLAGS):
            s.set_flags("f", dependent)
        if name in ("cmp", "test"):
            return
        if not dependent:
            target.forget(s)
        elif name in _OPERATIONS:
            values = (source.read(s, target.count) for source in sources)
            target.write(s, _OPERATIONS[name](s, 16 * target.count, *values))
        else:
            raise ProofError(UNKNOWN)

    return step


def _lea(s: Shadow, target: Operand, source: Operand) -> None:
    if not s.depends(source.registers):
        target.forget(s)
        return
    start, scaled = source.terms()
    total = constant(start)
    for name, scale in scaled:
        total = s.algebra.add(total, s.form(s.get(name, target.count)), scale)
    target.write(s, pieces([total], 16 * target.count))


def _push(s: Shadow, source: Operand) -> None:
    s.store(s.state.register("rsp") - 8, source.read(s, 4))


def _call(s: Shadow, target: Operand) -> None:
    target.number(s)
    for offset in range(-8, 0, 2):
        s.memory.pop(s.state.register("rsp") + offset, None)


def _jump(s: Shadow, name: str, target: Operand) -> None:
    target.number(s)
    s.steer([], "" if name == "jmp" else "f")


def _zero_upper(s: Shadow) -> None:
    for name in [f"zmm{n}" for n in range(16) if f"zmm{n}" in s.registers]:
        s.put(name, s.get(name, 8) + halves(0, VECTOR_SLOTS - 8))


def decode(name: str, text: str, base: int) -> Step:
    """What an instruction does, in a file that is loaded at `base`."""
    name, text = _ALIASES.get(name, (name, text))
    if re.search(r"\b(nop|ret|endbr64|xchg ax,ax)\b", f"{name} {text}"):
        return lambda s: None
    text, _, comment = text.partition("#")
    target = base + int(comment.split()[0], 16) if comment else 0
    operands = [Operand(part.strip(), target) for part in text.split(",") if part.strip()]
    special: dict[str, Step] = {
        "lea": lambda s: _lea(s, *operands),
        "push": lambda s: _push(s, *operands),
        "pop": lambda s: operands[0].write(s, s.load(s.state.register("rsp"), 4)),
        "leave": lambda s: s.put("rbp", s.load(s.state.register("rbp"), 4)),
        "call": lambda s: _call(s, *operands),
        "vzeroupper": _zero_upper,
    }
    if name in special:
        return special[name]
    if name[0] == "j":
        return lambda s: _jump(s, name, *operands)
    if any(operand.register.startswith("zmm") for operand in operands):
        return avx.decode(name, operands)
    known_name = name in _OPERATIONS or name in _SETS_FLAGS or _PLAIN.fullmatch(name)
    if not known_name or (name == "imul" and len(operands) == 1):
        raise ProofError(UNKNOWN)
    return _computation(name, operands)
