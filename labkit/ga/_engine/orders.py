"""Array tricks for chromosomes that are orders of 0 … n - 1, one a row."""

import numpy as np

from labkit.ga._engine.arrays import row_starts
from labkit.ga.arguments import Array


def require_orders(genes: Array) -> None:
    """Refuse chromosomes that do not hold each of 0 … n - 1 exactly once."""
    length = genes.shape[-1]
    rows = genes.reshape(-1, length)
    broken = (np.sort(rows, axis=1) != np.arange(length)).any(axis=1)
    if broken.any():
        row = rows[broken.argmax()]
        values, counts = np.unique(row, return_counts=True)
        repeats = f" repeats {values[counts.argmax()]} and" * bool(counts.max() > 1)
        raise ValueError(
            f"An order holds each number from 0 to {length - 1} once, but "
            f"{np.array2string(row, threshold=20)}{repeats} "
            f"lacks {np.setdiff1d(np.arange(length), row)[0]}."
        )


def numbered_through(orders: Array) -> Array:
    """The same orders with numbers that no two rows share, so that one table serves all rows."""
    numbers = orders.astype(np.intp)
    numbers += row_starts(*orders.shape)
    return numbers


def without(orders: Array, genes_of: Array, where: Array) -> Array:
    """Each order without the genes that the same row of `genes_of` has `where` it is true.

    The rows that are left differ in length, so they come laid end to end.
    """
    is_free = np.empty(orders.size, bool)
    is_free[numbered_through(genes_of).ravel()] = ~where.ravel()
    return orders.compress(is_free.take(numbered_through(orders)).ravel())


def shared_edges(populations: Array) -> Array:
    """The share of its edges that an order has in common with another of its population."""
    *groups, size, length = populations.shape
    here = populations.astype(np.int32 if length < 2**15 else np.int64)
    there = np.roll(here, 1, axis=-1)
    edges = np.minimum(here, there) * length + np.maximum(here, there)
    edges = np.sort(edges.reshape(-1, size * length), axis=1)
    is_new = np.ones(edges.shape, bool)
    np.not_equal(edges[:, 1:], edges[:, :-1], out=is_new[:, 1:])
    firsts = np.flatnonzero(is_new)
    users = np.diff(firsts, append=edges.size)  # how many orders have each edge
    starts = firsts.searchsorted(row_starts(*edges.shape).ravel())
    pairs = np.add.reduceat(users * (users - 1), starts)
    return pairs.reshape(groups) / (size * (size - 1) * length)


def edge_table(mothers: Array, fathers: Array) -> tuple[Array, Array]:
    """Each gene's four neighbours in its two parents, and whether both parents have that edge.

    Genes are numbered through. A neighbour that both have is listed once; its second place holds
    the unused number `mothers.size`.
    """
    table = np.empty((4, mothers.size), np.intp)
    for side, parent in enumerate(map(numbered_through, (mothers, fathers))):
        table[2 * side, parent] = np.roll(parent, 1, axis=1)
        table[2 * side + 1, parent] = np.roll(parent, -1, axis=1)
    same = table[:2, None] == table[None, 2:]
    common = np.zeros(table.shape, bool)
    common[:2] = same.any(axis=1)
    table[2:][same.any(axis=0)] = mothers.size
    return table.T.copy(), common.T.copy()
