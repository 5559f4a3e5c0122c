"""The comparator networks from which the sort of 768 = 12 * 64 keys is built."""

Network = list[tuple[int, int]]

# The smallest network for 12 keys: 39 comparators in 9 layers.
_LAYERS = """08 17 26 3b 4a 59   01 25 34 69 78 ab   02 16 5a 9b   03 12 46 57 8b 9a
             14 35 68 7a   13 25 69 8a   23 45 67 89   46 57   34 56 78"""
SORT12: Network = [(int(a, 16), int(b, 16)) for a, b in map(tuple, _LAYERS.split())]


def halving(size: int, distance: int) -> Network:
    return [(i, i + distance) for i in range(size) if not i // distance % 2]


# These sort bitonic sequences.
BITONIC8: Network = [*halving(8, 4), *halving(8, 2), *halving(8, 1)]
BITONIC12: Network = [
    *halving(12, 6),
    *halving(12, 3),
    *((i + a, i + b) for a, b in ((0, 2), (0, 1), (1, 2)) for i in range(0, 12, 3)),
]


def merge(a: range, b: range) -> Network:
    """Batcher's merge of two ascending runs of the same length."""
    if len(a) == 1:
        return [(a[0], b[0])]
    evens, odds = [*a[::2], *b[::2]], [*a[1::2], *b[1::2]]
    last = [(min(pair), max(pair)) for pair in zip(odds, evens[1:], strict=False)]
    return merge(a[::2], b[::2]) + merge(a[1::2], b[1::2]) + last


MERGE_HALVES = merge(range(6), range(6, 12))
