"""Text that these generators share."""

from gen.common import notice


def banner(module: str) -> str:
    """The first line of a generated file."""
    return f"/* {notice(module)} */\n"


def words(value: int) -> str:
    """A 256-bit number as eight words, least significant first, in 94 columns."""
    return ", ".join(f"0x{value >> shift & 0xFFFFFFFF:08X}" for shift in range(0, 256, 32))
