"""Chromosomes for real projects: choices, and named parts of different kinds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from labkit.ga._engine.arrays import as_individual
from labkit.ga._engine.draws import mutation_sites
from labkit.ga.arguments import Array, Shape, whole_number
from labkit.ga.crossover import Blend, Crossover, Uniform
from labkit.ga.encoding import Encoding
from labkit.ga.mutation import BitFlip, Creep, Gaussian, GeneMutation, Mutation, Reset

#: How a gene of each kind changes in a mixed chromosome.
CHANGES = {"Bits": BitFlip(), "Integers": Creep(), "Reals": Gaussian(), "Choices": Reset()}


class Choices(Encoding):
    """`length` genes, each one of some `options` that have no order, such as names.

    A gene holds the option's position, and the fitness function gets the option itself.

    >>> Choices(["oak", "pine", "steel"], length=2).decode([2, 0]).tolist()
    ['steel', 'oak']
    """

    kind = "Choices"
    trusted = True

    def __init__(self, options: Iterable[Any], length: int = 1) -> None:
        listed = [] if isinstance(options, str | set | frozenset) else list(options)
        if not listed:  # a set has no fixed order, so a seed would not repeat
            raise ValueError(f"Give the options as a list, such as ['a', 'b']; got {options!r}.")
        self.options = np.fromiter(listed, object)
        self._decoded = _in_natural_type(self.options)
        length = whole_number("length", length, 1)
        super().__init__(np.zeros(length, int), np.full(length, len(listed) - 1))

    def __repr__(self) -> str:
        return f"Choices({self.options.tolist()}, length={self.length})"

    def default_crossover(self) -> Crossover:
        """A coin for each gene."""
        return Uniform()

    def default_mutation(self) -> Mutation:
        """No option is nearer than another, so any may come next."""
        return Reset()

    def decode_rows(self, rows: Array) -> Array:
        """Look up the options."""
        return self._decoded[rows]

    def solutions(self, rows: Array) -> Array:
        """True and False stay as they are, so that `~` and `&` work on them."""
        return self.decode_rows(rows)

    def encode(self, values: Any) -> Array:
        """The chromosomes for these options, which hold one gene a column."""
        options = self.options.tolist()

        def positions(given: Any) -> Any:
            if isinstance(given, np.ndarray):
                given = given.tolist()
            if given in options:
                return options.index(given)
            if not isinstance(given, list | tuple):
                raise ValueError(f"{given!r} is not one of the options {options}.")
            return [positions(item) for item in given]

        return self.chromosomes(np.atleast_1d(positions(values)))

    def starting_points(self, given: Any) -> Array:
        """Whole numbers are positions, as in a chromosome. So are floats that are not options."""
        values = np.array(given, object)
        if all(isinstance(item, Integral) and not isinstance(item, bool) for item in values.flat):
            return self.chromosomes(given)
        try:
            return self.encode(given)
        except ValueError:
            if not all(isinstance(item, float) for item in values.flat):
                raise
        return self.chromosomes(given)


def _in_natural_type(options: Array) -> Array:
    """Truth values, whole numbers, floats or text, if one of those holds every option exactly."""
    plain = [item.item() if isinstance(item, np.generic) else item for item in options]
    if {type(item) for item in plain} not in ({bool}, {int}, {float}, {int, float}, {str}):
        return options
    typed = np.array(plain)
    return typed if typed.tolist() == plain else options


class Mixed(Encoding):
    """Named parts, each of them `Bits`, `Integers`, `Reals` or `Choices`, and each a segment.

    A fitness function reads a part by its name: `rows["floors"]` has one value for each
    individual, or one row if the part has several values. With `ga.each`, and in `result.best`,
    an individual is a dict.

    >>> from labkit import ga
    >>> house = Mixed(floors=ga.Integers(1, 4), width=ga.Reals(5, 9), roof=Choices(["tile", "tin"]))
    >>> house.decode([2, 7.5, 0])
    {'floors': 2, 'width': 7.5, 'roof': 'tile'}
    """

    kind = "Mixed"
    dtype = np.float64  # which holds whole numbers exactly, up to 2**53
    trusted = True

    def __init__(self, /, **parts: Encoding) -> None:
        if not parts:
            raise ValueError("Name each part: ga.Mixed(count=ga.Integers(1, 9), ...).")
        for name, part in parts.items():
            _check_part(name, part)
        self.parts = parts
        low, high = (np.hstack([part.bounds[end] for part in parts.values()]) for end in (0, 1))
        super().__init__(low.astype(float), high.astype(float))
        self.segments = tuple(part.length for part in parts.values())
        self.kinds = np.repeat([part.kind for part in parts.values()], self.segments)

    def __repr__(self) -> str:
        return f"Mixed({', '.join(f'{name}={part!r}' for name, part in self.parts.items())})"

    def default_crossover(self) -> Crossover:
        """Floats are blended, and the other genes are swapped."""
        return MixedCrossover()

    def default_mutation(self) -> Mutation:
        """Each gene changes as its kind usually does."""
        return MixedMutation()

    def draw(self, low: Array, high: Array, shape: Shape, rng: Generator) -> Array:
        """Each part draws its own genes."""
        drawn = [part.random(shape[:-1], rng) for part in self.parts.values()]
        return np.concatenate(drawn, axis=-1, dtype=float)

    def chromosomes(self, values: ArrayLike) -> Array:
        """`values` as a new array of chromosomes, in which only the floats have fractions."""
        genes = super().chromosomes(values)
        for name, piece in self._pieces(genes).items():
            try:
                self.parts[name].chromosomes(piece)
            except ValueError as error:
                raise ValueError(f"In {name}: {error}") from None
        return genes

    def decode_rows(self, rows: Array) -> Array:
        """An array with a named field for each part."""
        columns = {}
        for name, piece in self._pieces(rows).items():
            part = self.parts[name]
            values = part.solutions(piece.astype(np.result_type(part.dtype, np.int64)))
            columns[name] = values[:, 0] if values.shape[1:] == (1,) else values
        table = np.empty(len(rows), [(n, v.dtype, v.shape[1:]) for n, v in columns.items()])
        for name, values in columns.items():
            table[name] = values
        return table

    def encode(self, values: Any) -> Array:
        """The chromosome for a dict such as `result.best`, or the chromosomes for several."""
        if not isinstance(values := as_individual(values), Mapping):
            return self.chromosomes([self.starting_points(item) for item in values])
        if values.keys() != self.parts.keys():
            raise ValueError(f"An individual here has {list(self.parts)}; got {list(values)}.")
        pieces = []
        for name, part in self.parts.items():
            try:
                piece = part.encode(values[name])
            except ValueError as error:
                raise ValueError(f"In {name}: {error}") from None
            pieces.append(piece)
        return self.chromosomes(np.concatenate(pieces))

    def starting_points(self, given: Any) -> Array:
        """Rows of numbers are chromosomes. Dicts, or the rows of a front, are solutions."""
        several = isinstance(given, list | tuple) and any(map(_has_names, given))
        if several or _has_names(given):
            return self.encode(given)
        return self.chromosomes(given)

    def distance(self, these: Array, those: Array) -> Array:
        """Each gene adds up to 1: the share of its range between them, or 1 for another choice."""
        span = np.where(self.kinds == "Choices", 1, self.bounds[1] - self.bounds[0])
        return np.minimum(abs(these - those) / np.where(span > 0, span, 1), 1).sum(axis=-1)

    def _pieces(self, genes: Array) -> dict[str, Array]:
        pieces = np.split(genes, np.cumsum(self.segments)[:-1], axis=-1)
        return dict(zip(self.parts, pieces, strict=True))


def _has_names(given: Any) -> bool:
    return isinstance(given, Mapping) or bool(getattr(getattr(given, "dtype", None), "names", None))


def _check_part(name: str, part: Any) -> None:
    if not isinstance(part, Encoding) or part.kind not in CHANGES:
        kinds = ", ".join(f"ga.{kind}" for kind in CHANGES)
        raise TypeError(f"The part {name} must be one of {kinds}; got {part!r}.")
    if type(part).default_mutation is Encoding.default_mutation:
        raise TypeError(f"The part {name} has rules of its own, which ga.Mixed would not keep.")
    if part.kind == "Integers" and np.abs(part.bounds).max() >= 2**52:
        raise ValueError(f"In a mixed chromosome whole numbers stay below 2**52; {name} does not.")


class MixedCrossover(Blend):
    """For `Mixed`: `Blend` for the floats, and `Uniform` crossover for the other genes."""

    suits = ("Mixed",)
    trusted = True

    def needs_encoding(self) -> bool:
        """Only the encoding knows which gene is of which kind."""
        return True

    def cross(self, mothers: Array, fathers: Array, rng: Generator, encoding: Any) -> Array:
        """The floats and the other genes are crossed apart, each with chance `rate`."""
        blended = super().cross(mothers, fathers, rng, encoding)
        swapped = Uniform(self.rate, per=self.per).cross(mothers, fathers, rng, encoding)
        return np.where(encoding.kinds == "Reals", blended, swapped)


@dataclass(frozen=True)
class MixedMutation(GeneMutation):
    """For `Mixed`: a bit flips, a whole number creeps, a float gets noise, a choice is redrawn."""

    suits = ("Mixed",)
    trusted = True

    def needs_encoding(self) -> bool:
        """Only the encoding knows which gene is of which kind."""
        return True

    def change(
        self, genes: Array, low: Array, high: Array, rng: Generator, kind: str = "Reals"
    ) -> Array:
        """Hand genes of one kind to that kind's mutation, in the type that it expects."""
        if kind != "Reals":
            genes, low, high = (values.astype(np.int64) for values in (genes, low, high))
        return CHANGES[kind].change(genes, low, high, rng)

    def mutate(self, chromosomes: Array, rng: Generator, encoding: Any) -> Array:
        """Choose genes by the `rate` along the whole chromosome, and change them kind by kind."""
        genes = chromosomes.flatten()
        chosen = mutation_sites(self.rate, self.per, len(chromosomes), rng, encoding)
        kinds = encoding.kinds[chosen % encoding.length]
        for kind in dict.fromkeys(kinds.tolist()):
            these = chosen[kinds == kind]
            low, high = encoding.bounds_at(these)
            genes[these] = self.change(genes[these], low, high, rng, kind)
        return genes.reshape(chromosomes.shape)
