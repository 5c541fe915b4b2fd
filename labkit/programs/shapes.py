"""Trees as shapes of formulas: each is judged once its numbers have been tuned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from labkit import ga
from labkit.ga.arguments import Array
from labkit.programs.algebra import MINUS, PLUS, Nodes
from labkit.programs.scaled import Scaled
from labkit.programs.tree import BATCH, batches, trees_of
from labkit.programs.tuning import Terms, regression, tune

SEARCH_CASES, SEARCH_STEPS = 90, 3
FINAL_CASES, FINAL_STEPS = 1000, 12
FOR_LUCK = 2.5  # added to a node's price at the end: the best of many formulas is partly lucky
CLOSE_ENOUGH = 1e-4  # of the variance: a longer formula must be exact to be worth the rest
FINALISTS = 4


@np.errstate(all="ignore")
def description_length(errors: Array, terms: Terms, cases: int, extra: float = 0) -> Array:
    """The cost of each tree: the logarithm of its mean squared error, and a price for each node.

    Each number that was tuned can fit one case, whatever the formula, so that case proves nothing.
    """
    count, price = len(errors), np.log(cases) + extra  # as in the Bayesian information criterion
    holders = np.concatenate([terms.trees, terms.trees[terms.constants()[1]]])
    left = cases - 1 - np.bincount(holders, minlength=count)
    sizes = np.bincount(terms.trees, terms.sizes + 3, count)  # with a weight, a * and a +
    return np.where(left > 0, left * np.log(errors * cases / left.clip(1)) + price * sizes, np.inf)


@dataclass
class SearchCost:
    """The fitness function: a few steps of tuning on a sample of the cases, once for each tree."""

    data: Scaled
    known: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        inputs, self.outputs = self.data.sample(SEARCH_CASES)
        self.leaves = self.data.primitives.leaf_values(inputs)
        self.if_exact = 0.7 * len(inputs) * np.log(self.data.exact)

    def __call__(self, trees: Array) -> Array:
        """The cost of each tree."""
        if new := [
            nodes for nodes in dict.fromkeys(t.nodes for t in trees) if nodes not in self.known
        ]:
            costs = np.concatenate([self._costs(*batch) for batch in batches(new, 4000)])
            self.known.update(zip(new, costs.tolist(), strict=True))
        return np.array([self.known[tree.nodes] for tree in trees])

    def _costs(self, codes: Array, count: int) -> Array:
        terms, cases = Terms.of(codes, self.data.primitives), len(self.outputs)
        errors = tune(terms, count, self.leaves, self.outputs, SEARCH_STEPS) / cases
        return description_length(errors.clip(self.data.exact), terms, cases)


@dataclass(frozen=True)
class CopiesLast(ga.Ranking):
    """Trees of equal cost are nearly always one formula. All but one of them rank last.

    Or else a short, poor formula would fill the population before a longer one could grow.
    """

    trusted = True

    def scores(self, population: ga.Population, goal: str) -> ga.Scores:
        """The cost, or infinity for a copy."""
        order = population.fitness.argsort(axis=-1)
        in_order = np.take_along_axis(population.fitness, order, -1).round(3)
        is_copy = np.zeros(order.shape, bool)
        np.put_along_axis(is_copy, order[:, 1:], in_order[:, 1:] == in_order[:, :-1], -1)
        return ga.Scores(np.where(is_copy, np.inf, population.fitness), goal)


class Tuned(NamedTuple):
    """A shape as its terms, with their constants tuned."""

    cost: float
    terms: tuple[Nodes, ...]


def finalists(shapes: Sequence[Nodes], data: Scaled) -> list[Tuned]:
    """The best few shapes, tuned on many cases and cut down to the parts that earn their place."""
    # The middle of a variable is only a guess, so it becomes a constant to tune.
    movable = [
        tuple(
            part
            for node in shape
            for part in ((MINUS, node, 0.0) if node in data.centred else (node,))
        )
        for shape in shapes
    ]
    different = {round(each.cost, 3): each for each in _tuned(movable, data)}
    best = sorted(different.values(), key=lambda each: each.cost)[:FINALISTS]
    return sorted((_shortened(each, data) for each in best), key=lambda each: each.cost)


def weights_of(shape: Tuned, data: Scaled) -> Array | None:
    """The weight of each term on all the cases, or None if one has no value on some case."""
    if not shape.terms:
        return np.zeros(0)
    trees = trees_of(shape.terms, data.primitives)
    values = np.array([tree(*data.inputs.T) for tree in trees])
    weights, (error,) = regression(values, np.zeros(len(trees), int), 1, data.outputs)
    return weights if np.isfinite(error) else None


def _shortened(shape: Tuned, data: Scaled) -> Tuned:
    while shorter := list(dict.fromkeys(_cuts(shape.terms, data))):
        best = min(_tuned(shorter, data), key=lambda each: each.cost)
        if not best.cost < shape.cost:
            break
        shape = best
    return shape


def _cuts(terms: tuple[Nodes, ...], data: Scaled) -> Iterator[Nodes]:
    """Each sum without one term, or with a subtree replaced by a part of itself or a constant."""
    middle = np.median(data.inputs, axis=0)
    for at, term in enumerate(terms):
        others = [*terms[:at], *terms[at + 1 :]]
        yield _sum_of(others)
        (tree,) = trees_of([term], data.primitives)
        ends = tree.ends.tolist()
        for top, end in enumerate(ends):
            if end - top > 1 and term[top + 1] not in data.centred:
                parts = [term[start : ends[start]] for start in range(top + 1, end)]
                if np.isfinite(value := float(tree.subtree(top)(*middle))):
                    parts.append((value,))
                for part in parts:
                    if part[0] not in data.centred:
                        yield _sum_of([*others, term[:top] + part + term[end:]])


def _sum_of(terms: Sequence[Nodes]) -> Nodes:
    return (PLUS,) * (len(terms) - 1) + sum(terms, ()) or (1.0,)


def _tuned(shapes: Sequence[Nodes], data: Scaled) -> Iterator[Tuned]:
    inputs, outputs = data.sample(FINAL_CASES)
    step = max(BATCH // (len(outputs) * max(map(len, shapes))), 1)
    for at in range(0, len(shapes), step):
        trees = trees_of(shapes[at : at + step], data.primitives)
        primitives, codes = trees[0].primitives, np.concatenate([tree.codes for tree in trees])
        terms = Terms.of(codes, primitives)
        errors = tune(terms, len(trees), primitives.leaf_values(inputs), outputs, FINAL_STEPS)
        errors /= len(outputs)
        errors = np.where(errors <= 100 * data.exact, data.exact, errors + CLOSE_ENOUGH)
        costs = description_length(errors, terms, len(outputs), FOR_LUCK)
        yield from map(Tuned, costs.tolist(), terms.by_tree(len(trees)))
