"""Lazy rotations: a register holds a value that has still to be rotated left by a known amount.

An XOR can rotate one operand for nothing, and its result is then turned like the other operand.
"""

from collections.abc import Sequence

Pending = dict[str, int]


def steady(steps: Sequence[tuple[str, str, int]], origin: str, width: int) -> Pending | None:
    """Rotations that every round repeats, with none pending on `origin`, if there are any.

    A step is a value, the operand that it is turned like, and what it adds to that one's rotation.
    """
    pending = {name: 0 for name, _, _ in steps}
    for _ in range(10):
        before = dict(pending)
        for name, parent, gain in steps:
            pending[name] = (pending[parent] + gain) % width
    if pending != before:
        return None
    return {name: (value - pending[origin]) % width for name, value in pending.items()}


def rotated(operand: str, right: int, width: int) -> str:
    return f"{operand}, ror #{right % width}" if right % width else operand
