"""The frame of a generated AArch64 file. The macros are those of arch/neon/asm.inc."""

from collections.abc import Sequence

from gen.common import notice
from gen.hash.ranges import indented


def heading(module: str, declared_in: str) -> str:
    """Pass `__name__`, and the C file that declares the functions."""
    comments = f"/* {notice(module)} */\n/* {declared_in} declares these. */\n"
    return f'{comments}#include "arch/neon/asm.inc"\n'


def function(name: str, lines: Sequence[str]) -> str:
    """pqkem_<name>_neon, which returns after these lines."""
    symbol = f"pqkem_{name}_neon"
    return f"\nfunction {symbol}\n{indented([*lines, 'ret'])}\nend_function {symbol}\n"
