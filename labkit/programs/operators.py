"""Crossover and mutation that always leave whole trees, within the size limit."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.random import Generator

from labkit import ga
from labkit.ga.arguments import Array, probability, whole_fields
from labkit.ga.operators import Operator
from labkit.programs._prefix import grafted, random_marked, random_nodes, sizes_of, subtree_ends
from labkit.programs.growing import random_leaves, random_trees


@dataclass(frozen=True)
class TreeOperator(Operator):
    """An operator for `Trees`. `rate` is the chance that it acts on a couple, or on a tree."""

    rate: float

    def __post_init__(self) -> None:
        probability("rate", self.rate)

    def check(self, encoding: ga.Encoding) -> None:
        """Refuse all other encodings."""
        if encoding.kind != "Trees":
            raise ValueError(
                f"{type(self).__name__} works on programs.Trees, "
                f"but the encoding is {type(encoding).__name__}."
            )

    def needs_encoding(self) -> bool:
        """Only the encoding knows which codes are functions."""
        return True

    def once(self) -> Self:
        """The same change, made in every tree: a hill climber's move."""
        return replace(self, rate=1)


@dataclass(frozen=True)
class SubtreeCrossover(TreeOperator, ga.Crossover):
    """Choose a node in each parent, and swap the two subtrees that begin there.

    Half of a tree's nodes are leaves, and swapping leaves changes little. So the node is a
    function with chance `inner`. A child that would be too large is a copy of its parent.
    """

    rate: float = 0.9
    inner: float = 0.9
    trusted = True

    def __post_init__(self) -> None:
        super().__post_init__()
        probability("inner", self.inner)

    def cross(self, mothers: Array, fathers: Array, rng: Generator, encoding: Any) -> Array:
        """Each parent loses a subtree, and gets the one that its mate has lost."""
        parents, couples = np.concatenate([mothers, fathers]), len(mothers)
        starts = random_nodes(parents, self.inner, rng, encoding.primitives)
        ends = subtree_ends(parents, starts, encoding.primitives)
        crossed = np.tile(rng.random(couples) < self.rate, 2)
        ends = np.where(crossed, ends, starts)  # the other couples swap nothing
        mates = np.roll(np.arange(len(parents)), couples)
        gifts = starts[mates], ends[mates]
        children = grafted(parents, (starts, ends), parents[mates], gifts, encoding.primitives)
        return children.reshape(2, couples, -1)


@dataclass(frozen=True)
class SubtreeMutation(TreeOperator, ga.Mutation):
    """Replace the subtree at a random node by a new one, grown to a depth from 0 to `depth`.

    A tree that would become too large stays as it was.
    """

    rate: float = 0.2
    depth: int = 2
    trusted = True

    def __post_init__(self) -> None:
        super().__post_init__()
        whole_fields(self, depth=0)

    def mutate(self, chromosomes: Array, rng: Generator, encoding: Any) -> Array:
        """Every node of a tree is equally likely to be chosen."""
        chosen = rng.random(len(chromosomes)) < self.rate
        depths = rng.integers(self.depth + 1, size=np.count_nonzero(chosen))
        full = np.zeros(len(depths), bool)
        new = random_trees(depths, full, encoding.length, rng, encoding.primitives)
        trees, mutants = chromosomes[chosen], chromosomes.copy()
        starts = random_marked(trees != 0, rng)
        cut = starts, subtree_ends(trees, starts, encoding.primitives)
        mutants[chosen] = grafted(trees, cut, new, _whole(new), encoding.primitives)
        return mutants


def _whole(trees: Array) -> tuple[Array, Array]:
    return np.zeros(len(trees), int), sizes_of(trees)


@dataclass(frozen=True)
class InsertMutation(TreeOperator, ga.Mutation):
    """Put a new function above a random node, with new leaves as its other arguments.

    So `f` may become `f * x`, which subtree mutation can do only by building `f` again.
    """

    rate: float = 0.2
    trusted = True

    def mutate(self, chromosomes: Array, rng: Generator, encoding: Any) -> Array:
        """The old subtree replaces a leaf of a new, small tree, which then takes its place."""
        primitives, mutants = encoding.primitives, chromosomes.copy()
        chosen = rng.random(len(mutants)) < self.rate
        trees = mutants[chosen]
        starts = random_marked(trees != 0, rng)
        old = starts, subtree_ends(trees, starts, primitives)
        ones = np.ones(len(trees), int)
        new = random_trees(ones, ones > 0, encoding.length, rng, primitives)
        fits = sizes_of(trees) + sizes_of(new) - 1 <= encoding.length
        leaf = random_nodes(new, 0, rng, primitives)
        new = grafted(new, (leaf, leaf + 1), trees, old, primitives)
        grown = grafted(trees, old, new, _whole(new), primitives)
        mutants[chosen] = np.where(fits[:, None], grown, trees)
        return mutants


@dataclass(frozen=True)
class PointMutation(TreeOperator, ga.Mutation):
    """Draw one random node again, among the primitives of its arity. The shape stays the same."""

    rate: float = 0.2
    trusted = True

    def mutate(self, chromosomes: Array, rng: Generator, encoding: Any) -> Array:
        """The new primitive may happen to be the old one."""
        primitives, mutants = encoding.primitives, chromosomes.copy()
        chosen = np.flatnonzero(rng.random(len(mutants)) < self.rate)
        nodes = chosen, random_marked(mutants[chosen] != 0, rng)
        arities, first = primitives.arities[mutants[nodes]], primitives.first_function
        alike = primitives.arities[first:] == arities[arities > 0, None]
        codes = random_leaves(len(chosen), rng, primitives)
        codes[arities > 0] = first + random_marked(alike, rng)
        mutants[nodes] = codes
        return mutants
