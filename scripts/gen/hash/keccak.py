"""The constants of Keccak-f[1600], from their definitions in FIPS 202."""


def _rho() -> dict[tuple[int, int], int]:
    offsets = {(0, 0): 0}
    x, y = 1, 0
    for t in range(24):
        offsets[x, y] = (t + 1) * (t + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return offsets


def _round_constants() -> list[int]:
    constants = [0] * 24
    lfsr = 1
    for step in range(24 * 7):
        constants[step // 7] |= (lfsr & 1) << (2 ** (step % 7) - 1)
        lfsr = lfsr << 1 ^ (0x171 if lfsr & 0x80 else 0)
    return constants


RHO = _rho()  # how far lane (x, y) is rotated to the left
ROUND_CONSTANTS = _round_constants()


def source(x: int, y: int) -> tuple[int, int]:
    """The lane that pi moves to (x, y)."""
    return (x + 3 * y) % 5, x
