"""Mutations that move genes to other places, and so keep an order an order.

Rotation and reversal are the manual's two meanings of "inversion".
"""

from abc import abstractmethod
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from labkit.ga._engine.arrays import random_below, random_hits, reversed_between, rotated
from labkit.ga.arguments import Array, probability
from labkit.ga.encoding import Encoding
from labkit.ga.mutation import Mutation
from labkit.ga.operators import SEPARATE_GENES, as_genes


def rotate(chromosomes: ArrayLike, by: ArrayLike) -> Array:
    """Shift the genes `by` places to the right; those that fall off come back on the left.

    >>> rotate([1, 2, 3, 4, 5], 2).tolist()
    [4, 5, 1, 2, 3]
    """
    genes = as_genes(chromosomes)
    return rotated(genes, by)


def reverse(chromosomes: ArrayLike, start: ArrayLike, stop: ArrayLike) -> Array:
    """Reverse the order of the genes in the slice `start:stop`.

    >>> reverse([1, 2, 3, 4, 5], 1, 4).tolist()
    [1, 4, 3, 2, 5]
    """
    genes, first, last = as_genes(chromosomes), np.asarray(start), np.asarray(stop)
    length = genes.shape[-1]
    if ((first < 0) | (first > last) | (last > length)).any():
        raise ValueError(f"A stretch needs 0 <= start <= stop <= {length}; got {first}, {last}.")
    return reversed_between(genes, first, last)


@dataclass(frozen=True)
class Reordering(Mutation):
    """A mutation that moves genes to other places, in each chromosome with chance `rate`."""

    rate: float = 0.1
    suits = (*SEPARATE_GENES, "Permutation")

    def __post_init__(self) -> None:
        probability("rate", self.rate)

    def check(self, encoding: Encoding) -> None:
        """A gene may land anywhere, so all places need the same bounds."""
        super().check(encoding)
        if not encoding.same_bounds:
            raise ValueError(
                f"{type(self).__name__} moves genes to other places, "
                "so every gene must have the same bounds."
            )

    @abstractmethod
    def reorder(self, rows: Array, one: Array, other: Array) -> Array:
        """Reorder the rows, which are copies. Each comes with two different random places."""

    def mutate(self, chromosomes: Array, rng: Generator, encoding: Encoding) -> Array:
        """Copy the chromosomes, choose some by the `rate`, and reorder those."""
        mutants, length = chromosomes.copy(), encoding.length
        chosen = random_hits(len(mutants), self.rate, rng)
        if length > 1 and len(chosen):
            one = random_below(length, len(chosen), rng)
            other = (one + 1 + random_below(length - 1, len(chosen), rng)) % length
            mutants[chosen] = self.reorder(mutants.take(chosen, axis=0), one, other)
        return mutants

    def once(self) -> Mutation:
        """Reorder every chromosome."""
        return replace(self, rate=1.0)


class Rotation(Reordering):
    """With chance `rate` for each chromosome, rotate it by a random number of places."""

    trusted = True

    def reorder(self, rows: Array, one: Array, other: Array) -> Array:
        """Rotate until the gene at one place stands at the other."""
        return rotated(rows, by=other - one)


class Reversal(Reordering):
    """With chance `rate` for each chromosome, reverse a random stretch of two or more genes."""

    trusted = True

    def reorder(self, rows: Array, one: Array, other: Array) -> Array:
        """Reverse from one place to the other."""
        return reversed_between(rows, np.minimum(one, other), np.maximum(one, other) + 1)


class Swap(Reordering):
    """With chance `rate` for each chromosome, let two random genes change places."""

    trusted = True

    def reorder(self, rows: Array, one: Array, other: Array) -> Array:
        """All the other genes stay where they are."""
        each = np.arange(len(rows))
        rows[each, one], rows[each, other] = rows[each, other], rows[each, one]
        return rows


class Insert(Reordering):
    """With chance `rate` for each chromosome, take out a random gene and put it in elsewhere."""

    trusted = True

    def reorder(self, rows: Array, one: Array, other: Array) -> Array:
        """The gene goes from one place to the other. The rest keep their order."""
        places = np.arange(rows.shape[1])
        taken_out, put_in = places == one[:, None], places == other[:, None]
        rows[put_in], rows[~put_in] = rows[taken_out], rows[~taken_out]
        return rows
