"""Running many trees on many cases, with one NumPy call for all like nodes at one depth.

Here the trees lie end to end in one row of codes, each in prefix order.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from labkit.ga.arguments import Array
from labkit.programs.primitives import Primitives


def ends_of(arities: Array) -> Array:
    """For each node, the position just after its subtree."""
    # A node and its last child see the same number of open places. Sorted by that number, each
    # node is thus followed by its last child, and so on down to the leaf that ends its subtree.
    opened = (arities - 1).cumsum() - (arities - 1)
    order = opened.astype(np.int16).argsort(kind="stable")  # wrapping round does no harm
    leaves = (arities.take(order) == 0).nonzero()[0]
    ends = np.empty(len(arities), np.intp)
    ends[order] = (order.take(leaves) + 1).repeat(leaves - np.concatenate([[-1], leaves[:-1]]))
    return ends


def depths_of(ends: Array) -> Array:
    """For each node, how many of the subtrees that began before it have not ended."""
    return np.arange(len(ends)) - np.bincount(ends)[: len(ends)].cumsum()


def run(
    codes: Array, leaf_values: Array, primitives: Primitives, rows: Array | None = None
) -> Array:
    """`outputs[tree, case]`. It is NaN wherever any node of the tree has no finite value.

    A leaf's row in `leaf_values` is its code, unless `rows` gives another for each node.
    """
    ends = ends_of(primitives.arities.take(codes))
    depths, first = depths_of(ends), len(leaf_values)
    inner = (codes >= primitives.first_function).nonzero()[0]
    # The deepest nodes come first, and within one depth those with the same function.
    turns = (depths.max() - depths.take(inner)) * len(primitives.symbols) + codes.take(inner)
    order = turns.astype(np.min_scalar_type(turns.max(initial=0))).argsort(kind="stable")
    inner, turns = inner.take(order), turns.take(order)

    values = np.empty((first + len(inner), leaf_values.shape[1]), leaf_values.dtype)
    values[:first] = leaf_values
    row_of = np.array(codes if rows is None else rows, np.intp)  # each node's row of `values`
    row_of[inner] = np.arange(first, len(values))
    child, arguments = inner + 1, []
    for _ in range(primitives.arities.max()):  # each child begins where the one before it ends
        arguments.append(row_of.take(child, mode="clip"))
        child = ends.take(child, mode="clip")

    starts = (turns != np.concatenate([[-1], turns[:-1]])).nonzero()[0]
    groups = pairwise([*starts.tolist(), len(inner)])
    with np.errstate(all="ignore"):
        for (start, stop), code in zip(groups, codes[inner[starts]].tolist(), strict=True):
            function: Any = primitives.symbols[code]
            given = [values.take(each[start:stop], 0) for each in arguments[: function.arity]]
            values[first + start : first + stop] = function.apply(*given)
    roots = (depths == 0).nonzero()[0]
    outputs = values.take(row_of.take(roots), 0)
    if outputs.dtype != bool:
        _mark_undefined(outputs, values, row_of, roots)
    return outputs


def _mark_undefined(outputs: Array, values: Array, row_of: Array, roots: Array) -> None:
    """A later step can hide an undefined one: in floats, 1 / (1 / 0) is 0. So look at them all."""
    undefined = ~np.isfinite(values)
    if undefined.any():
        width, failed = values.shape[1], np.zeros(len(values), bool)
        failed[undefined.ravel().nonzero()[0] // width] = True
        nodes = failed.take(row_of).nonzero()[0]
        trees = roots.searchsorted(nodes, "right") - 1
        at, cases = np.divmod(undefined[row_of[nodes]].ravel().nonzero()[0], width)
        outputs[trees[at], cases] = np.nan
