"""Vector encodings, whose genes are the solution itself: bits, integers and floats."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from labkit.ga._engine.arrays import coin_tosses
from labkit.ga.arguments import Array, Shape, whole_number
from labkit.ga.bits import as_bits
from labkit.ga.crossover import Crossover, OnePoint
from labkit.ga.encoding import LARGEST_INTEGER, LARGEST_REAL, Encoding
from labkit.ga.mutation import BitFlip, Creep, Gaussian, Mutation
from labkit.ga.real_operators import Line


class Bits(Encoding):
    """A string of `length` bits, optionally in segments of `segment` bits.

    Your code gets each bit as a 64-bit integer, so ordinary arithmetic is safe. With
    `compact=True` the fitness function gets bytes. That is faster for a large population, but a
    byte stops at 127: `bits.sum(axis=1)` is still right, and `bits @ bits.T` is not.

    >>> Bits(4).decode("0110").tolist()
    [0, 1, 1, 0]
    """

    kind = "Bits"
    trusted = True

    def __init__(self, length: int, *, segment: int | None = None, compact: bool = False) -> None:
        length = whole_number("length", length, 1)
        super().__init__(np.broadcast_to(0, length), np.broadcast_to(1, length), segment)
        self.compact = compact

    def __repr__(self) -> str:
        return f"Bits({self.length}{', compact=True' if self.compact else ''})"

    def default_crossover(self) -> Crossover:
        """One cut."""
        return OnePoint()

    def default_mutation(self) -> Mutation:
        """About one flipped bit in a chromosome."""
        return BitFlip()

    def draw(self, low: Array, high: Array, shape: Shape, rng: Generator) -> Array:
        """Random bits, of one byte each. `random` gives them as 64-bit integers."""
        return coin_tosses(shape, rng).view(np.int8)

    def chromosomes(self, values: ArrayLike) -> Array:
        """`values` as a new array of chromosomes; text such as "0110" will do."""
        genes = np.asarray(values)
        return super().chromosomes(as_bits(genes) if genes.dtype.kind == "U" else genes)

    def distance_table(self, these: Array, those: Array) -> Array:
        """Two bits differ if one is 1 and the other 0, so a product of matrices counts them."""
        exact: Any = np.float32 if self.length < 2**23 else np.float64
        ours, theirs = these.astype(exact), those.astype(exact)
        table = ours @ (1 - 2 * theirs).mT
        table += theirs.sum(axis=2)[:, None]
        return table

    def diversity(self, populations: Array) -> Array:
        """For bits this is 4p(1 - p) averaged over the genes, where p is the share of 1s."""
        size = populations.shape[-2]
        # Counting in the narrowest type that fits is several times faster.
        ones = populations.astype(np.int8, copy=False).view(np.uint8)
        count = np.einsum("...ig->...g", ones, dtype=np.min_scalar_type(size))
        count = count.astype(float)
        return np.vecdot(count, size - count) * (4 / size**2 / self.length)


def straight_line(these: Array, those: Array) -> Array:
    """The Euclidean distance between rows of numbers."""
    steps = (these - those).astype(float, copy=False)
    return np.sqrt(np.einsum("...i,...i->...", steps, steps))


def straight_line_table(these: Array, those: Array) -> Array:
    """The same, from each of `these[run, individual]` to each of `those` in its run."""
    from scipy.spatial.distance import cdist  # only niching pays for this import

    origin = those[:, :1]  # huge whole numbers would lose their last digits as floats
    return np.array(list(map(cdist, these - origin, those - origin)))


def read_bounds(low: Any, high: Any, length: int | None) -> tuple[Array, Array]:
    """Two equally long rows of bounds, where a single number stands for every gene."""
    rows = [np.atleast_1d(np.array(bound, dtype=object)) for bound in (low, high)]
    lengths = {len(row) for row in rows if len(row) != 1}
    if length is not None:
        lengths.add(whole_number("length", length, 1))
    if len(lengths) > 1 or 0 in lengths or any(row.ndim > 1 for row in rows):
        raise ValueError(
            "Give one bound a gene, or one number for all genes; "
            f"got {rows[0].size} low and {rows[1].size} high"
            + (f" for {length} genes." if length else ".")
        )
    low, high = (np.broadcast_to(row, max(lengths, default=1)) for row in rows)
    for gene, (least, most) in enumerate(zip(low, high, strict=True)):
        if not -LARGEST_REAL <= least <= most <= LARGEST_REAL:
            raise ValueError(f"Gene {gene} needs finite bounds, low first; got {least}..{most}.")
    return low, high


class _Numbers(Encoding):
    """Genes that are numbers, each between bounds of its own."""

    def __init__(
        self,
        low: ArrayLike,
        high: ArrayLike,
        length: int | None = None,
        *,
        segment: int | None = None,
    ) -> None:
        self.low, self.high = (self._convert(row) for row in read_bounds(low, high, length))
        super().__init__(self.low, self.high, segment)

    def _convert(self, bounds: Array) -> Array:
        return bounds.astype(self.dtype)

    def distance(self, these: Array, those: Array) -> Array:
        """The straight line between them."""
        return straight_line(these, those)

    def distance_table(self, these: Array, those: Array) -> Array:
        """All the straight lines at once."""
        return straight_line_table(these, those)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.low.tolist()}, {self.high.tolist()})"


class Integers(_Numbers):
    """Whole-number genes from `low` to `high`, both inclusive and below 2**62 in size.

    Give one bound a gene, or single numbers and a `length`.

    >>> Integers(1, 30, length=4)
    Integers([1, 1, 1, 1], [30, 30, 30, 30])
    """

    kind = "Integers"
    trusted = True

    def _convert(self, bounds: Array) -> Array:
        for bound in bounds:
            if bound != int(bound) or abs(int(bound)) > LARGEST_INTEGER:
                raise ValueError(f"Integers needs whole bounds below 2**62 in size; got {bound}.")
        return super()._convert(bounds)

    def default_crossover(self) -> Crossover:
        """Mostly a coin for each gene, since whole numbers may be no more than labels."""
        return Line(0.3)

    def default_mutation(self) -> Mutation:
        """Steps up or down, mostly small."""
        return Creep()


class Reals(_Numbers):
    """Floating-point genes from `low` to `high`, both inclusive.

    Give one bound a gene, or single numbers and a `length`.

    >>> Reals([0, -1], [1, 2]).length
    2
    """

    kind = "Reals"
    dtype = np.float64
    trusted = True

    def default_crossover(self) -> Crossover:
        """With few genes a line soon finds a valley. With many, it seldom points the right way."""
        return Line(min(0.8, max(0.2, 5 / self.length)))

    def default_mutation(self) -> Mutation:
        """Normal noise. It is rare, since it undoes the fine work of the crossover."""
        return Gaussian(min(0.05, 1 / self.length))
