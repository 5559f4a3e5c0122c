"""The Keccak permutations for AArch64, from the rounds of a64_rounds.py.

Scalar and vector rounds are interleaved so that both kinds of pipeline work at once (Becker and
Kannwischer, Indocrypt 2022). The vector unit takes states 0 and 1 of seam/keccak_wide.h.
"""

from gen.a64 import function, heading
from gen.common import SRC
from gen.hash.a64_loop import merged
from gen.hash.a64_rounds import (
    LANES,
    SCALARS,
    neon_round,
    pending_lanes,
    scalar_round,
    sha3_round,
)
from gen.hash.ranges import indented
from gen.keccak import ROUND_CONSTANTS

STRIDE = 64  # bytes from one lane of a wide state to the next
BASE, SPARE = "x30", "x29"  # free outside the rounds
# The frame: [sp] and [sp, #8] point into the constants, [sp, #16] keeps the two arguments.
ENTER = ["save_scalars", "stp x0, x1, [sp, #16]", f"mov {BASE}, x0"]
LOAD_VECTORS = [f"ldr q{lane}, [x0, #{STRIDE * lane}]" for lane in LANES]
STORE_VECTORS = [f"str q{lane}, [{BASE}, #{STRIDE * lane}]" for lane in LANES]


def rewind(slot: int, offset: int) -> list[str]:
    return [f"address {SPARE}, .Lconstants{offset:+}", f"str {SPARE}, [sp, #{slot}]"]


def strided(mnemonic: str, way: int = 0) -> list[str]:
    return [f"{mnemonic} {SCALARS[i]}, [{BASE}, #{STRIDE * i + 8 * way}]" for i in LANES]


def packed(pair: str, single: str) -> list[str]:
    pairs = [f"{pair} {SCALARS[i]}, {SCALARS[i + 1]}, [{BASE}, #{8 * i}]" for i in LANES[:24:2]]
    return [*pairs, f"{single} {SCALARS[24]}, [{BASE}, #{8 * 24}]"]


def rounds(all_lazy: bool, body: list[str]) -> list[str]:
    """The loop of one scalar state, with the rotations into and out of its lazy form."""
    turns = [(r, by) for r, by in zip(SCALARS, pending_lanes(all_lazy), strict=False) if by]
    return [
        *rewind(0, -8),
        *(f"ror {r}, {r}, #{by}" for r, by in turns),
        "1:",
        *body,
        "b.ne 1b",
        *(f"ror {r}, {r}, #{64 - by}" for r, by in turns),
        f"ldp {BASE}, {SPARE}, [sp, #16]",
    ]


def single(all_lazy: bool) -> list[str]:
    body = scalar_round(all_lazy, False) + scalar_round(all_lazy, True)
    return [
        *ENTER,
        *("cbnz w1, 2f", *packed("ldp", "ldr"), "b 3f", "2:", *strided("ldr"), "3:"),
        *rounds(all_lazy, body),
        *("cbnz w29, 4f", *packed("stp", "str"), "b 5f", "4:", *strided("str"), "5:"),
        "restore_scalars",
    ]


def three_way() -> list[str]:
    first = scalar_round(False, False, "add {1}, {1}, #8\nld1r {{v31.2d}}, [{1}]")
    second = scalar_round(False, True, "ld1r {{v31.2d}}, [{1}]")
    return [
        *("save_vectors", *ENTER, *LOAD_VECTORS, *strided("ldr", 2)),
        *rounds(False, merged(first, neon_round()) + merged(second, neon_round())),
        *merged(strided("str", 2), STORE_VECTORS),
        *("restore_scalars", "restore_vectors"),
    ]


def four_way(vector_round: list[str]) -> list[str]:
    """State 2 runs beside the first twelve vector rounds, and state 3 beside the rest."""
    fetch = "ldr {1}, [sp, #8]\nld1r {{v31.2d}}, [{1}], #8\nstr {1}, [sp, #8]"
    scalars = scalar_round(True, False) + scalar_round(True, True, fetch)
    return [
        *("save_vectors", "mov x1, x0", *ENTER, *LOAD_VECTORS, *rewind(8, 0)),
        *("2:", *strided("ldr", 2)),
        *rounds(True, merged(scalars, vector_round)),
        *strided("str", 2),
        f"cmp {BASE}, {SPARE}",
        f"add {BASE}, {SPARE}, #8",
        f"str {BASE}, [sp, #16]",
        "b.eq 2b",
        f"mov {BASE}, {SPARE}",
        *(*STORE_VECTORS, "restore_scalars", "restore_vectors"),
    ]


def two_way() -> list[str]:
    *body, iota = sha3_round()
    return [
        *("save_vectors", *LOAD_VECTORS, "address x1, .Lconstants"),
        *("1:", *body, "tst x1, #0xFF", "ld1r {v31.2d}, [x1], #8", iota, "b.ne 1b"),
        *(line.replace(BASE, "x0") for line in STORE_VECTORS),
        "restore_vectors",
    ]


def constants() -> str:
    lines = [".balign 256", ".skip 256 - 8 * 23", ".Lconstants:"]
    lines += [f".quad {constant:#018x}" for constant in ROUND_CONSTANTS]
    return f"""
/* Only the last constant has an address that is a multiple of 256. */
    .section .rodata.pqkem_keccak_neon, "a", %progbits
{indented(lines)}
"""


def files() -> dict[str, str]:
    kernels = {
        "x1_lazy": single(True),
        "x1_half_lazy": single(False),
        "x3": three_way(),
        "x4": four_way(neon_round()),
        "x4_sha3": four_way(sha3_round()),
        "x2_sha3": two_way(),
    }
    text = heading(__name__, "keccak.c")
    for name, lines in kernels.items():
        text += "\n    .arch armv8.2-a+sha3\n" * (name == "x4_sha3")
        text += function(f"keccak_{name}", lines)
    return {f"{SRC}/arch/neon/hash/keccak_rounds.S": text + constants()}
