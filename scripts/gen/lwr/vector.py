"""The plans of arch/vector/lwr/ntt.h: tables in lane order, and the layers that must reduce."""

from itertools import combinations
from math import ceil

from gen.common import SRC, c_array, c_header, centred
from gen.lwr.rings import PRIME_PAIR, RINGS, Ring, companion, require

LIMIT = (1 << 15) - 1


def times(bound: int, q: int) -> int:
    """The bound of v16_mul_factor."""
    return ceil(q / 2 + q * bound / (1 << 16))


def reduced(bound: int, q: int) -> int:
    """The bound of v16_reduce."""
    return ceil(q / 2 + bound * abs(1 - companion(1, q, 15) * q / (1 << 15)))


def forward_fits(ring: Ring, q: int, reducing: tuple[int, ...]) -> bool:
    """Whether the layers fit 16 bits, and so does the sum of products after vec_sums_montgomery."""
    bound = ring.largest_input
    for layer in range(ring.full_layers):
        bound = (reduced(bound, q) if layer in reducing else bound) + times(bound, q)
        if bound > LIMIT:
            return False
    factor = (q + 1) // 2
    weight = 3 * times(factor, q) if ring.trinomial else ring.terms * factor
    return (bound * weight >> 16) + factor < LIMIT


def forward_mask(ring: Ring, q: int) -> int:
    layers = range(ring.full_layers)
    choices = (c for count in layers for c in combinations(layers, count))
    return sum(1 << layer for layer in next(c for c in choices if forward_fits(ring, q, c)))


def inverse_mask(ring: Ring, q: int) -> int:
    mask = 0
    bound = reduced(LIMIT, q)
    for layer in reversed(range(ring.full_layers)):
        bound *= 2
        require(bound <= LIMIT, "an inverse layer overflows")
        if layer > 0 and 2 * bound > LIMIT:
            mask |= 1 << layer
            bound = max(reduced(bound, q), times(bound, q))
    return mask


def crt(ring: Ring) -> list[int]:
    first, second = PRIME_PAIR
    quotient = (ring.largest_sum + first) // first
    require(quotient + reduced(2 * second, second) < second, "the CRT is ambiguous")
    gain = ring.gain(ring.full_layers)
    return [
        centred(pow(gain, -1, first) << 16, first),
        centred(pow(gain * first, -1, second) << 16, second),
        centred(pow(first, -1, second), second),
    ]


def lane_indices(step: int, inverse: bool) -> list[int]:
    """Which of a pair's 32 points each lane of its first vector holds at that step."""
    bits = [[2, 1, 0], [1, 0, 3], [0, 3, 2], [3, 2, 1]][step]
    if inverse:
        bits = [[2, 1, 0], [1, 3, 0], [3, 2, 0], [3, 2, 1]][step]
    return [
        sum((lane >> 3 - place & 1) << bit for place, bit in enumerate([4, *bits]))
        for lane in range(16)
    ]


def tables(ring: Ring, inverse: bool) -> tuple[str, list[int]]:
    points = 1 << ring.full_layers
    twiddles = {
        q: [
            centred(pow(w, -1, q) if inverse and w else w, q)
            for w in ring.twiddles(q, ring.full_layers)
        ]
        for q in PRIME_PAIR
    }

    def doubled(value: int) -> int:
        return centred((value & 0xFFFF) * 0x10001, 1 << 32)

    whole = "".join(
        "    {"
        + "".join(
            f"\n        {{{doubled(w)}, {doubled(companion(w, q, 15))}}},"
            for w in twiddles[q][: points // 16]
        )
        + "\n    },\n"
        for q in PRIME_PAIR
    )
    lanes = []
    for block in range(0, points, 64):
        for step in range(4):
            for q in PRIME_PAIR:
                for start in (block, block + 32):
                    nodes = (points + start + i >> 4 - step for i in lane_indices(step, inverse))
                    values = [twiddles[q][node] for node in nodes]
                    lanes += values + [companion(w, q, 15) for w in values]
    return f"{{\n{whole}}}", lanes


def plan(ring: Ring) -> str:
    def pair(values: object) -> str:
        return str(values).replace("[", "{").replace("]", "}")

    whole, lanes = zip(tables(ring, False), tables(ring, True), strict=True)
    masks = [[mask(ring, q) for q in PRIME_PAIR] for mask in (forward_mask, inverse_mask)]
    return (
        "#include <stddef.h>\n#include <stdint.h>\n\n"
        f"#define POINTS ((size_t){1 << ring.full_layers})\n\n"
        f"static const int primes[2] = {pair(list(PRIME_PAIR))};\n"
        "/* 2^16 / gain modulo q0; 2^16 / (gain q0) and 1 / q0 modulo q1. */\n"
        f"static const int crt[3] = {pair(crt(ring))};\n\n"
        "/* The rest is for the forward transform, then the inverse. A bit for each layer: */\n"
        f"static const unsigned reducing[2][2] = {pair(masks)};\n\n"
        "/* A twiddle and its companion, each twice in a word. */\n"
        f"static const int32_t whole_twiddles[2][2][POINTS / 16][2] = {{{', '.join(whole)}}};\n\n"
        + c_array("static const _Alignas(32) int16_t forward_lanes[]", lanes[0])
        + c_array("static const _Alignas(32) int16_t inverse_lanes[]", lanes[1])
        + "static const int16_t *const lane_twiddles[2] = {forward_lanes, inverse_lanes};"
    )


def files() -> dict[str, str]:
    return {
        f"{SRC}/arch/vector/lwr/plan{n}.h": c_header(
            __name__, f"PQKEM_ARCH_VECTOR_LWR_PLAN{n}_H", plan(ring)
        )
        for n, ring in RINGS.items()
    }
