"""Registers and order for a Keccak round on AArch64, such that lane i ends where it began."""

import random
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple


class Operation(NamedTuple):
    """`text` has a field for `out` and then for each input. An output n<i> is the next a<i>."""

    text: str
    out: str
    inputs: tuple[str, ...] = ()
    apart: bool = False  # the result may not take an input's register


def _attempt(
    early: Sequence[Operation],
    late: Sequence[Operation],
    names: Sequence[str],
    taken: Mapping[int, int],
    rng: random.Random,
) -> list[str] | None:
    """A value may use a register if it dies before the new lane comes home to it. It takes the one
    with the least time to spare. If that is still much, another lane (r or b) goes first.
    """
    due = dict.fromkeys(range(len(names)), len(late)) | dict(taken)
    due |= {int(op.out[1:]): k for k, op in enumerate(late) if op.out[0] == "n"}
    death = {name: k for k, op in enumerate(late) for name in op.inputs}
    uses = Counter(name for op in (*early, *late) for name in op.inputs)
    where = {f"a{lane}": lane for lane in range(25)}
    lines: list[str] = []

    def choice(op: Operation, slack: int) -> int | None:
        if any(name not in where for name in op.inputs):
            return None
        dying = [name for name in op.inputs if uses[name] == 1 and not op.apart]
        busy = {r for name, r in where.items() if name not in dying}
        if op.out[0] == "n":
            return int(op.out[1:])
        end = death.get(op.out, -1)
        fits = [r for r in due if r not in busy and (end < 0 or end <= due[r] <= end + slack)]
        return min(fits, key=due.__getitem__, default=None)

    waiting = [*early, *late]
    while waiting:
        options = [*takewhile(lambda op: op.out[0] in "rb", waiting)] or waiting[:1]
        options.sort(key=lambda _: rng.random() < 0.3)
        for op, slack in (
            (op, slack) for slack in (rng.randrange(len(late) // 2), 99) for op in options
        ):
            if (register := choice(op, slack)) is not None:
                break
        else:
            return None
        waiting.remove(op)
        fields = [register, *(where[name] for name in op.inputs)]
        lines += op.text.format(*(names[r] for r in fields)).splitlines()
        uses.subtract(op.inputs)
        where = {name: r for name, r in where.items() if uses[name] or name[0] == "n"}
        where[op.out] = register
    return lines


def closed_round(
    early: Sequence[Operation],
    late: Sequence[Operation],
    names: Sequence[str],
    taken: Mapping[int, int],
) -> list[str]:
    """The lines of a round: `early` up to chi, then `late`. `taken` gives registers that are needed
    for something else from some position in `late` on."""
    rng = random.Random(0)
    for _ in range(500):
        if lines := _attempt(early, late, names, taken, rng):
            return lines
    raise ValueError("the round does not fit the registers")


def _touches(line: str) -> tuple[set[str], set[str]]:
    """What a line writes and what it reads."""
    first, *rest = re.findall(r"\b(?:[xv]\d+|sp)\b", line)
    if line.startswith("str"):
        return {"sp"}, {first}
    if line.startswith("tst"):
        return set(), {first}
    updated = rest[:1] if re.search(r"\]!|\], #", line) else []
    return {first, *updated}, {*rest, *([first] if line.startswith("sri") else [])}


def spread(lines: Sequence[str], distance: int) -> list[str]:
    """Moves instructions up a little, so that few follow an input within `distance` places."""
    waiting = [(line, *_touches(line)) for line in lines]
    written: dict[str, int] = {}
    result: list[str] = []
    while waiting:
        writes_passed: set[str] = set()
        reads_passed: set[str] = set()
        ready = []
        for k, (_, writes, reads) in enumerate(waiting[:10]):
            if not (writes_passed & (writes | reads) or reads_passed & writes):
                gap = min((len(result) - written.get(r, -99) for r in reads), default=distance)
                ready.append((-min(gap, distance), k))
            writes_passed |= writes
            reads_passed |= reads
        line, writes, _ = waiting.pop(min(ready)[1])
        written |= dict.fromkeys(writes, len(result))
        result.append(line)
    return result


def merged(*streams: Sequence[str]) -> list[str]:
    """Interleaves streams evenly."""
    keyed = [((k + 0.5) / len(s), line) for s in streams for k, line in enumerate(s)]
    return [line for _, line in sorted(keyed, key=lambda pair: pair[0])]
