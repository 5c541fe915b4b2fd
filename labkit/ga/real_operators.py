"""Operators for numbers: line crossover, and NSGA-II's SBX and polynomial mutation.

The last two have a *distribution index*, `eta`. The larger it is, the nearer a child stays to
its parent.
"""

from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from labkit.ga._engine.arrays import coin_tosses
from labkit.ga._engine.draws import marked_genes
from labkit.ga.arguments import Array, number_between, one_of, probability
from labkit.ga.crossover import PER, Crossover
from labkit.ga.encoding import LARGEST_INTEGER, Encoding
from labkit.ga.mutation import GeneMutation

LARGEST_ETA = 1e6


@dataclass(frozen=True)
class Line(Crossover):
    """Line crossover: with chance `rate`, the children lie on the line through their parents.

    Parents in a narrow valley lie along it, whatever its direction, and so do these children.
    Each starts at one parent. It moves at most as far as the other parent, or away from it by at
    most `beyond` times their distance, and stops at the bounds. Whole numbers are rounded.

    The other couples toss a coin for each gene, as in `Uniform`. That joins good genes from both
    parents, which a line cannot do, and it keeps the population from shrinking to one line.
    """

    rate: float = 0.8
    beyond: float = 2
    suits: ClassVar[tuple[str, ...]] = ("Reals", "Integers")
    trusted = True

    def __post_init__(self) -> None:
        probability("rate", self.rate)
        number_between("beyond", self.beyond, 0, 10)

    def cross(self, mothers: Array, fathers: Array, rng: Generator, encoding: Encoding) -> Array:
        """On the line, all the genes of a child move by the same part of their distance."""
        parents, partners = np.array([mothers, fathers]), np.array([fathers, mothers])
        swapped = np.where(coin_tosses(mothers.shape, rng), partners, parents)
        part = rng.uniform(-self.beyond, 1, (2, len(mothers), 1))
        steps = part * (partners - parents)
        if encoding.kind == "Integers":  # and so short that the sum cannot overflow
            steps = np.rint(steps).clip(-LARGEST_INTEGER, LARGEST_INTEGER).astype(np.int64)
        on_line = rng.random((len(mothers), 1)) < self.rate
        return np.where(on_line, encoding.clip(parents + steps), swapped)


@dataclass(frozen=True)
class SimulatedBinary(Crossover):
    """Simulated binary crossover (SBX), for floats: each gene of a child is near one parent's.

    A couple is crossed with chance `rate`, and then each gene with chance one half. The two new
    values have the same mean as the old, but their distance is multiplied by a random `spread`.
    A coin decides which child gets which, and a value stops at its bounds.
    """

    rate: float = 0.9
    eta: float = 20
    _: KW_ONLY
    per: str = "chromosome"
    suits: ClassVar[tuple[str, ...]] = ("Reals",)
    trusted = True

    def __post_init__(self) -> None:
        probability("rate", self.rate)
        number_between("eta", self.eta, 0, LARGEST_ETA)
        one_of("per", self.per, PER)

    def spread(self, count: int, rng: Generator) -> Array:
        """Factors near 1. Half of them bring the children closer together than their parents."""
        u = rng.random(count)
        return (np.minimum(2 * u, 1) / np.minimum(2 - 2 * u, 1)) ** (1 / (self.eta + 1))

    def cross(self, mothers: Array, fathers: Array, rng: Generator, encoding: Encoding) -> Array:
        """Move both parents by the same step, in opposite directions."""
        marks = marked_genes(_half_of_the_genes, self.rate, self.per, len(mothers), rng, encoding)
        crossed = np.flatnonzero(marks)
        # For each gene: 1 if it is not crossed, or else a `spread`, negative if the coin says so.
        spread = np.ones(marks.shape)
        signs = rng.random(len(crossed)) - 0.5
        spread.put(crossed, np.copysign(self.spread(len(crossed), rng), signs))
        step = (1 - spread) / 2 * (fathers - mothers)
        return encoding.clip(np.array([mothers + step, fathers - step]))


def _half_of_the_genes(couples: int, length: int, rng: Generator) -> Array:
    return coin_tosses((couples, length), rng)


@dataclass(frozen=True)
class Polynomial(GeneMutation):
    """Polynomial mutation: move a float gene by a share of its range, stopping at its bounds.

    The mean size of a move is 1 / (`eta` + 2) of the range.
    """

    eta: float = 20
    suits = ("Reals",)
    trusted = True

    def __post_init__(self) -> None:
        super().__post_init__()
        number_between("eta", self.eta, 0, LARGEST_ETA)

    def needs_encoding(self) -> bool:
        """A move is measured by the gene's range."""
        return True

    def change(self, genes: Array, low: Array, high: Array, rng: Generator) -> Array:
        """Small moves are common, but a move across the whole range is possible."""
        u = rng.uniform(-1, 1, len(genes))  # its sign is the direction
        share = np.copysign(1 - abs(u) ** (1 / (self.eta + 1)), u)
        return np.minimum(np.maximum(genes + share * (high - low), low), high)
