"""Mutation: small random changes to single genes."""

from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from labkit.ga._engine.arrays import uniform_between
from labkit.ga._engine.draws import mutation_sites
from labkit.ga._engine.recorder import Recorder
from labkit.ga.arguments import Array, number_between, one_of, probability
from labkit.ga.bits import as_bits
from labkit.ga.encoding import LARGEST_REAL, Encoding
from labkit.ga.operators import SEPARATE_GENES, Operator, as_genes


class Mutation(Operator, ABC):
    """Changes chromosomes at random. Call it on one chromosome, or on an array of them."""

    def __call__(
        self, chromosomes: ArrayLike, rng: Generator, encoding: Encoding | None = None
    ) -> Array:
        """Mutated copies. Give the `encoding` to keep the genes within their bounds."""
        genes, encoding = self.prepared(as_genes(chromosomes, encoding), encoding)
        rows = genes.reshape(-1, encoding.length).copy()
        return np.reshape(self.mutate(rows, rng, encoding), genes.shape)

    @abstractmethod
    def mutate(self, chromosomes: Array, rng: Generator, encoding: Encoding) -> Array:
        """Mutated copies of valid chromosomes, one a row."""

    def in_run(
        self, children: Array, rng: Generator, encoding: Encoding, history: Recorder
    ) -> Array:
        """What the loop calls. An adaptive mutation looks at the `history` first."""
        return self.mutate(children, rng, encoding)

    def once(self) -> "Mutation":
        """The same kind of change, made once in every chromosome: a hill climber's move."""
        return self


@dataclass(frozen=True)
class GeneMutation(Mutation):
    """A mutation that picks genes at random and changes each on its own. Each kind says how.

    `rate` is the chance that a gene changes. With `per="segment"` or `per="chromosome"` it is
    the chance that a segment, or a chromosome, has exactly one gene changed. By default there
    is about one change in a chromosome, and the rate is at most 0.25.
    """

    rate: float | None = None
    _: KW_ONLY
    per: str = "gene"

    def __post_init__(self) -> None:
        if self.rate is not None:
            probability("rate", self.rate)
        one_of("per", self.per, ("gene", "segment", "chromosome"))

    @abstractmethod
    def change(self, genes: Array, low: Array, high: Array, rng: Generator) -> Array:
        """New values for the chosen `genes`, which must stay between `low` and `high`."""

    def mutate(self, chromosomes: Array, rng: Generator, encoding: Encoding) -> Array:
        """Copy the chromosomes, choose genes by the `rate`, and change those."""
        genes = chromosomes.flatten()  # a copy, with the chromosomes laid end to end
        chosen, low, high = self.choose_genes(len(chromosomes), rng, encoding)
        genes[chosen] = self.change(genes[chosen], low, high, rng)
        return genes.reshape(chromosomes.shape)

    def choose_genes(
        self, chromosomes: int, rng: Generator, encoding: Encoding
    ) -> tuple[Array | slice, Array, Array]:
        """The positions in that long row of the genes that the `rate` picks, and their bounds."""
        if self.rate == 1 and self.per == "gene" and encoding.same_bounds:
            return slice(None), *encoding.first_bounds  # all of them, without listing each
        chosen = mutation_sites(self.rate, self.per, chromosomes, rng, encoding)
        low, high = encoding.bounds_at(chosen)
        return chosen, low, high

    def once(self) -> Mutation:
        """Change exactly one gene in every chromosome."""
        return replace(self, rate=1.0, per="chromosome")


class BitFlip(GeneMutation):
    """Flip each bit with chance `rate`: by default, about one bit in a chromosome.

    >>> BitFlip(rate=1)("0110", np.random.default_rng(1)).tolist()
    [1, 0, 0, 1]
    """

    suits = ("Bits",)
    trusted = True

    def change(self, genes: Array, low: Array, high: Array, rng: Generator) -> Array:
        """A 0 becomes 1, and a 1 becomes 0."""
        return 1 - genes


class Reset(GeneMutation):
    """Replace a gene by a random value within its bounds, as the manual does."""

    suits = SEPARATE_GENES
    trusted = True

    def needs_encoding(self) -> bool:
        """A random value needs a range."""
        return True

    def change(self, genes: Array, low: Array, high: Array, rng: Generator) -> Array:
        """Every value in range is equally likely, the old one too."""
        return uniform_between(low, high, genes.shape, rng)


@dataclass(frozen=True)
class Creep(GeneMutation):
    """Move a whole-number gene up or down, stopping at its bounds.

    A step is 1 or, with chance `jump`, of any size up to the gene's whole range: units, tens,
    hundreds and so on are then equally likely.
    """

    jump: float = 0.5
    suits = ("Integers",)
    trusted = True

    def __post_init__(self) -> None:
        super().__post_init__()
        probability("jump", self.jump)

    def needs_encoding(self) -> bool:
        """The longest jump is the gene's range."""
        return self.jump > 0 or super().needs_encoding()

    def change(self, genes: Array, low: Array, high: Array, rng: Generator) -> Array:
        """Take a step. It is cut short at the bounds first, so that the sum cannot overflow."""
        direction, kind, power = rng.random((3, len(genes)))
        size = np.where(kind < self.jump, (high - low + 1.0) ** power, 1).astype(np.int64)
        up, down = np.minimum(size, high - genes), np.minimum(size, genes - low)
        return genes + np.where(direction < 0.5, up, -down)


@dataclass(frozen=True)
class Gaussian(GeneMutation):
    """Add normal noise to a float gene, stopping at its bounds.

    `sigma` is the standard deviation, in the gene's own units; by default a tenth of its range.
    """

    sigma: float | None = None
    suits = ("Reals",)
    trusted = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sigma is not None:
            number_between("sigma", self.sigma, 0, LARGEST_REAL)

    def needs_encoding(self) -> bool:
        """The default sigma comes from the gene's range."""
        return self.sigma is None or super().needs_encoding()

    def change(self, genes: Array, low: Array, high: Array, rng: Generator) -> Array:
        """Small moves are common, and large ones are rare."""
        sigma = (high - low) / 10 if self.sigma is None else self.sigma
        moved = rng.standard_normal(len(genes))
        moved *= sigma  # in place, since a new array for each step takes longer than the sums
        moved += genes
        return np.minimum(np.maximum(moved, low, out=moved), high, out=moved)


@dataclass(frozen=True)
class InTurn(Mutation):
    """Several mutations, one after another: what `mutation=[first, second]` means."""

    mutations: tuple[Mutation, ...]
    trusted = True

    def check(self, encoding: Encoding) -> None:
        """It suits what all its mutations suit."""
        for mutation in self.mutations:
            mutation.check(encoding)

    def mutate(self, chromosomes: Array, rng: Generator, encoding: Encoding) -> Array:
        """Each mutation gets what the one before it made."""
        for mutation in self.mutations:
            chromosomes = mutation.mutate(chromosomes, rng, encoding)
        return chromosomes

    def in_run(
        self, children: Array, rng: Generator, encoding: Encoding, history: Recorder
    ) -> Array:
        """The same, letting the adaptive ones see the history."""
        for mutation in self.mutations:
            children = mutation.in_run(children, rng, encoding, history)
        return children

    def once(self) -> Mutation:
        """One change is enough for a climber, so only the first mutation is made."""
        return self.mutations[0].once() if self.mutations else self


def flip(bits: ArrayLike, *positions: int) -> Array:
    """A copy of `bits` with the given positions, counted from 0, flipped.

    >>> flip("0000", 1).tolist()
    [0, 1, 0, 0]
    """
    flipped = as_bits(bits)
    flipped[..., list(positions)] ^= 1
    return flipped
