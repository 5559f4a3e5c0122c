"""What a family's layout.py says about a set, and helpers for adding up a work area."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

Row = Mapping[str, Any]
SCHEDULER = 4096  # at least sizeof(struct pqkem_scheduler)


@dataclass(frozen=True)
class Build:
    """A kind of build, as in PQKEM_PER_BUILD. Sizes cover 32-bit and 64-bit pointers where both
    occur. HOST is the portable backend inside a vector build, whose sizes must cover it too."""

    name: str  # "portable", "m4" or "vector": whose kernels run
    align: int
    pointer: int

    @property
    def wide(self) -> bool:
        """Mirrors pqkem_is_wide."""
        return self.name == "vector"

    def take(self, *sizes: int) -> int:
        """The bytes that one pqkem_take for each size uses up."""
        return sum(-(-size // self.align) * self.align for size in sizes)

    @property
    def sponge(self) -> int:
        """sizeof(struct pqkem_sponge)"""
        return 224

    @property
    def job(self) -> int:
        """sizeof(struct pqkem_job)"""
        return 13 * self.pointer

    def hashing(self, sink: bool = False) -> int:
        """What pqkem_jobs_open takes, and what awaiting a job borrows on top of it."""
        return SCHEDULER if self.wide else self.take(self.sponge, 200 * sink)


PORTABLE = Build("portable", 8, 8)
M4 = Build("m4", 8, 4)
VECTOR = Build("vector", 64, 8)
HOST = Build("portable", 64, 8)


class Memory(NamedTuple):
    """Bytes for one build. The generator adds what aligning the caller's buffer may cost."""

    # The most that is taken at once, in the order of enum pqkem_operation. keygen covers filling a
    # prepared key too, and prepare_public and prepare_secret cover the key's check.
    keygen: int
    encaps: int
    decaps: int
    check: int
    prepare_public: int
    prepare_secret: int
    encaps_prepared: int
    decaps_prepared: int
    # The storage of prepared keys.
    prepared_public_key: int
    prepared_secret_key: int


@dataclass(frozen=True)
class Layout:
    """The result of `layout(row)` in <family>/layout.py."""

    public_key: int
    secret_key: int
    ciphertext: int
    shared_secret: int
    keygen_random: int
    encaps_random: int
    memory: Callable[[Build], Memory]
    # Fields of struct pqkem_<family>_params, which <family>/<family>.h declares, as C expressions.
    params: Mapping[str, object]
    seed: int = 0
    # The struct pqkem_family, if it is not pqkem_<family>.
    family_symbol: str = ""


def group(name: str) -> str:
    """The initialiser of an array with a group's implementation for each slot."""
    return f"PQKEM_GROUP_{name.upper()}"
