"""The plans of arch/portable/lwr/ntt.h."""

from gen.common import SRC, c_array, c_header, centred
from gen.lwr.rings import PRIME_PAIR, RINGS, Ring


def multiplier(w: int, q: int) -> str:
    return f"0x{centred(-w << 32, q) * pow(q, -1, 1 << 32) % (1 << 32):08X}"


def reducing_passes(ring: Ring) -> int:
    """Passes reduce only where they must: to fit 16 bits, or to leave three products in range."""
    step = (max(PRIME_PAIR) + 1) // 2
    bound = ring.largest_input
    passes = ring.full_layers // 2
    mask = 0
    for index in range(passes):
        limit = 1 << (14 if ring.trinomial and index == passes - 1 else 15)
        if bound + 2 * step >= limit:
            mask |= 1 << index
            bound = step
        bound += 2 * step
    return mask


def plan(ring: Ring) -> str:
    first, second = PRIME_PAIR
    text = f'#include "arch/portable/lwr/ntt.h"\n\n#define N ((size_t){ring.n})\n\n'
    primes = ""
    for q, share in ((first, 1), (second, pow(first, -1, second))):
        twiddles = (multiplier(w, q) for w in ring.twiddles(q, ring.full_layers))
        text += c_array(f"static const uint32_t twiddles{q}[]", twiddles) + "\n"
        unscale = (-share << 32) * pow(ring.gain(ring.full_layers), -1, q)
        primes += (
            f"        {{{q}, 0x{pow(q, -1, 1 << 32):08X}, {multiplier(1, q)}, "
            f"{multiplier(unscale, q)}, twiddles{q}}},\n"
        )
    return text + (
        f"static const struct pqkem_lwr_plan plan = {{\n    .prime = {{\n{primes}    }},\n"
        f"    .crt = {multiplier(-pow(first, -1, second), second)},\n    .n = N,\n"
        f"    .passes = {ring.full_layers // 2},\n    .reducing = {reducing_passes(ring)},\n}};"
    )


def files() -> dict[str, str]:
    return {
        f"{SRC}/arch/portable/lwr/plan{n}.h": c_header(
            __name__, f"PQKEM_ARCH_PORTABLE_LWR_PLAN{n}_H", plan(ring)
        )
        for n, ring in RINGS.items()
    }
