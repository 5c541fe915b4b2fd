"""One tree, as a fitness function and a result hold it; and running a population of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from labkit.ga.arguments import Array
from labkit.programs import _running, formulas
from labkit.programs.columns import as_floats
from labkit.programs.functions import Function
from labkit.programs.primitives import Primitives, Symbol

BATCH = 2**19  # nodes times cases that are worked out at once: a few megabytes


@dataclass(slots=True, unsafe_hash=True, repr=False)
class Tree:
    """A formula or a circuit. It prints as a formula, and can be called like a function.

    >>> from labkit.programs import Trees
    >>> tree = Trees("+ * /", "x", constants=[1]).parse("(x + 1) / x")
    >>> tree, tree.size, tree.depth, tree.labels
    ((x + 1) / x, 5, 2, ['/', '+', 'x', '1', 'x'])
    >>> tree(x=[0, 1, 2]).tolist()
    [nan, 2.0, 1.5]
    """

    primitives: Primitives
    # One character a node, in prefix order. Strings are quick to cut out, compare and join.
    nodes: str

    @property
    def size(self) -> int:
        """The number of nodes."""
        return len(self.nodes)

    @property
    def codes(self) -> Array:
        """The code of each node, in prefix order: a chromosome without its empty places."""
        return _codes(self.nodes)

    @property
    def symbols(self) -> list[Symbol]:
        """What stands at each node: a function, the name of a variable, or a constant."""
        return [self.primitives.symbols[ord(node)] for node in self.nodes]

    @property
    def labels(self) -> list[str]:
        """The same, as text."""
        return list(map(formulas.label, self.symbols))

    @property
    def ends(self) -> Array:
        """For each node, the position just after its subtree."""
        return _running.ends_of(self.primitives.arities[self.codes])

    @property
    def depths(self) -> Array:
        """For each node, the number of steps from the root down to it."""
        return _running.depths_of(self.ends)

    @property
    def depth(self) -> int:
        """The depth of the deepest leaf. A tree of one node has depth 0."""
        return int(self.depths.max())

    def subtree(self, position: int) -> "Tree":
        """The node at `position`, with everything below it."""
        return Tree(self.primitives, self.nodes[position : self.ends[position]])

    def replaced(self, position: int, by: "Tree") -> "Tree":
        """This tree, with another in place of the subtree at `position`."""
        nodes = self.nodes[:position] + by.nodes + self.nodes[self.ends[position] :]
        return Tree(_shared_primitives([self, by]), nodes)

    def __call__(self, /, *values: ArrayLike, **named: ArrayLike) -> Any:
        """The output for a number or an array for each variable. NaN means that it has none."""
        names = self.primitives.variables
        given = dict(zip(names, values, strict=False)) | named
        if len(values) + len(named) != len(names) or given.keys() != set(names):
            raise TypeError(f"This tree takes one value, or array, for each of {', '.join(names)}.")
        columns = np.broadcast_arrays(*(as_floats(name, given[name]) for name in names))
        made = outputs([self], np.stack(columns, axis=-1).reshape(-1, len(names)))
        return made.reshape(columns[0].shape)[()]

    def __repr__(self) -> str:
        return formulas.written(self.symbols)


def outputs(trees: Sequence[Tree] | Array, inputs: ArrayLike) -> Array:
    """`outputs[tree, case]` for `inputs[case, variable]`: floats, or 0 and 1 from gates.

    The inputs may also be named columns, in any order.

    Where any step divides by 0, overflows or has no value, the output is NaN. Nothing warns.
    """
    made = measured(trees, inputs, lambda batch: batch)
    return made.astype(np.int64) if made.dtype == bool else made


def measured(trees: Any, inputs: ArrayLike, measure: Callable[[Array], Array]) -> Array:
    """`measure(outputs(trees, inputs))`, a few trees at a time, and once for equal trees."""
    primitives = _shared_primitives(trees)
    leaf_values = primitives.leaf_values(inputs)
    places: dict[str, int] = {}
    place_of = [places.setdefault(tree.nodes, len(places)) for tree in trees]
    each = batches(list(places), BATCH // max(leaf_values[0].nbytes // 8, 8))
    parts = [measure(_running.run(codes, leaf_values, primitives)) for codes, _ in each]
    return np.concatenate(parts).take(place_of, axis=0)


def batches(trees: list[str], nodes: int) -> Iterator[tuple[Array, int]]:
    """The codes of some trees end to end, about so many `nodes` at a time, and how many trees."""
    step = max(nodes * len(trees) // sum(map(len, trees)), 1)
    for at in range(0, len(trees), step):
        yield _codes("".join(some := trees[at : at + step])), len(some)


def trees_of(formulas: Sequence[Sequence[Symbol]], like: Primitives) -> list[Tree]:
    """Trees with the variables of `like`, and whatever constants and functions they need."""
    used = dict.fromkeys([*like.functions, *(symbol for each in formulas for symbol in each)])
    constants = tuple(symbol for symbol in used if isinstance(symbol, float))
    functions = tuple(symbol for symbol in used if isinstance(symbol, Function))
    primitives = Primitives(like.variables, constants, functions)
    letters = {symbol: chr(code) for code, symbol in enumerate(primitives.symbols)}
    return [Tree(primitives, "".join(map(letters.__getitem__, each))) for each in formulas]


def _codes(nodes: str) -> Array:
    return np.array([nodes]).view(np.uint32).astype(np.intp)


def _shared_primitives(trees: Any) -> Primitives:
    try:
        first, *others = {id(tree.primitives): tree.primitives for tree in trees}.values()
    except (AttributeError, TypeError, ValueError):
        raise TypeError(
            "This takes a list of trees. encoding.decode makes them from chromosomes, and "
            "encoding.parse makes one from a formula."
        ) from None
    if any(other != first for other in others):
        raise ValueError("These trees have different functions, variables or constants.")
    return first
