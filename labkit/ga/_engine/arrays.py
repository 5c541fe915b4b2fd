"""Array tricks, each behind a name that says what it does."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator
from numpy.typing import ArrayLike

from labkit.ga.arguments import Array, Shape

_RAW = {size: np.dtype(f"i{size}") for size in (1, 2, 4, 8)}  # the integer as wide as a gene
SHORT = 512  # genes, or places: up to here, the plain way is the quick one
MANY_SPINS = 500  # from about here on, `_count_passed` is quicker than `searchsorted`


def widened(genes: Array) -> Array:
    """`genes` in a type that is safe for arithmetic. Inside the loop a bit may be one byte."""
    return genes.astype(np.int64) if genes.dtype.kind in "biu" and genes.itemsize < 8 else genes


def as_individual(row: Any) -> Any:
    """One decoded individual as a user gets it. A row with named fields becomes a dict."""
    if not isinstance(row, np.void):
        return row
    parts = {name: row[name] for name in row.dtype.names or ()}
    return {name: v.item() if isinstance(v, np.generic) else v for name, v in parts.items()}


@lru_cache(maxsize=64)
def row_starts(rows: int, size: int) -> Array:
    """Where each row starts when rows of `size` are laid end to end, as a column."""
    starts = np.arange(rows)[:, None] * size
    starts.flags.writeable = False  # it is cached, and so shared
    return starts


def pick(individuals: Array, positions: Array) -> Array:
    """Copies of `individuals[run, positions[..., run, :]]`, for every run at once."""
    if len(individuals) == 1:
        return individuals[0].take(positions, 0)
    runs, size, *genes = individuals.shape
    return individuals.reshape(runs * size, *genes).take(positions + row_starts(runs, size), 0)


def best_of(entrants: Array, merit: Array) -> Array:
    """The winner of each contest among `entrants[:, run, contest]`. The first wins a tie."""
    if len(merit) > 1:  # lay the runs end to end, as if they were one
        starts = row_starts(*merit.shape)
        return best_of(entrants + starts, merit.reshape(1, -1)) - starts
    winners, merits = entrants[0], merit[0]
    for rival in range(1, len(entrants)):
        rivals = entrants[rival]
        winners = np.where(merits[rivals] > merits[winners], rivals, winners)
    return winners


def count_worse(merit: Array) -> tuple[Array, Array]:
    """For each individual, how many of its row are worse, and how many are worse or equal."""
    rows, size = merit.shape
    starts = row_starts(rows, size)
    order = (merit.argsort(axis=1) + starts).ravel()
    ranked = merit.take(order)
    opens_tie = np.append(True, ranked[1:] != ranked[:-1])
    opens_tie[::size] = True
    edges = np.append(np.flatnonzero(opens_tie), rows * size)
    tie = np.empty((rows, size), np.intp)
    tie.put(order, opens_tie.cumsum())
    return edges[tie - 1] - starts, edges[tie] - starts


def slices_hit(weights: Array, spins: Array) -> Array:
    """The slices in which the `spins` stop, on one wheel for each row of `weights`."""
    rows, size = weights.shape
    edges = weights.cumsum(axis=1)
    edges /= edges[:, -1:]  # the last edge is exactly 1, so no spin can miss the wheel
    if spins.size > MANY_SPINS:
        return _count_passed(edges, spins)
    # Lay the wheels end to end, wheel r from r to r + 1, and one search serves them all.
    wheel = row_starts(rows, 1)
    points = np.minimum(spins, 1 - rows * 2.0**-52) + wheel  # never rounded onto the next wheel
    return (edges + wheel).ravel().searchsorted(points, "right") - row_starts(rows, size)


def _count_passed(edges: Array, points: Array) -> Array:
    """How many of its row's sorted `edges` each point has reached. None reaches the last.

    This is a binary search for all points at once. `searchsorted` takes them one at a time, and
    the processor guesses half of its turns wrong.
    """
    starts, left = row_starts(*edges.shape), edges.shape[1]
    found, in_a_row = starts.repeat(points.shape[1], axis=1), edges.ravel()
    while half := left // 2:
        found += half * (in_a_row[half - 1 :].take(found) <= points)
        left -= half
    return found - starts


def swap_genes(mothers: Array, fathers: Array, where: Array) -> Array:
    """Two children: copies of the parents that have swapped the genes `where` it is true."""
    # XOR with the parents' difference turns one parent's gene into the other's. It works on the
    # raw bits of any number, and is many times faster than `np.where`.
    if (kind := mothers.dtype) != fathers.dtype:
        mothers, fathers = np.array([mothers, fathers])  # which gives them one type
        kind = mothers.dtype
    marks, raw = np.asarray(where, bool), _RAW[kind.itemsize]
    if raw is not kind:
        mothers, fathers = mothers.view(raw), fathers.view(raw)
    children = np.empty((2, *mothers.shape), raw)
    difference = np.bitwise_xor(mothers, fathers, children[1])
    difference *= marks.view(raw) if raw.itemsize == 1 else marks.astype(raw)
    np.bitwise_xor(mothers, difference, children[0])
    difference ^= fathers  # it is now the second children
    return children if raw is kind else children.view(kind)


def genes_after(cuts: ArrayLike, length: int) -> Array:
    """For each cut, a row of `length` marks: false before the cut and true after it.

    >>> genes_after([1, 3], 4).astype(int).tolist()
    [[0, 1, 1, 1], [0, 0, 0, 1]]
    """
    rows, cuts = _rows_by_cut(length), np.asarray(cuts)
    return rows.take(cuts, 0) if length <= SHORT else rows[cuts]


def genes_between(start: ArrayLike, stop: ArrayLike, length: int) -> Array:
    """For each start and stop, a row of `length` marks: true between the two cuts."""
    if length**2 > 4 * SHORT:
        return genes_after(start, length) != genes_after(stop, length)
    return _rows_by_two_cuts(length).take(np.asarray(start) * (length + 1) + np.asarray(stop), 0)


@lru_cache(maxsize=16)
def _rows_by_two_cuts(length: int) -> Array:
    rows = _rows_by_cut(length)
    return (rows[:, None] != rows).reshape(-1, length)


@lru_cache(maxsize=16)
def _rows_by_cut(length: int) -> Array:
    """Row c is `np.arange(length) >= c`. Looking it up is many times faster than comparing.

    Each row is a window on one strip 00…011…1, so a table for long chromosomes takes no room.
    """
    windows = sliding_window_view(np.arange(2 * length) >= length, length)[::-1]
    return windows.copy() if length <= SHORT else windows


def clear_rows(marks: Array, rows: Array) -> None:
    """`marks[rows] = False`, with each row written as one item, which is three times faster."""
    whole_row = _blank_row(marks.shape[1])
    marks.view(whole_row.dtype).put(rows, whole_row)


@lru_cache(maxsize=16)
def _blank_row(length: int) -> Array:
    return np.zeros((), f"V{length}")


def rotated(genes: Array, by: ArrayLike) -> Array:
    """Each chromosome shifted `by` places to the right, round the end."""
    length = genes.shape[-1]
    rows = genes.reshape(-1, length)
    # Write each chromosome twice in a row, and every rotation is a window on it.
    twice, width = rows.repeat(2, axis=0), rows.itemsize
    count = max(twice.size - length + 1, 0)
    windows: Array = np.ndarray(count, f"V{length * width}", twice, strides=(width,))
    starts = row_starts(len(rows), 2 * length)[:, 0] + -np.asarray(by).ravel() % length
    return windows[starts].view(genes.dtype).reshape(genes.shape)


def reversed_between(genes: Array, start: Array, stop: Array) -> Array:
    """Each chromosome with its slice `start:stop` reversed."""
    length = genes.shape[-1]
    mirrored = rotated(genes[..., ::-1], start + stop)  # the stretch lands on itself, backwards
    return swap_genes(genes, mirrored, where=genes_between(start, stop, length))[0]


def after_odd_number_of(cuts: Array, length: int) -> Array:
    """For each column of different `cuts`, marks for the genes that follow an odd number."""
    is_cut = np.zeros((cuts.shape[1], length + 1), bool)
    is_cut[np.arange(cuts.shape[1]), cuts] = True
    return np.logical_xor.accumulate(is_cut[:, :length], axis=1)


def coin_tosses(shape: Shape, rng: Generator) -> Array:
    """True or false with equal chances, 64 tosses from each random number."""
    count = math.prod(shape)
    words = rng.integers(2**64, size=count // 64 + 1, dtype=np.uint64)
    return np.unpackbits(words.view(np.uint8), count=count).view(bool).reshape(shape)


def uniform_between(low: Array, high: Array, shape: Shape, rng: Generator) -> Array:
    """Random floats or whole numbers, as the bounds are, with both bounds included."""
    if low.dtype.kind == "f":
        return low + (high - low) * rng.random(shape)
    return rng.integers(low, high, shape, endpoint=True)


def random_hits(count: int, rate: float, rng: Generator) -> Array:
    """Which of `count` places are hit, when each is hit with chance `rate`.

    Where there are many places, we draw the gaps between hits instead of tossing a coin for each.
    """
    if count <= SHORT:
        return (rng.random(count) < rate).nonzero()[0]
    if rate < 1e-15:  # no hit in any array that fits in memory, and the gaps would overflow
        return np.empty(0, np.intp)
    if rate == 1:
        return np.arange(count)
    expected = count * rate
    enough = int(expected + 4 * math.sqrt(expected)) + 4
    hits = _next_hits(-1, enough, rate, rng)
    while hits.item(-1) < count:
        hits = np.concatenate([hits, _next_hits(hits[-1], enough, rate, rng)])
    return hits[: hits.searchsorted(count)]


def _next_hits(last: int, count: int, rate: float, rng: Generator) -> Array:
    """A gap is a waiting time, rounded up. `rng.geometric` does the same at half the speed."""
    waits = rng.standard_exponential(count)
    waits *= -1 / math.log1p(-rate)
    gaps = np.ceil(waits, waits).astype(np.intp)
    gaps[0] = gaps.item(0) + last
    return np.add.accumulate(gaps, out=gaps)


def random_below(limit: int, count: int, rng: Generator) -> Array:
    """`rng.integers(limit, size=count)`, in half the time where the count is small."""
    shares = rng.random(count)
    shares *= limit
    return shares.astype(np.intp)


def different_integers(count: int, limit: int, columns: int, rng: Generator) -> Array:
    """`columns` columns, each a random set of `count` different numbers from 0 to `limit` - 1."""
    if count > 8:  # the method below compares every pair
        return rng.random((columns, limit)).argpartition(count - 1, axis=1)[:, :count].T
    # Floyd's method: each row draws up to its own top, and takes the top if its number is taken.
    tops, shares = range(limit - count, limit), rng.random((count, columns))
    for row, top in enumerate(tops):
        shares[row] *= top + 1
    drawn = shares.astype(np.intp)
    for row in range(1, count):
        for earlier in range(row):
            np.putmask(drawn[row], drawn[row] == drawn[earlier], tops[row])
    return drawn


def different_cuts(count: int, couples: int, length: int, rng: Generator) -> Array:
    """`count` different cuts for each couple. Those that find no gap fall after the last gene."""
    room = min(count, length - 1)
    cuts = different_integers(room, length - 1, couples, rng)
    cuts += 1
    return cuts if room == count else np.vstack([cuts, np.full((count - room, couples), length)])
