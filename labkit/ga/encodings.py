"""Encodings whose genes are the solution itself: bits, integers and floats."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from labkit.ga.arguments import Array, whole_number
from labkit.ga.bits import as_bits, roomy
from labkit.ga.sampling import Shape, random_bits

LARGEST_INTEGER = 2**62 - 1  # so that the distance between two genes still fits in 64 bits
LARGEST_REAL = 1e300


class Encoding(ABC):
    """What a chromosome looks like, and which solution it stands for.

    `length` is the number of genes, `bounds` their lowest and highest values, and `segments`
    the lengths of the stretches that operators with `per="segment"` treat separately.
    """

    dtype: type[np.generic]

    def __init__(self, low: Array, high: Array, segment: int | None) -> None:
        self.bounds = (low, high)
        self.length = len(low)
        size = self.length if segment is None else whole_number("segment", segment, 1)
        if self.length % size:
            raise ValueError(f"{self.length} genes do not split into segments of {size}.")
        self.segments = (size,) * (self.length // size)

    @abstractmethod
    def draw(self, low: Array, high: Array, shape: Shape, rng: Generator) -> Array:
        """Random genes between the given bounds."""

    def random(self, shape: int | Shape, rng: Generator) -> Array:
        """Random chromosomes: `shape` of them, with the genes along one more axis."""
        return self.draw(*self.bounds, (*np.atleast_1d(shape).tolist(), self.length), rng)

    def decode_rows(self, rows: Array) -> Array:
        """`decode` for a 2-D array of chromosomes that are known to be valid."""
        return rows

    def decode(self, chromosomes: ArrayLike) -> Array:
        """The solutions that one chromosome, or an array of them, stands for."""
        genes = self.chromosomes(chromosomes)
        values = roomy(self.decode_rows(genes.reshape(-1, self.length)))
        return values.reshape(*genes.shape[:-1], values.shape[-1])

    def chromosomes(self, values: ArrayLike) -> Array:
        """`values` as a new array of chromosomes, or an error that says why they are not."""
        genes = np.asarray(values)
        if genes.shape[-1:] != (self.length,) or genes.dtype.kind not in "biuf":
            raise ValueError(
                f"A chromosome here is a row of {self.length} numbers; "
                f"got shape {genes.shape} of type {genes.dtype}."
            )
        low, high = self.bounds
        outside = ~((genes >= low) & (genes <= high))
        if outside.any():
            place = tuple(np.argwhere(outside)[0])
            gene = place[-1]
            raise ValueError(f"Gene {gene} is {genes[place]}, outside {low[gene]}..{high[gene]}.")
        converted = genes.astype(self.dtype)
        if (converted != genes).any():
            raise ValueError(f"Genes here are whole numbers; got {genes[converted != genes][0]}.")
        return converted

    def clip(self, chromosomes: Array) -> Array:
        """Move every gene that is outside its bounds to the nearer bound."""
        return np.minimum(np.maximum(chromosomes, self.bounds[0]), self.bounds[1])

    @cached_property
    def _random_spread(self) -> Array:
        """The standard deviation of each gene in a random population."""
        span = (self.bounds[1] - self.bounds[0]).astype(float)
        if np.issubdtype(self.dtype, np.integer):
            span = np.sqrt(span * (span + 2))
        return np.where(span > 0, span / np.sqrt(12), 1.0)

    def diversity(self, populations: Array) -> Array:
        """The variance of the genes, relative to a random population: about 1, or 0 for clones."""
        size = populations.shape[-2]
        # Measured from the first individual, so that clones come to exactly 0.
        offsets = (populations - populations[..., :1, :]).astype(float, copy=False)
        offsets /= self._random_spread
        mean = np.ones(size) @ offsets / size
        mean_square = np.einsum("...ij,...ij->...", offsets, offsets) / size
        return (mean_square - np.vecdot(mean, mean)) / self.length


class Bits(Encoding):
    """A string of `length` bits, optionally in segments of `segment` bits.

    >>> Bits(4).decode("0110").tolist()
    [0, 1, 1, 0]
    """

    dtype = np.int8  # signed, so that `2 * bits - 1` and `-bits.sum()` mean what they say

    def __init__(self, length: int, *, segment: int | None = None) -> None:
        length = whole_number("length", length, 1)
        low, high = (np.broadcast_to(np.int8(bit), length) for bit in (0, 1))
        super().__init__(low, high, segment)

    def __repr__(self) -> str:
        return f"Bits({self.length})"

    def draw(self, low: Array, high: Array, shape: Shape, rng: Generator) -> Array:
        """Random bits."""
        return random_bits(shape, rng)

    def chromosomes(self, values: ArrayLike) -> Array:
        """`values` as a new array of chromosomes; text such as "0110" will do."""
        genes = np.asarray(values)
        return super().chromosomes(as_bits(genes) if genes.dtype.kind == "U" else genes)

    def diversity(self, populations: Array) -> Array:
        """For bits this is 4p(1 - p) averaged over the genes, where p is the share of 1s."""
        size = populations.shape[-2]
        # Counting in the narrowest type that fits is several times faster.
        ones = populations.astype(np.int8, copy=False).view(np.uint8)
        count = ones.sum(axis=-2, dtype=np.min_scalar_type(size)).astype(float)
        return np.vecdot(count, size - count) * (4 / size**2 / self.length)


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

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.low.tolist()}, {self.high.tolist()})"


class Integers(_Numbers):
    """Whole-number genes from `low` to `high`, both inclusive and below 2**62 in size.

    Give one bound a gene, or single numbers and a `length`.

    >>> Integers(1, 30, length=4)
    Integers([1, 1, 1, 1], [30, 30, 30, 30])
    """

    dtype = np.int64

    def _convert(self, bounds: Array) -> Array:
        for bound in bounds:
            if bound != int(bound) or abs(int(bound)) > LARGEST_INTEGER:
                raise ValueError(f"Integers needs whole bounds below 2**62 in size; got {bound}.")
        return super()._convert(bounds)

    def draw(self, low: Array, high: Array, shape: Shape, rng: Generator) -> Array:
        """Random whole numbers, every value equally likely."""
        return rng.integers(low, high, shape, endpoint=True)


class Reals(_Numbers):
    """Floating-point genes from `low` to `high`, both inclusive.

    Give one bound a gene, or single numbers and a `length`.

    >>> Reals([0, -1], [1, 2]).length
    2
    """

    dtype = np.float64

    def draw(self, low: Array, high: Array, shape: Shape, rng: Generator) -> Array:
        """Random floats, spread evenly."""
        return low + (high - low) * rng.random(shape)
