"""Crossover: two children from two parents."""

from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from labkit.ga._engine.arrays import (
    after_odd_number_of,
    coin_tosses,
    different_cuts,
    genes_after,
    genes_between,
    swap_genes,
)
from labkit.ga._engine.draws import marked_genes
from labkit.ga._engine.guards import vouches_for
from labkit.ga.arguments import Array, number_between, one_of, probability, whole_number
from labkit.ga.encoding import Encoding
from labkit.ga.operators import SEPARATE_GENES, Operator, as_genes

PER = ("chromosome", "segment")


class Crossover(Operator, ABC):
    """Makes two children from two parents. Call it on one couple, or on couples in rows."""

    def __call__(
        self,
        mothers: ArrayLike,
        fathers: ArrayLike,
        rng: Generator,
        encoding: Encoding | None = None,
    ) -> Array:
        """The first and the second children, as new arrays."""
        parents, encoding = self.prepared(_couples(mothers, fathers, encoding), encoding)
        rows = parents.reshape(2, -1, encoding.length)
        return np.reshape(self.cross(rows[0], rows[1], rng, encoding), parents.shape)

    @abstractmethod
    def cross(self, mothers: Array, fathers: Array, rng: Generator, encoding: Encoding) -> Array:
        """The first children and the second children of valid parents, one couple a row."""


@dataclass(frozen=True)
class GeneSwap(Crossover):
    """Crossover in which the parents swap some of their genes. Each kind says which.

    A couple is crossed with chance `rate`; otherwise the children are copies of their parents.
    With `per="segment"`, each segment is crossed, or not, as if it were a chromosome of its own.
    """

    rate: float = 0.9
    _: KW_ONLY
    per: str = "chromosome"
    suits = (*SEPARATE_GENES, "Mixed")
    trusted = True
    shortest: ClassVar[int] = 2  # a single gene has nowhere to cut

    def __post_init__(self) -> None:
        probability("rate", self.rate)
        one_of("per", self.per, PER)

    @abstractmethod
    def genes_to_swap(self, couples: int, length: int, rng: Generator) -> Array:
        """A row of `length` marks for each couple: true for the genes that it swaps."""

    def cross(self, mothers: Array, fathers: Array, rng: Generator, encoding: Encoding) -> Array:
        """Mark the genes to swap, and swap them."""
        marks = self.mark_genes(len(mothers), rng, encoding)
        return swap_genes(mothers, fathers, where=marks)

    def mark_genes(self, couples: int, rng: Generator, encoding: Encoding) -> Array:
        """The marks of `genes_to_swap`. A couple that the `rate` does not pick gets none."""
        return marked_genes(self._marks_if_room, self.rate, self.per, couples, rng, encoding)

    def _marks_if_room(self, couples: int, length: int, rng: Generator) -> Array:
        if length < self.shortest:
            return np.zeros((couples, length), bool)
        marks = self.genes_to_swap(couples, length, rng)
        # The `rate` will clear some of them, which must not spoil an array that a subclass keeps.
        return marks if vouches_for(type(self), "genes_to_swap") else np.array(marks)


class OnePoint(GeneSwap):
    """With chance `rate`, cut both parents at one random place and swap the tails."""

    trusted = True

    def genes_to_swap(self, couples: int, length: int, rng: Generator) -> Array:
        """Each couple swaps the genes after its cut. Cut 3 falls after the third gene."""
        cuts = rng.integers(1, length, size=couples)
        return genes_after(cuts, length)


class TwoPoint(GeneSwap):
    """With chance `rate`, cut both parents at two random places and swap the middles."""

    trusted = True

    def genes_to_swap(self, couples: int, length: int, rng: Generator) -> Array:
        """Each couple swaps the genes between its two cuts."""
        one, other = different_cuts(2, couples, length, rng)
        return genes_between(one, other, length)


@dataclass(frozen=True, init=False)
class KPoint(GeneSwap):
    """With chance `rate`, cut at `points` different places and swap every second piece."""

    points: int = 3
    trusted = True

    def __init__(self, points: int = 3, rate: float = 0.9, *, per: str = "chromosome") -> None:
        super().__init__(rate, per=per)
        object.__setattr__(self, "points", whole_number("points", points, 1))

    def genes_to_swap(self, couples: int, length: int, rng: Generator) -> Array:
        """The children change parent at each cut."""
        cuts = different_cuts(min(self.points, length), couples, length, rng)
        return after_odd_number_of(cuts, length)


class Uniform(GeneSwap):
    """With chance `rate`, toss a coin for each gene to see which child gets it."""

    shortest = 1
    trusted = True

    def genes_to_swap(self, couples: int, length: int, rng: Generator) -> Array:
        """Each couple swaps each gene with chance one half."""
        return coin_tosses((couples, length), rng)


@dataclass(frozen=True)
class Blend(Crossover):
    """For floats: with chance `rate`, each gene of a child falls between its parents' genes.

    It may fall outside by up to `alpha` times their distance, but never outside its bounds.
    Without that overshoot the population would shrink in every generation. `per` is as in
    `GeneSwap`.
    """

    rate: float = 0.9
    alpha: float = 0.5
    _: KW_ONLY
    per: str = "chromosome"
    suits: ClassVar[tuple[str, ...]] = ("Reals",)
    trusted = True

    def __post_init__(self) -> None:
        probability("rate", self.rate)
        number_between("alpha", self.alpha, 0, 10)
        one_of("per", self.per, PER)

    def cross(self, mothers: Array, fathers: Array, rng: Generator, encoding: Encoding) -> Array:
        """Move each parent a random part of the way towards the other."""
        part = rng.uniform(-self.alpha, 1 + self.alpha, mothers.shape)
        crossed = marked_genes(every_gene, self.rate, self.per, len(mothers), rng, encoding)
        step = part * (fathers - mothers) * crossed
        return encoding.clip(np.array([mothers + step, fathers - step]))


def every_gene(couples: int, length: int, rng: Generator) -> Array:
    """Marks for a crossover that acts on all the genes of a couple, or on none."""
    return np.ones((couples, length), bool)


def cross_at(mothers: ArrayLike, fathers: ArrayLike, *cuts: ArrayLike) -> Array:
    """Cross at given cuts: cut 3 falls after the third gene. The first child has the mother's head.

    With parents in rows, a cut may be a list with one number for each couple.

    >>> first, second = cross_at([1, 2, 3, 4], [5, 6, 7, 8], 1, 3)
    >>> first.tolist(), second.tolist()
    ([1, 6, 7, 4], [5, 2, 3, 8])
    """
    first, second = _couples(mothers, fathers)
    length = first.shape[-1]
    marks = np.zeros(first.shape, bool)
    for cut in map(np.asarray, cuts):
        if cut.dtype.kind not in "iu" or (cut < 0).any() or (cut > length).any():
            raise ValueError(f"A cut is a whole number from 0 to {length}; got {cut}.")
        if cut.shape not in ((), first.shape[:-1]):
            raise ValueError("Give one cut for each couple, or several cuts as separate arguments.")
        marks ^= genes_after(cut, length)
    return swap_genes(first, second, where=marks)


def _couples(mothers: ArrayLike, fathers: ArrayLike, encoding: Encoding | None = None) -> Array:
    first, second = as_genes(mothers, encoding), as_genes(fathers, encoding)
    if first.shape != second.shape:
        raise ValueError(f"Parents must have one shape; got {first.shape} and {second.shape}.")
    return np.stack([first, second])
