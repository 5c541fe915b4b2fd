"""The best numbers for many trees at once, by least squares.

A tree such as `x * x + sin(2 * x)` is read as a sum of terms. Each term gets a weight and the sum
gets an offset: `a * x * x + b * sin(2 * x) + c`. Those come straight from linear regression. A
constant inside a term, like the 2, is moved by steps of the Gauss-Newton method.
"""

from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np

from labkit.ga.arguments import Array
from labkit.programs import _running
from labkit.programs.functions import FUNCTIONS
from labkit.programs.primitives import Primitives, Symbol

NUDGE = 1e-7  # how far a constant is moved to measure a slope
WORTH_A_STEP = 0.9  # a step must promise to leave at most this share of the squared error


@dataclass
class Terms:
    """The terms of many trees, end to end in prefix order."""

    primitives: Primitives
    codes: Array  # of each node
    numbers: Array  # of each node: its value, if it is a constant
    sizes: Array  # of each term
    trees: Array  # of each term: the tree that it belongs to

    @classmethod
    def of(cls, codes: Array, primitives: Primitives) -> Self:
        """Split trees at their topmost + and -. A term with no variable is only an offset."""
        symbols = primitives.symbols
        adds = np.array([each in (FUNCTIONS["+"], FUNCTIONS["-"]) for each in symbols]).take(codes)
        ends = _running.ends_of(primitives.arities.take(codes))
        # A term begins at a node that does not add, unless an earlier such node reaches past it.
        starts = _outermost(np.where(adds, 0, ends))
        trees = _outermost(ends).searchsorted(starts, "right") - 1
        variables = np.append(0, np.cumsum(codes <= len(primitives.variables)))
        values = np.array([each if isinstance(each, float) else np.nan for each in symbols])
        nodes = _ranges(starts, sizes := ends[starts] - starts)
        terms = cls(primitives, codes[nodes], values[codes[nodes]], sizes, trees)
        return terms.take(np.flatnonzero(variables[ends[starts]] > variables[starts]))

    def nodes_of(self, chosen: Array) -> Array:
        """The positions of the nodes of the `chosen` terms."""
        return _ranges((self.sizes.cumsum() - self.sizes)[chosen], self.sizes[chosen])

    def take(self, chosen: Array) -> Self:
        """Copies of the `chosen` terms."""
        nodes = self.nodes_of(chosen)
        parts = self.codes[nodes], self.numbers[nodes], self.sizes[chosen], self.trees[chosen]
        return type(self)(self.primitives, *parts)

    def constants(self) -> tuple[Array, Array]:
        """The position of each constant, and the term that holds it."""
        places = np.flatnonzero(~np.isnan(self.numbers))
        return places, self.sizes.cumsum().searchsorted(places, "right")

    def by_tree(self, count: int) -> list[tuple[tuple[Symbol, ...], ...]]:
        """The terms of each of `count` trees, as functions, variables and tuned constants."""
        symbols = np.array(self.primitives.symbols, object)[self.codes]
        nodes = iter(np.where(np.isnan(self.numbers), symbols, self.numbers).tolist())
        terms = (tuple(islice(nodes, size)) for size in self.sizes)
        return [tuple(islice(terms, many)) for many in np.bincount(self.trees, minlength=count)]

    def values(self, leaves: Array) -> Array:
        """`values[term, case]`. Here each constant has a row of its own beside the `leaves`."""
        if not len(self.codes):
            return leaves[:0]
        places, rows = np.flatnonzero(~np.isnan(self.numbers)), self.codes.copy()
        rows[places] = len(leaves) + np.arange(len(places))
        own = np.broadcast_to(self.numbers[places, None], (len(places), leaves.shape[1]))
        return _running.run(self.codes, np.concatenate([leaves, own]), self.primitives, rows)

    def slopes(self, values: Array, leaves: Array) -> Array:
        """`slopes[constant, case]`: how its term changes when that constant alone grows."""
        places, terms = self.constants()
        nudged, nudges = self.take(terms), NUDGE * (np.abs(self.numbers[places]) + 0.1)
        nudged.numbers[self.nodes_of(terms) == places.repeat(nudged.sizes)] += nudges
        return (nudged.values(leaves) - values[terms]) / nudges[:, None]


@np.errstate(all="ignore")
def tune(terms: Terms, count: int, leaves: Array, outputs: Array, steps: int) -> Array:
    """Improve the constants of `count` trees in place. Give each tree's sum of squared errors."""
    values = terms.values(leaves)
    weights, errors = regression(values, terms.trees, count, outputs)
    places, owners = terms.constants()
    trees, trial = terms.trees[owners], terms
    moves, promised = np.zeros(len(places)), errors.copy()
    moved = np.isfinite(errors) & (np.bincount(trees, minlength=count) > 0)
    for _ in range(steps):
        # Where the constants are new, treat the slopes as further terms: their weights say how
        # far to go. Where the last step made things worse, try a shorter one.
        moves /= 4
        if moved.any():
            here = moved[trial.trees]
            part = trial.take(np.flatnonzero(here))
            moves[moved[trees]], gains = _step(part, values[here], weights[here], leaves, outputs)
            promised[: len(gains)] = np.where(moved[: len(gains)], gains, promised[: len(gains)])
        if not (going := promised < WORTH_A_STEP * errors).any():
            break
        trial = terms.take(np.flatnonzero(going[terms.trees]))
        trial.numbers[trial.constants()[0]] += moves[going[trees]]
        values = trial.values(leaves)
        weights, tried = regression(values, trial.trees, count, outputs)
        moved = going & (tried < errors)
        errors[moved] = tried[moved]
        terms.numbers[places[moved[trees]]] += moves[moved[trees]]
    return errors


def _step(
    terms: Terms, values: Array, weights: Array, leaves: Array, outputs: Array
) -> tuple[Array, Array]:
    """A move for each constant, and the error that each tree would have if slopes stayed put."""
    places, owners = terms.constants()
    columns = np.concatenate([values, terms.slopes(values, leaves)])
    trees = np.concatenate([terms.trees, terms.trees[owners]])
    # Damping leaves to the weights what they can do alone, as when a constant only scales a term.
    damping = np.where(np.arange(len(trees)) < len(values), 1e-13, 1e-9)
    found, promised = regression(columns, trees, trees.max() + 1, outputs, damping)
    reach = 2 + np.abs(terms.numbers[places])
    return np.nan_to_num(found[len(values) :] / weights[owners]).clip(-reach, reach), promised


@np.errstate(all="ignore")
def regression(
    columns: Array, trees: Array, count: int, outputs: Array, damping: Array | float = 1e-13
) -> tuple[Array, Array]:
    """The best weight of each column within its tree, and each tree's sum of squared errors."""
    means = columns.mean(axis=1)
    columns, outputs = columns - means[:, None], outputs - outputs.mean()
    lengths = np.sqrt(np.vecdot(columns, columns))
    undefined = ~np.isfinite(lengths)
    # A column that varies only by rounding is a constant. A huge weight would fit that rounding.
    idle = undefined | (lengths <= 1e-7 * np.abs(means) + 1e-12)
    columns[idle], lengths[idle] = 0, 1
    ridge = np.broadcast_to(damping, len(trees)) * lengths**2

    weights, errors = np.zeros(len(trees)), np.full(count, outputs @ outputs)
    widths = np.bincount(trees, minlength=count)
    order = np.lexsort((trees, widths[trees]))
    for width in np.unique(widths[widths > 0]):  # trees with equally many columns are one batch
        rows = order[widths[trees[order]] == width].reshape(-1, width)
        batch = columns[rows]
        products = batch @ batch.mT + ridge[rows, None] * np.eye(width)
        found = np.linalg.solve(products, (batch @ outputs)[..., None])
        misses = (found.mT @ batch)[:, 0] - outputs
        weights[rows], errors[trees[rows[:, 0]]] = found[..., 0], np.vecdot(misses, misses)
    errors[trees[undefined]] = np.inf
    return weights, np.where(np.isnan(errors), np.inf, errors)


def _outermost(ends: Array) -> Array:
    """The nodes whose subtree ends later than that of every node before them."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(ends), prepend=0))


def _ranges(starts: Array, sizes: Array) -> Array:
    """Several `range(start, start + size)`, one after another."""
    return np.arange(sizes.sum()) + (starts - sizes.cumsum() + sizes).repeat(sizes)
