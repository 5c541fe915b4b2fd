"""What every encoding has. To add one of your own, see docs/extending.md."""

from contextlib import suppress
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from labkit.ga._engine.arrays import as_individual, uniform_between, widened
from labkit.ga.arguments import Array, Shape, whole_number

LARGEST_INTEGER = 2**62 - 1  # so that the distance between two genes still fits in 64 bits
LARGEST_REAL = 1e300
GENES_AT_ONCE = 2**20  # when everyone is compared with everyone


class Encoding:
    """What a chromosome looks like, which solution it stands for, and which operators suit it.

    `length` is the number of genes, `bounds` their lowest and highest values, and `segments`
    the lengths of the stretches that operators with `per="segment"` treat separately.
    `kind` is the name by which an operator says that it suits the encoding. An operator that
    does not is refused, and `advice` is added to the message.
    """

    kind: str = "Encoding"
    advice: ClassVar[str] = ""
    trusted: ClassVar[bool] = False  # see `_engine/guards.py`
    dtype: ClassVar[type[np.generic]] = np.int64

    def __init_subclass__(cls) -> None:
        # A class with rules of its own for a chromosome cannot trust its parent's operators.
        if {"draw", "random", "chromosomes"} & vars(cls).keys():
            for name in {"default_crossover", "default_mutation"} - vars(cls).keys():
                setattr(cls, name, vars(Encoding)[name])
        # Nor does a parent's quick way to a table of distances hold for another distance.
        if "distance" in vars(cls) and "distance_table" not in vars(cls):
            cls.distance_table = Encoding.distance_table  # type: ignore[method-assign]

    def __init__(self, low: ArrayLike, high: ArrayLike, segment: int | None = None) -> None:
        self.bounds = (np.asarray(low), np.asarray(high))
        if self.bounds[0].ndim != 1 or self.bounds[0].shape != self.bounds[1].shape:
            raise ValueError("An encoding needs two equally long rows of bounds, one a gene.")
        self.length = len(self.bounds[0])
        size = self.length if segment is None else whole_number("segment", segment, 1)
        if self.length % size:
            raise ValueError(f"{self.length} genes do not split into segments of {size}.")
        self.segments = (size,) * (self.length // size)

    def default_crossover(self) -> Any:
        """The crossover for a run that names none: an operator, a function, or None."""
        raise ValueError(self._no_default("crossover"))

    def default_mutation(self) -> Any:
        """The mutation for a run that names none: an operator, a function, a list, or None."""
        raise ValueError(self._no_default("mutation"))

    def _no_default(self, role: str) -> str:
        return (
            f"{type(self).__name__} does not say which {role} keeps its chromosomes valid. "
            f"Pass {role}=..., or give the class a method default_{role}(self) that returns one."
        )

    def draw(self, low: Array, high: Array, shape: Shape, rng: Generator) -> Array:
        """Random chromosomes, as an array of `shape`. The last axis runs along the genes."""
        low, high = (bound.astype(np.result_type(self.dtype, np.int64)) for bound in (low, high))
        return uniform_between(low, high, shape, rng)

    def random(self, shape: int | Shape, rng: Generator) -> Array:
        """Random chromosomes: `shape` of them, with the genes along one more axis."""
        return widened(self.draw(*self.bounds, (*np.atleast_1d(shape).tolist(), self.length), rng))

    def decode_rows(self, rows: Array) -> Array:
        """`decode` for a 2-D array of chromosomes that are known to be valid."""
        return rows

    def solutions(self, rows: Array) -> Array:
        """The same as a user gets them: whole numbers have 64 bits, so that sums are safe."""
        return widened(np.asarray(self.decode_rows(rows)))

    def decode(self, chromosomes: ArrayLike) -> Array:
        """The solutions (phenotypes) that one chromosome, or an array of them, stands for."""
        genes = self.chromosomes(chromosomes)
        values = self.solutions(genes.reshape(-1, self.length))
        return as_individual(values.reshape((*genes.shape[:-1], *values.shape[1:]))[()])

    def encode(self, values: Any) -> Array:
        """Undo `decode`. That is for an encoding to write, unless its genes are the solution."""
        if type(self).decode_rows is not Encoding.decode_rows:
            raise ValueError(f"{type(self).__name__} cannot turn a solution back into genes.")
        return self.chromosomes(np.atleast_1d(values))

    def starting_points(self, given: Any) -> Array:
        """The chromosomes for `initial`, which may hold solutions such as `result.best` instead."""
        try:
            return self.chromosomes(given)
        except ValueError as error:
            with suppress(ValueError):
                return self.encode(given)
            raise error from None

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
        converted = genes.astype(np.result_type(self.dtype, np.int64))
        if (converted != genes).any():
            raise ValueError(f"Genes here are whole numbers; got {genes[converted != genes][0]}.")
        return converted

    @cached_property
    def same_bounds(self) -> bool:
        """Whether every gene has the same bounds as the first."""
        return all((bound == bound[0]).all() for bound in self.bounds)

    def bounds_at(self, positions: Array) -> tuple[Array, Array]:
        """The bounds of the genes at `positions`, in chromosomes that are laid end to end."""
        if self.same_bounds:
            return self.first_bounds  # one number serves them all
        genes = positions % self.length
        return self.bounds[0][genes], self.bounds[1][genes]

    @cached_property
    def first_bounds(self) -> tuple[Array, Array]:
        """The bounds of the first gene."""
        return self.bounds[0][0, ...], self.bounds[1][0, ...]

    def distance(self, these: Array, those: Array) -> Array:
        """How far apart chromosomes are: by default, the number of genes in which they differ.

        Where they stand for numbers, it is the straight line between them, in their own units.
        """
        return (these != those).sum(axis=-1)

    def distance_table(self, these: Array, those: Array) -> Array:
        """The `distance` from each of `these[run, individual]` to each of `those` in its run.

        An encoding may have a quicker way than this one.
        """
        parts = np.array_split(these, 1 + these.size * those.shape[1] // GENES_AT_ONCE, axis=1)
        tables = [self.distance(some[:, :, None], those[:, None]) for some in parts if some.size]
        return np.concatenate(tables, axis=1)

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
        offsets /= self._random_spread[0] if self.same_bounds else self._random_spread
        mean = np.ones(size) @ offsets / size
        in_a_row = offsets.reshape(*offsets.shape[:-2], -1)
        mean_square = np.vecdot(in_a_row, in_a_row) / size
        return (mean_square - np.vecdot(mean, mean)) / self.length
