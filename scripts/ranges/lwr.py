"""The proof of a negacyclic ring of seam/lwr.h."""

from typing import NamedTuple

from ranges import exact
from ranges.machines import Machine
from ranges.polynomials import negacyclic
from ranges.prover import ARBITRARY, Prover, Range

RINGS = {"lwr256": 256, "lwr256_small": 256, "lwr64": 64}  # as in kernels.c


class Limits(NamedTuple):
    """A row of the seam's table, for one number of terms."""

    ring: str
    bits: int
    public: Range
    secret: Range
    terms: int


LIMITS = [
    *(Limits("lwr256", 13, Range(0, 8191), Range(-12 // n, 12 // n), n) for n in (2, 3, 4)),
    *(Limits("lwr256", 13, Range(0, 1023), Range(-8, 7), n) for n in (2, 3, 4)),
    *(Limits("lwr256_small", 11, Range(0, 2047), Range(-1, 1), n) for n in (2, 3, 4)),
    *(Limits("lwr256_small", 11, Range(0, 1023), Range(-2, 1), n) for n in (2, 3, 4)),
    Limits("lwr64", 15, Range(0, 32767), Range(-3, 3), 12),
    Limits("lwr64", 15, Range(-4096, 4095), Range(-8, 7), 12),
]


def prove(machine: Machine, slot: int, limits: Limits) -> list[int]:
    """Follows both transforms, the products and the inverse in one run. Returns the primes."""
    p, n, algebra = Prover(machine, slot, 1), RINGS[limits.ring], exact.Recording(limits.bits)
    size = machine.call("lwr_use", list(RINGS).index(limits.ring), n) // 2
    poly = [ARBITRARY] * n + [limits.public] * n
    factor = [ARBITRARY] * n + [limits.secret] * n + [ARBITRARY] * (size - 2 * n)
    buffers = [ARBITRARY] * 2 * n, poly * limits.terms, factor * limits.terms
    total, (_, polys, factors) = p.follow(algebra, "lwr_sum", *buffers, limits.terms)
    pairs = [
        (
            [algebra.representative(x) for x in polys[2 * n * i + n :][:n]],
            factors[size * i + n :][:n],
        )
        for i in range(limits.terms)
    ]
    return exact.prove_sum(p, algebra, negacyclic(n), total[n:], pairs)
