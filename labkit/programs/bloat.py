"""Bloat: trees that grow and get no better. One cure acts during the run, and one after it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from labkit import ga
from labkit.ga.arguments import Array, number_between
from labkit.ga.encoding import LARGEST_REAL
from labkit.ga.ranking import merit
from labkit.programs._prefix import sizes_of
from labkit.programs.tree import Tree


@dataclass(frozen=True)
class Parsimony(ga.Ranking):
    """Each node makes a tree's fitness worse by `weight`.

    A weight below any real difference in fitness only breaks ties, in favour of the smaller tree.
    It only guides the search: the result's best, and the target, go by the fitness itself.
    """

    weight: float
    trusted = True

    def __post_init__(self) -> None:
        number_between("weight", self.weight, 0, LARGEST_REAL)

    def check(self, settings: Any) -> None:
        """It needs trees, one objective and no constraints."""
        super().check(settings)
        if settings.encoding.kind != "Trees":
            raise ValueError("Parsimony counts the nodes of a tree, so it needs programs.Trees.")

    def scores(self, population: ga.Population, goal: str) -> ga.Scores:
        """The fitness, less the price of the nodes; or a cost, plus that price."""
        price = self.weight * sizes_of(population.chromosomes)
        return ga.Scores(population.fitness - merit(price, goal), goal)


def pruned(tree: Tree, costs: Callable[[list[Tree]], Array], slack: float) -> Tree:
    """Replace subtrees by parts of themselves, for as long as the cost stays within `slack`."""
    allowed, size_before = costs([tree])[0] + slack, 0
    while tree.size != size_before:
        size_before, top = tree.size, 0
        while top < tree.size:
            if smaller := _shortened_at(top, tree):
                good = np.flatnonzero(costs(smaller) <= allowed)
                tree = smaller[good[0]] if good.size else tree
            top += 1
    return tree


def _shortened_at(top: int, tree: Tree) -> list[Tree]:
    """Each tree in which a part of the subtree at `top` takes its place, the smallest first."""
    nodes, ends = tree.nodes, tree.ends
    parts = sorted((nodes[start : ends[start]] for start in range(top + 1, ends[top])), key=len)
    return [Tree(tree.primitives, nodes[:top] + part + nodes[ends[top] :]) for part in parts]
