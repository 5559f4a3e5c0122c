"""The proofs of NTRU Prime's multiplier (ntruprime/poly.c) and of its reduction of words."""

import numpy as np

from ranges.machines import Machine
from ranges.polynomials import Quotient
from ranges.prover import (
    ARBITRARY,
    BITS,
    Prover,
    Range,
    Ranges,
    basis,
    hull,
    magnitude,
    points,
    require,
)

P, Q, HALF_Q, POLY, SPECTRUM = 761, 4591, 2295, 768, 1600
CENTRED = [Range(-HALF_Q, HALF_Q)] * P + [ARBITRARY] * (POLY - P)
RING = Quotient(P, ((0, 1), (1, 1)))


def _small_spectrum(p: Prover, unset: Ranges, times: int) -> Ranges:
    """The ranges of a spectrum made from two-bit fields. It is congruent to the ordinary transform,
    so its products are the same."""
    scratch, zeros = [ARBITRARY] * POLY, np.zeros(len(unset), np.int64)
    spectrum = p.bound("ntruprime_transform_small", unset, [BITS] * (POLY // 8), times, scratch)
    require("the small spectrum", spectrum[:SPECTRUM], 1)
    for bits in basis(2 * POLY):
        packed = bits.reshape(-1, 16) @ (1 << np.arange(16))
        got = p.run("ntruprime_transform_small", zeros, packed, times, zeros[:POLY])
        wanted = p.run("ntruprime_transform", zeros, (bits[0::2] + 2 * bits[1::2] - 1) * times)
        p.expect("the small spectrum", got[:SPECTRUM], wanted[:SPECTRUM])
    return spectrum[:SPECTRUM]


def prove(machine: Machine, slot: int) -> dict[str, int]:
    """Returns the bound on the magnitude of each step's results."""
    p = Prover(machine, slot, Q)
    unset_factor, unset_scratch = (
        [ARBITRARY] * (machine.call(f"ntruprime_{name}_bytes") // 2)
        for name in ("factor", "scratch")
    )
    factor = p.bound("ntruprime_transform", unset_factor, CENTRED)
    require("the spectrum", factor[:SPECTRUM], 1)
    if machine.call("ntruprime_has_small") & 1:
        small = (_small_spectrum(p, unset_factor, times) for times in (1, 3))
        factor[:SPECTRUM] = hull(factor[:SPECTRUM], *small)
    product = p.bound("ntruprime_multiply", unset_scratch, factor, list(factor))[:P]
    require("the product", product, 2, -HALF_Q, HALF_Q)
    for _ in range(points(Q)):
        a, b = p.draw(CENTRED), p.draw(CENTRED)
        factors = [p.run("ntruprime_transform", p.draw(unset_factor), x) for x in (a, b)]
        got = p.run("ntruprime_multiply", p.draw(unset_scratch), *factors)
        p.expect("the product", got[:P], RING.reduce(np.convolve(a[:P], b[:P])))
    return {"transform": magnitude(factor[:SPECTRUM]), "multiply": magnitude(product)}


def prove_from_words(machine: Machine, slot: int) -> int:
    """The reduction of all 32-bit words. Returns the bound on the magnitude of its results."""
    p = Prover(machine, slot, Q)
    poly = p.bound("ntruprime_from_words", [Range(0, 0xFFFF)] * 2 * POLY)[:POLY]
    require("from_words", poly, 1, -HALF_Q, HALF_Q)
    for x in basis(2 * POLY):
        wanted = x[0::2] + (x[1::2] << 16) - HALF_Q
        p.expect("from_words", p.run("ntruprime_from_words", x)[:POLY], wanted)
    return magnitude(poly)
