"""A mutation made for linear equations: more of one unknown, less of another."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from labkit import ga
from labkit.ga.arguments import Array, probability


@dataclass(frozen=True)
class Trade(ga.Mutation):
    """With chance `rate`, move one gene, and move another so that the two roughly cancel.

    Near a solution, any change to a single gene spoils the sum by a whole coefficient. A trade
    keeps the sum nearly as it was, so a population can travel among the near misses. It sees
    neither the target nor the error: it repairs nothing, and selection still does the choosing.

    >>> trade, rng = Trade((10, 5), rate=1), np.random.default_rng(1)
    >>> int(trade([500, 500], rng, ga.Integers(1, 1000, length=2)) @ [10, 5])
    7500
    """

    coefficients: tuple[int, ...]
    rate: float = 0.5
    suits = ("Integers",)
    trusted = True

    def __post_init__(self) -> None:
        probability("rate", self.rate)

    def needs_encoding(self) -> bool:
        """The longest move is the gene's range."""
        return True

    def check(self, encoding: ga.Encoding) -> None:
        """Refuse chromosomes that do not have one gene for each coefficient."""
        super().check(encoding)
        if len(self.coefficients) != encoding.length or not all(self.coefficients):
            raise ValueError(f"Trade needs {encoding.length} coefficients, none of them 0.")

    def mutate(self, chromosomes: Array, rng: Generator, encoding: ga.Encoding) -> Array:
        """Trade in each chosen chromosome."""
        mutants = chromosomes.copy()
        length, (low, high) = encoding.length, encoding.bounds
        if length == 1:
            return mutants
        genes = mutants.reshape(-1, length)
        (rows,) = (rng.random(len(genes)) < self.rate).nonzero()
        first = rng.integers(length, size=len(rows))
        second = (first + rng.integers(1, length, size=len(rows))) % length

        def move(gene: Array, steps: Array) -> Array:
            """Take the steps, as far as the bounds allow, and return those taken."""
            now = genes[rows, gene]
            whole = np.rint(steps).clip(-(2.0**62), 2.0**62).astype(np.int64)
            taken = whole.clip(low[gene] - now, high[gene] - now)
            genes[rows, gene] = now + taken
            return taken

        # Units, tens, hundreds and so on are equally likely, as in ga.Creep's jumps.
        sizes = np.floor((high[first] - low[first] + 1.0) ** rng.random(len(rows)))
        taken = move(first, np.where(rng.random(len(rows)) < 0.5, sizes, -sizes))
        worth = np.array(self.coefficients, dtype=float)
        move(second, -taken * worth[first] / worth[second])
        return mutants
