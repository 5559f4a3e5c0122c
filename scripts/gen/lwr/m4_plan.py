"""The 32-bit prime of each ring on Cortex-M4, and the bounds that its kernels keep."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

from gen.common import centred
from gen.lwr.rings import RINGS, SMALL_256, Ring, companion, require

LIMIT = 1 << 31


@dataclass(frozen=True)
class Plan:
    name: str
    ring: Ring
    q: int
    stored_bits: int = 0  # of a secret coefficient, if the ring reads stored keys itself

    @cached_property
    def twiddles(self) -> list[int]:
        return [centred(w, self.q) for w in self.ring.twiddles(self.q, 2 * self.ring.passes)]

    @property
    def unscale(self) -> int:
        """Undoes the transforms' gain and the 2^-32 of the base multiplication."""
        return pow(self.ring.gain(2 * self.ring.passes), -1, self.q) << 32

    def pair(self, w: int) -> list[int]:
        w = centred(w, self.q)
        return [w, companion(w, self.q, 32)]

    def node(self, node: int, inverse: bool, scale: int = 1) -> list[int]:
        """The three twiddles of a block in a pass, each with its companion."""
        nodes = (node, 2 * node, 2 * node + 1)
        outer, left, right = (pow(self.twiddles[k], -1 if inverse else 1, self.q) for k in nodes)
        return self.pair(outer * scale) + self.pair(left) + self.pair(right)

    def times(self, bound: int) -> int:
        """The bound after a multiplication by a constant, or a reduction."""
        require(bound < LIMIT, "a register overflows")
        return self.q // 2 + (bound * self.q >> 33) + 2

    def _after(self, bound: int, layers: int) -> int:
        for _ in range(layers):
            bound += self.times(bound)
        require(bound < LIMIT, "a register overflows")
        return bound

    @property
    def _direct_gain(self) -> int:
        """Of the first two layers, if they reduce nothing. For a secret they never do."""
        outer = self.twiddles[1]
        inner = max(abs(w) + abs(centred(w * outer, self.q)) for w in self.twiddles[2:4])
        return 1 + abs(outer) + inner

    @property
    def direct(self) -> bool:
        """Whether public polynomials can do without too. If not, their first layer still does."""
        return self.ring.largest_input * self._direct_gain < LIMIT // 2

    @property
    def public_bound(self) -> int:
        gain = self._direct_gain if self.direct else 1 + abs(self.twiddles[1])
        return self._after(self.ring.largest_input * gain, 2 * self.ring.passes - 1 - self.direct)

    @property
    def secret_bound(self) -> int:
        return self._after(self.ring.largest_secret * self._direct_gain, 2 * self.ring.passes - 2)

    @property
    def sum_bound(self) -> int:
        term = (self.ring.base * self.public_bound * self.secret_bound >> 32) + self.q // 2 + 2
        require(self.ring.terms * term < LIMIT, "a sum overflows")
        return self.ring.terms * term

    def _inverse_fits(self, reduces_input: bool, reducing: tuple[bool, ...]) -> bool:
        bound = self.times(self.sum_bound) if reduces_input else self.sum_bound
        for reduces in reducing:
            if 4 * bound >= LIMIT:
                return False
            bound = max(self.times(4 * bound) if reduces else 4 * bound, 2 * self.times(2 * bound))
        # A result and the true value are congruent, so they are equal if they are this small.
        return 4 * bound < LIMIT and self.times(4 * bound) + self.ring.largest_sum < self.q

    @cached_property
    def inverse_reductions(self) -> tuple[bool, tuple[bool, ...]]:
        """Whether the inverse reduces its input, and which passes before the last reduce the sum of
        their four inputs."""
        masks = sorted(product((False, True), repeat=self.ring.passes - 1), key=sum)
        fitting = [c for c in product((False, True), masks) if self._inverse_fits(*c)]
        require(bool(fitting), "the inverse is ambiguous")
        return fitting[0]


# Two primes make 48 a root of order 8 or 12, so that the first two layers multiply by its powers.
# The others came from a search for a small first twiddle and the fewest reductions.
PLANS = [
    Plan("256", RINGS[256], 54304897),
    Plan("256_small", SMALL_256, 48**4 + 1, stored_bits=2),
    Plan("768", RINGS[768], 48**4 - 48**2 + 1, stored_bits=2),
    Plan("64", RINGS[64], 108493057, stored_bits=4),
]
