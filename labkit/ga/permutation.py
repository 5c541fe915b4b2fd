"""The encoding for tours, schedules and other orders."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from labkit.ga._engine.orders import require_orders, shared_edges
from labkit.ga.arguments import Array, Shape, whole_number
from labkit.ga.crossover import Crossover
from labkit.ga.encoding import Encoding
from labkit.ga.mutation import InTurn, Mutation
from labkit.ga.order_crossover import OrderCrossover
from labkit.ga.reordering import Insert, Reversal, Swap

DIVERSITY_SAMPLE = 12


class Permutation(Encoding):
    """An order of `length` things: each number from 0 to `length` - 1 appears exactly once.

    >>> Permutation(4).decode([2, 0, 3, 1]).tolist()
    [2, 0, 3, 1]
    """

    kind = "Permutation"
    advice = (
        "It would put some numbers in an order twice, and lose others. Cross orders with "
        "ga.OrderCrossover(), ga.PartiallyMapped() or ga.EdgeCrossover(), and mutate them with "
        "ga.Reversal(), ga.Insert() or ga.Swap()."
    )
    trusted = True

    def __init__(self, length: int) -> None:
        length = whole_number("length", length, 1)
        super().__init__(np.broadcast_to(0, length), np.broadcast_to(length - 1, length))

    def __repr__(self) -> str:
        return f"Permutation({self.length})"

    def default_crossover(self) -> Crossover:
        """A stretch of one parent, and the rest in the order of the other."""
        return OrderCrossover()

    def default_mutation(self) -> Mutation:
        """Reversals suit a tour, insertions a schedule, and swaps a plan of who gets what."""
        return InTurn((Reversal(0.2), Insert(0.1), Swap(0.1)))

    def draw(self, low: Array, high: Array, shape: Shape, rng: Generator) -> Array:
        """Random orders, all equally likely."""
        orders = np.empty(shape, np.int64)
        orders[...] = np.arange(self.length)
        return rng.permuted(orders, axis=-1, out=orders)

    def chromosomes(self, values: ArrayLike) -> Array:
        """`values` as a new array of orders, or an error that names a missing number."""
        genes = np.asarray(values)
        if genes.shape[-1:] == (self.length,) and genes.dtype.kind in "biuf":
            require_orders(genes)
        return super().chromosomes(genes)

    def diversity(self, populations: Array) -> Array:
        """The share of neighbours in which two orders differ, relative to random orders.

        An order is read as a ring, so one tour, written from any start and in either direction,
        has diversity 0. Up to 12 individuals, evenly spread through the population, are compared.
        """
        size = populations.shape[-2]
        if size < 2 or self.length < 4:  # no pair to compare, or only one ring
            return np.zeros(populations.shape[:-2])
        sample = populations[..., :: -(-size // DIVERSITY_SAMPLE), :]
        return (1 - shared_edges(sample)) / (1 - 2 / (self.length - 1))
