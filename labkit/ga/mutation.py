"""Mutation: small random changes to single genes."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from labkit.ga.arguments import Array, number_between, one_of, probability
from labkit.ga.bits import as_bits
from labkit.ga.dice import roll
from labkit.ga.encodings import LARGEST_REAL, Bits, Encoding, Integers, Reals
from labkit.ga.history import Recorder
from labkit.ga.operators import Operator, as_genes
from labkit.ga.sampling import Shape, random_below, random_sites


class Mutation(Operator, ABC):
    """Changes chromosomes at random. Call it on one chromosome, or on an array of them."""

    def __call__(
        self, chromosomes: ArrayLike, rng: Generator, encoding: Encoding | None = None
    ) -> Array:
        """Mutated copies. Give the `encoding` to keep the genes within their bounds."""
        genes = as_genes(chromosomes, encoding)
        suitable = self.encoding_for(genes, encoding)
        if encoding is None and self.suits is not Encoding:  # not yet checked against any
            genes = suitable.chromosomes(genes)
        return self.mutate(genes, rng, suitable)

    @abstractmethod
    def mutate(self, chromosomes: Array, rng: Generator, encoding: Encoding) -> Array:
        """The same, for an array that is known to be valid."""

    def in_run(
        self, children: Array, rng: Generator, encoding: Encoding, history: Recorder
    ) -> Array:
        """What the loop calls. An adaptive mutation looks at the `history` first."""
        return self.mutate(children, rng, encoding)


@dataclass(frozen=True)
class GeneMutation(Mutation):
    """A mutation that picks genes at random and changes each on its own.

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
    def change(self, genes: Array, /, *luck: Array) -> Array:
        """New values for the chosen `genes`, given what `luck` returned."""

    def luck(self, places: Array, rng: Generator, encoding: Encoding) -> tuple[Array, ...]:
        """What `change` needs to know for the gene at each of `places`, besides its value."""
        return ()

    def _hits(self, count: int, each: int, rng: Generator) -> Array:
        rate = 1 / max(each, 4) if self.rate is None else self.rate
        return random_sites(count * each, rate, rng)

    def places(self, count: int, rng: Generator, encoding: Encoding) -> Array:
        """Which genes change, counting straight through `count` chromosomes."""
        if self.per == "gene":
            return self._hits(count, encoding.length, rng)
        lengths = np.array(encoding.segments if self.per == "segment" else [encoding.length])
        hits = self._hits(count, len(lengths), rng)
        chromosome = hits // len(lengths)
        segment = hits - chromosome * len(lengths)
        start = chromosome * encoding.length + (lengths.cumsum() - lengths)[segment]
        return start + random_below(lengths[segment], segment.shape, rng)

    def _draw(
        self, shape: Shape, rng: Generator, encoding: Encoding
    ) -> Iterator[tuple[Array, ...]]:
        """The places and their luck, for each of several generations."""
        times, genes = shape
        places = self.places(times * genes // encoding.length, rng, encoding)
        luck = self.luck(places, rng, encoding)
        edges = places.searchsorted(np.arange(times + 1) * genes).tolist()
        pieces = [slice(*ends) for ends in pairwise(edges)]
        if times > 1:
            places %= genes
        return zip(*([part[piece] for piece in pieces] for part in (places, *luck)), strict=True)

    def mutate(self, chromosomes: Array, rng: Generator, encoding: Encoding) -> Array:
        """Copy the chromosomes and change the chosen genes."""
        mutants = chromosomes.copy()
        genes = mutants.ravel()
        places, *luck = roll(self._draw, genes.shape, rng, encoding)
        genes[places] = self.change(genes[places], *luck)
        return mutants


def _bounds_at(places: Array, encoding: Encoding) -> tuple[Array, Array]:
    gene = places % encoding.length
    return encoding.bounds[0][gene], encoding.bounds[1][gene]


def flip(bits: ArrayLike, *positions: int) -> Array:
    """A copy of `bits` with the given positions, counted from 0, flipped.

    >>> flip("0000", 1).tolist()
    [0, 1, 0, 0]
    """
    flipped = as_bits(bits)
    flipped[..., list(positions)] ^= 1
    return flipped


class BitFlip(GeneMutation):
    """Turn 0 into 1 and 1 into 0; `rate` and `per` are explained in `GeneMutation`.

    >>> BitFlip(rate=1)("0110", np.random.default_rng(1)).tolist()
    [1, 0, 0, 1]
    """

    suits = Bits

    def change(self, genes: Array, /, *luck: Array) -> Array:
        """Flip."""
        return genes ^ 1


class Reset(GeneMutation):
    """Replace a gene by a random value within its bounds, as the manual does."""

    def needs_encoding(self) -> bool:
        """A random value needs a range."""
        return True

    def luck(self, places: Array, rng: Generator, encoding: Encoding) -> tuple[Array, ...]:
        """The new values."""
        return (encoding.draw(*_bounds_at(places, encoding), places.shape, rng),)

    def change(self, genes: Array, /, *luck: Array) -> Array:
        """Forget the old values."""
        return luck[0]


@dataclass(frozen=True)
class Creep(GeneMutation):
    """Move a whole-number gene up or down, stopping at its bounds.

    A step is 1 or, with chance `jump`, of any size up to the gene's whole range: units, tens,
    hundreds and so on are then equally likely.
    """

    jump: float = 0.5
    suits = Integers

    def __post_init__(self) -> None:
        super().__post_init__()
        probability("jump", self.jump)

    def needs_encoding(self) -> bool:
        """The longest jump is the gene's range."""
        return self.jump > 0

    def luck(self, places: Array, rng: Generator, encoding: Encoding) -> tuple[Array, ...]:
        """The steps and the bounds."""
        low, high = _bounds_at(places, encoding)
        direction, kind, scale = rng.random((3, len(places)))
        step = ((high - low + 1.0) ** (scale * (kind < self.jump))).astype(np.int64)
        return np.where(direction < 0.5, step, -step), low, high

    def change(self, genes: Array, /, *luck: Array) -> Array:
        """Shorten the step first, so that the sum cannot overflow."""
        step, low, high = luck
        return genes + np.minimum(np.maximum(step, low - genes), high - genes)


@dataclass(frozen=True)
class Gaussian(GeneMutation):
    """Add normal noise to a float gene, stopping at its bounds.

    `sigma` is the standard deviation, in the gene's own units; by default a tenth of its range.
    """

    sigma: float | None = None
    suits = Reals

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sigma is not None:
            number_between("sigma", self.sigma, 0, LARGEST_REAL)

    def needs_encoding(self) -> bool:
        """The default sigma comes from the gene's range."""
        return self.sigma is None or super().needs_encoding()

    def luck(self, places: Array, rng: Generator, encoding: Encoding) -> tuple[Array, ...]:
        """The noise and the bounds."""
        low, high = _bounds_at(places, encoding)
        sigma = (high - low) / 10 if self.sigma is None else self.sigma
        return sigma * rng.standard_normal(len(places)), low, high

    def change(self, genes: Array, /, *luck: Array) -> Array:
        """Nudge."""
        noise, low, high = luck
        return np.minimum(np.maximum(genes + noise, low), high)


def default_mutation(encoding: Encoding) -> GeneMutation:
    """The usual mutation for this kind of gene."""
    usual = [kind() for kind in (BitFlip, Creep, Gaussian) if isinstance(encoding, kind.suits)]
    return usual[0] if usual else Reset()


@dataclass(frozen=True)
class InTurn(Mutation):
    """Several mutations, one after another: what `mutation=[first, second]` means."""

    mutations: tuple[Mutation, ...]

    def check(self, encoding: Encoding) -> None:
        """It suits what all its mutations suit."""
        for mutation in self.mutations:
            mutation.check(encoding)

    def mutate(self, chromosomes: Array, rng: Generator, encoding: Encoding) -> Array:
        """Apply each."""
        for mutation in self.mutations:
            chromosomes = mutation.mutate(chromosomes, rng, encoding)
        return chromosomes

    def in_run(
        self, children: Array, rng: Generator, encoding: Encoding, history: Recorder
    ) -> Array:
        """Apply each, letting the adaptive ones see the history."""
        for mutation in self.mutations:
            children = mutation.in_run(children, rng, encoding, history)
        return children
