"""The parts of a program that only a few long rows join, such as each stock's trades, lots and washes."""

from collections.abc import Collection, Iterable, Sequence

from tool.trades.solver.sums import Sum


def grown(seeds: Sequence[Collection[int]], rows: Iterable[Sum], width: int) -> list[set[int]]:
    """The columns that go with each seed. A row joins its columns, the shortest first, but never two seeds."""
    parts = [set(seed) for seed in seeds]
    seeded = {id(part) for part in parts}
    part_of = {column: {column} for column in range(width)}
    part_of |= {column: part for part in parts for column in part}
    for row in sorted(rows, key=lambda row: len(row.weights)):
        met = {id(part_of[column]): part_of[column] for column in row.weights}
        if len(met) > 1 and len(met.keys() & seeded) < 2:
            kept = met.pop(max(met, key=lambda key: (key in seeded, len(met[key]))))
            for other in met.values():
                kept |= other
                part_of |= dict.fromkeys(other, kept)
    return parts
