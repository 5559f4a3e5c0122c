"""The 32-bit prime of each ring on Cortex-M4, and the bounds that its kernels keep."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

from gen.common import centred
from gen.lwr.rings import RINGS, Ring, companion, require

LIMIT = 1 << 31


@dataclass(frozen=True)
class Plan:
    ring: Ring
    q: int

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
    def public_bound(self) -> int:
        """The first layer does not reduce its products."""
        first = self.ring.largest_input * (1 + abs(self.twiddles[1]))
        return self._after(first, 2 * self.ring.passes - 1)

    @property
    def secret_bound(self) -> int:
        """Nor, for a secret, does the second."""
        outer = self.twiddles[1]
        inner = max(abs(w) + abs(centred(w * outer, self.q)) for w in self.twiddles[2:4])
        return self._after(
            self.ring.largest_secret * (1 + abs(outer) + inner), 2 * self.ring.passes - 2
        )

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


# Each is the first prime, counting from the least that could hold a sum, that has the roots and
# whose twiddles are small enough for the bounds above with the fewest reductions.
PLANS = [Plan(RINGS[n], q) for n, q in ((256, 54304897), (768, 14414593), (64, 108493057))]
