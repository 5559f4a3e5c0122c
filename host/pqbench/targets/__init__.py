"""One module per target: `m4-model` is m4_model.py, and each defines `TARGET`."""

import pkgutil
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from importlib import import_module
from pathlib import Path

from pqbench.errors import unknown
from pqbench.firmware.session import Session
from pqbench.results import Result

BACKENDS = ("portable", "m4", "avx2", "avx512", "neon")


@dataclass(frozen=True)
class Request:
    """What the user asked for. Each target reads the fields that concern it."""

    sets: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()  # of TLS handshakes
    backends: tuple[str, ...] = ()  # empty: each one that the target can run
    operations: tuple[str, ...] = ()  # globs; empty: all
    profile: bool = False  # the user will read the profile by function
    peers: bool = False
    cores: tuple[str, ...] = ()
    fpu: bool = True  # on Cortex-M4
    cmake: tuple[tuple[str, str | Path], ...] = ()  # further options for the firmware's build
    # A board
    board: str | None = None
    probe: str | None = None
    port: str | None = None
    baud: int | None = None
    clock_mhz: int | None = None
    flash: bool = True
    workspace: Path | None = None
    # Another computer
    host: str | None = None
    serial: str | None = None
    remote_dir: str | None = None

    def wants(self, operation: str) -> bool:
        """Whether to measure this operation. `run` drops the records of any others."""
        return any(fnmatchcase(operation, glob) for glob in self.operations or ("*",))


# Builds and starts the firmware, and yields a session with each image in turn.
Connect = Callable[[Request], Generator[Session, None, None]]


@dataclass(frozen=True)
class Target:
    """A place where the library runs."""

    summary: str
    backends: tuple[str, ...]
    # Builds, checks answers, then yields records as they arrive, in parts of any size. The caller
    # joins the parts of each backend into a file, and keeps them if a later one fails.
    measure: Callable[[Request], Iterator[Result]]
    connect: Connect | None = None


def names() -> list[str]:
    """The names of all targets."""
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__)]


def load(name: str) -> Target:
    """The target of that name."""
    if name not in names():
        raise unknown("target", name, names())
    target: Target = import_module(f"{__name__}.{name.replace('-', '_')}").TARGET
    return target
