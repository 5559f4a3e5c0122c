"""Graph colouring, for assigning registers and memory slots with no room to spare."""

import random
from collections.abc import Mapping, Sequence

Graph = Mapping[int, set[int]]


def _swap_chain(
    graph: Graph, colours: dict[int, int], starts: set[int], pair: tuple[int, int], keep: set[int]
) -> bool:
    """Exchanges two colours in the Kempe chain through `starts`, unless it reaches `keep`."""
    chain, frontier = set(starts), set(starts)
    while frontier:
        if not keep.isdisjoint(frontier):
            return False
        frontier = {m for n in frontier for m in graph[n] if colours.get(m) in pair} - chain
        chain |= frontier
    for node in chain:
        colours[node] = sum(pair) - colours[node]
    return True


def colour(
    graph: Graph, order: Sequence[int], count: int, fixed: Mapping[int, int]
) -> dict[int, int] | None:
    """Colours the nodes in order, or gives up. A node with no colour left frees one by a swap in a
    Kempe chain, and failing that takes one from its neighbours, which wait their turn again
    while random swaps stir the rest."""
    rng = random.Random(0)
    colours, anchors = dict(fixed), set(fixed)
    waiting = [node for node in reversed(order) if node not in fixed]
    for _ in range(len(order) + 600):
        if not waiting:
            return colours
        node = waiting.pop()
        holders: list[set[int]] = [set() for _ in range(count)]
        for neighbour in graph[node] & colours.keys():
            holders[colours[neighbour]].add(neighbour)
        usable = [c for c in range(count) if holders[c].isdisjoint(fixed)]
        usable.sort(key=lambda c: (len(holders[c]), rng.random()))
        pairs = ((c, d) for c in usable[:13] for d in range(count) if c != d)
        for c, d in pairs:
            if _swap_chain(graph, colours, holders[c], (c, d), holders[d] | anchors):
                colours[node] = c
                break
        else:
            if not usable:
                return None
            colours[node] = usable[int(rng.random() ** 3 * len(usable))]
            for loser in sorted(holders[colours[node]]):
                del colours[loser]
                waiting.append(loser)
            for other in rng.sample(list(colours), min(40, len(colours))):
                pair = colours[other], rng.randrange(count)
                _swap_chain(graph, colours, {other}, pair, anchors)
    return None
