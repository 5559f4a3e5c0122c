"""The constants of the multiplier for Z_4591[x]/(x^761 - x - 1); see docs/families/ntruprime.md."""

from gen.common import centred

P, Q = 761, 4591


def root(order: int, power: int) -> int:
    """A primitive root of unity: 11 generates the units."""
    return pow(11, (Q - 1) // order * power, Q)


def divide(a: int, b: int) -> int:
    return a * pow(b, -1, Q)


# These powers keep the rounding errors of the Barrett companions small.
W5, W9 = root(5, 1), root(9, 4)
COS1, COS2, SINE = W5 + W5**4, W5**2 + W5**3, W5 - W5**4
# The radix-5 butterfly scales all outputs but the first by 2 / SINE, and a product meets it thrice.
GAIN = pow(divide(2, SINE), 3, Q)

FACTORS = {
    name: centred(value, Q)
    for name, value in {
        "CUBE_ROOT": W9**3,
        "NINTH_ROOT": W9,
        "NINTH_ROOT_INVERSE": W9**8,
        "FIVE_SUM": divide(-1, 2 * SINE),
        "FIVE_DIFFERENCE": divide(COS1 - COS2, 2 * SINE),
        "FIVE_GOLDEN": COS1,
        "FIVE_GAIN": GAIN,
        "SCALE": 90 * GAIN,
        "SCALE_INVERSE": divide(1, 90 * GAIN),
        "RADIX": 2**16,
    }.items()
}

# Block j of row 2k + h is a residue modulo x^16 - weight. The tenth block is the low part's.
WEIGHTS = [
    centred((-1) ** h * W5**k * W9 ** (j % 9), Q)
    for k in range(5)
    for h in range(2)
    for j in range(10)
]


def column_blocks(column: int, residue: int) -> list[int]:
    """Good's map: the even and the odd block that meet in one input of a radix-5 butterfly."""
    size, modulus = (90, 9) if column < 9 else (10, 1)
    blocks = [i for i in range(residue, size, 5) if (i - column) % modulus == 0]
    return sorted(blocks, key=lambda i: i % 2)
