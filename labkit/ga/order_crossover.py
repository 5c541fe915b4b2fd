"""Crossovers whose children are still orders: every gene appears exactly once."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from labkit.ga._engine.arrays import different_integers, genes_between, random_hits, rotated
from labkit.ga._engine.orders import (
    edge_table,
    numbered_through,
    require_orders,
    without,
)
from labkit.ga.arguments import Array, probability
from labkit.ga.crossover import Crossover
from labkit.ga.encoding import Encoding


@dataclass(frozen=True)
class _OfOrders(Crossover):
    rate: float = 0.9
    suits = ("Permutation",)

    def __post_init__(self) -> None:
        probability("rate", self.rate)

    def prepared(self, genes: Array, encoding: Encoding | None) -> tuple[Array, Encoding]:
        require_orders(genes)
        return super().prepared(genes, encoding)


def _both_ways(mothers: Array, fathers: Array) -> tuple[Array, Array]:
    """Each couple twice. For the second child, the parents change roles."""
    narrow = np.min_scalar_type(-mothers.shape[1])  # small numbers are quicker to move
    rows = np.concatenate([mothers, fathers, mothers], dtype=narrow, casting="unsafe")
    return rows[: 2 * len(mothers)], rows[len(mothers) :]


class _KeepsStretch(_OfOrders):
    @abstractmethod
    def children(self, mothers: Array, fathers: Array, start: Array, stop: Array) -> Array:
        """One child of each couple. It has its mother's genes in the slice `start:stop`."""

    def cross(self, mothers: Array, fathers: Array, rng: Generator, encoding: Encoding) -> Array:
        """Choose a stretch for each couple. Each child keeps that stretch of one parent."""
        one, other = different_integers(2, encoding.length + 1, len(mothers), rng)
        crossed = rng.random(len(mothers)) < self.rate  # the others keep the whole chromosome
        start = np.where(crossed, np.minimum(one, other), 0)
        stop = np.where(crossed, np.maximum(one, other), encoding.length)
        start, stop = np.concatenate([start, start]), np.concatenate([stop, stop])  # two children
        children = self.children(*_both_ways(mothers, fathers), start, stop)
        return children.astype(mothers.dtype).reshape(2, *mothers.shape)


class LinearOrderCrossover(_KeepsStretch):
    """LOX: with chance `rate`, keep a stretch of one parent, and the other's order for the rest.

    It fills the free places from left to right, so early genes stay early. That suits a schedule.
    """

    trusted = True

    def children(self, mothers: Array, fathers: Array, start: Array, stop: Array) -> Array:
        """Keep the mother's stretch. The missing genes come in the order that the father has them.

        For example::

            mother    0 1 [2 3 4] 5 6
            father    3 6  0 5 2  1 4     without 2, 3 and 4:  6 0 5 1
            child     6 0 [2 3 4] 5 1
        """
        kept = genes_between(start, stop, mothers.shape[1])
        children = mothers.copy()
        children[~kept] = without(fathers, genes_of=mothers, where=kept)
        return children


class OrderCrossover(LinearOrderCrossover):
    """OX: with chance `rate`, keep a stretch of one parent, and the other's order for the rest.

    It passes on the order round a ring, so a gene may move from the front to the back.
    """

    trusted = True

    def children(self, mothers: Array, fathers: Array, start: Array, stop: Array) -> Array:
        """As LOX, but reading and filling begin after the stretch, and go round the end.

        For example::

            mother    0 1 [2 3 4] 5 6     1. rotated:  5 6 0 1 [2 3 4]
            father    3 6  0 5 2  1 4                  1 4 3 6  0 5 2
                                          2. LOX:      1 6 0 5 [2 3 4]
            child     0 5 [2 3 4] 1 6     3. rotated back
        """
        shift = mothers.shape[1] - stop  # this moves the stretch to the end
        mothers, fathers = rotated(mothers, by=shift), rotated(fathers, by=shift)
        children = super().children(mothers, fathers, start + shift, stop + shift)
        return rotated(children, by=-shift)


class PartiallyMapped(_KeepsStretch):
    """PMX: with chance `rate`, keep a stretch of one parent, and the other's places for the rest.

    It passes on which gene stands in which place.
    """

    trusted = True

    def children(self, mothers: Array, fathers: Array, start: Array, stop: Array) -> Array:
        """Put the mother's stretch into the father, and replace the genes that now appear twice.

        For example::

            mother    0 1 [2 3 4] 5 6
            father    3 6 [0 5 2] 1 4
            step 1    3 6 [2 3 4] 1 4     3 and 4 appear twice
            step 2    the mapping is 2 → 0, 3 → 5, 4 → 2
            step 3    5 6 [2 3 4] 1 2     now 2 appears twice
            again     5 6 [2 3 4] 1 0
        """
        # 1. The stretch comes from the mother, and the rest from the father.
        kept = genes_between(start, stop, mothers.shape[1])
        children = np.where(kept, mothers, fathers)

        # 2. Each gene of the stretch maps to the gene that it pushed out. The others map to -1.
        mapping = np.full(mothers.shape, -1)
        child, place = np.nonzero(kept)
        mapping[child, mothers[kept]] = fathers[kept]

        # 3. Outside the stretch, follow the mapping until no gene is a repeat.
        child, place = np.nonzero(~kept)
        while len(place):
            mapped = mapping[child, children[child, place]]
            is_repeat = mapped >= 0
            child, place = child[is_repeat], place[is_repeat]
            children[child, place] = mapped[is_repeat]
        return children


class EdgeCrossover(_OfOrders):
    """With chance `rate`, build each child from the edges of its parents, read as rings.

    It passes on who is next to whom, which is what the length of a tour depends on. It is also
    called edge recombination. It takes one step a gene, so it is the slowest of the four.
    """

    trusted = True

    def cross(self, mothers: Array, fathers: Array, rng: Generator, encoding: Encoding) -> Array:
        """The first child sets out from its mother's first gene, the second from its father's."""
        children = np.array([mothers, fathers])
        crossed = random_hits(len(mothers), self.rate, rng)
        if encoding.length > 3 and len(crossed):  # fewer genes make only one ring
            made = self.children(*_both_ways(mothers[crossed], fathers[crossed]), rng)
            children[:, crossed] = made.reshape(2, -1, encoding.length)
        return children

    def children(self, mothers: Array, fathers: Array, rng: Generator) -> Array:
        """Walk along an edge of both parents, or else to the neighbour with the fewest edges left.

        Chance settles a tie. From a dead end, the walk jumps to a random gene that is not used.
        """
        count, length = mothers.shape
        neighbours, common = edge_table(mothers, fathers)
        edges_left = np.append((neighbours < mothers.size).sum(axis=1), 0)
        tie_break = np.append(rng.random(mothers.size), np.inf)  # infinite once a gene is used
        walk, rows = [numbered_through(mothers)[:, 0]], np.arange(count)
        for _ in range(length - 1):
            here = walk[-1]
            tie_break[here] = np.inf
            options = neighbours.take(here, axis=0)
            edges_left[options] -= 1
            cost = edges_left[options] + tie_break[options] - 5 * common.take(here, axis=0)
            there = options[rows, cost.argmin(axis=1)]
            if len(stuck := np.flatnonzero(np.isinf(tie_break[there]))):
                unused = tie_break[:-1].reshape(count, length)[stuck].argmin(axis=1)
                there[stuck] = stuck * length + unused
            walk.append(there)
        return np.column_stack(walk) % length
