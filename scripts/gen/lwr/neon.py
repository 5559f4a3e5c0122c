"""The plan of arch/neon/lwr, and the check of its bounds."""

from gen.common import SRC, c_array, c_header, centred, companion
from gen.lwr.rings import RINGS, require

RING = RINGS[256]
ROOT = 80
Q = ROOT**4 + 1
LAYERS = 6
LIMIT = 1 << 31


def times(bound: float) -> float:
    """The bound of a Barrett multiplication, and of a reduction."""
    require(bound < LIMIT, "a lane overflows")
    return Q / 2 + Q * bound / (1 << 32)


def check_bounds() -> None:
    spread = sum(ROOT**k for k in range(4))
    public: float = spread << RING.bits - 1
    public = public * (1 - 3 * Q / (1 << 27)) + Q + times(public)
    secret: float = spread * RING.largest_secret
    secret += times(secret)
    for _ in range(3):
        public += times(public)
        secret += times(secret)
    require(4 * max(public, secret) < LIMIT, "Karatsuba's sums overflow")
    sums = 4 * RING.terms * public * secret / (1 << 32) + Q / 2
    # After three layers, output 0 is reduced and output 1 is a sum of four products.
    middle = max(times(8 * sums), 4 * times(2 * sums))
    require(times(8 * middle) + RING.largest_sum / 2 < Q, "the result is ambiguous")


def twiddles() -> list[int]:
    """The splitting whose first two layers evaluate at 80, -80, 80^3 and -80^3."""
    order = 2 << LAYERS
    any_root = RING.twiddles(Q, LAYERS)[1 << LAYERS - 1]
    root = next(
        r for k in range(1, order, 2) if pow(r := pow(any_root, k, Q), order // 8, Q) == ROOT
    )
    exponents = [0, order // 4]
    for node in range(1, 1 << LAYERS - 1):
        exponents += [exponents[node] // 2, exponents[node] // 2 + order // 4]
    return [pow(root, e, Q) for e in exponents]


def grouped(table: list[int]) -> list[int]:
    """Eight twiddles and eight companions for the first three layers, then for each later group."""
    out = []
    for top in (1, *range(8, 16)):
        nodes = [0, *((top << depth) + k for depth in range(3) for k in range(1 << depth))]
        values = [centred(table[node], Q) for node in nodes]
        out += values + [companion(w, Q, 31) for w in values]
    return out


def files() -> dict[str, str]:
    check_bounds()
    forward = twiddles()
    unscale = pow(RING.gain(LAYERS), -1, Q) << 32
    inverse = [pow(w, -1, Q) * (unscale if node < 2 else 1) for node, w in enumerate(forward)]
    body = (
        f"#include <stdint.h>\n\n#define Q {Q}\n"
        f"#define Q_COMPANION {companion(1, Q, 31)} /* round(2^31 / Q) */\n"
        f"#define Q_INVERSE ({centred(pow(Q, -1, 1 << 32), 1 << 32)}) /* modulo 2^32 */\n\n"
        + c_array("static const _Alignas(16) int32_t inverse_twiddles[]", grouped(inverse))
    )
    guard = "PQKEM_ARCH_NEON_LWR_PLAN256_H"
    return {f"{SRC}/arch/neon/lwr/plan256.h": c_header(__name__, guard, body)}
