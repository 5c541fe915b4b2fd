"""The encoding of genetic programming."""

from collections.abc import Iterable
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from labkit import ga
from labkit.ga.arguments import Array, Shape, whole_number
from labkit.programs import formulas
from labkit.programs._prefix import sizes_of
from labkit.programs.growing import random_trees
from labkit.programs.operators import SubtreeCrossover, SubtreeMutation
from labkit.programs.primitives import Functions, primitives_of
from labkit.programs.tree import Tree

LARGEST = 30_000  # nodes


class Trees(ga.Encoding):
    """Trees of at most `max_size` nodes: `functions` inside, `variables` and `constants` as leaves.

    A chromosome lists the nodes in prefix order, one code each, and then zeros. The fitness
    function gets an array of `Tree` objects. Random trees are ramped half-and-half: each has one
    of the `depths` (the least and the most), and half are full while half grow freely.

    >>> trees = Trees("+ *", "x", constants=[1], max_size=7)
    >>> trees.chromosomes("x * (x + 1)").tolist()
    [4, 1, 3, 1, 2, 0, 0]
    >>> trees.decode([3, 1, 2, 0, 0, 0, 0])
    x + 1
    """

    kind = "Trees"
    advice = (
        "It would leave some functions without their arguments. Cross trees with "
        "programs.SubtreeCrossover(), and mutate them with programs.SubtreeMutation(), "
        "programs.InsertMutation() or programs.PointMutation()."
    )
    trusted = True

    def __init__(
        self,
        functions: Functions,
        variables: str | Iterable[str],
        constants: ArrayLike = (),
        *,
        max_size: int = 63,
        depths: tuple[int, int] = (2, 5),
    ) -> None:
        self.primitives = primitives_of(functions, variables, constants)
        size = whole_number("max_size", max_size, 1 + int(self.primitives.arities.max()))
        if size > LARGEST:
            raise ValueError(f"max_size may be at most {LARGEST:,}; got {size:,}.")
        if np.shape(depths) != (2,):
            raise ValueError(f"depths is the least and the most, such as (2, 5); got {depths!r}.")
        least = whole_number("The least depth", depths[0], 0)
        self.depths = least, whole_number("The most depth", depths[1], least)
        super().__init__(np.zeros(size, int), np.full(size, len(self.primitives.symbols) - 1))

    def __repr__(self) -> str:
        names = " ".join(map(formulas.label, self.primitives.symbols[1:]))
        return f"<Trees of up to {self.length} nodes from {names}>"

    def default_crossover(self) -> ga.Crossover:
        """The parents swap two subtrees."""
        return SubtreeCrossover()

    def default_mutation(self) -> ga.Mutation:
        """Now and then a subtree is replaced by a random one."""
        return SubtreeMutation()

    def draw(self, low: Array, high: Array, shape: Shape, rng: Generator) -> Array:
        """Ramped half-and-half."""
        count = int(np.prod(shape[:-1]))
        depths = rng.integers(*self.depths, size=count, endpoint=True)
        full = rng.random(count) < 0.5
        return random_trees(depths, full, self.length, rng, self.primitives).reshape(shape)

    def parse(self, formula: str) -> Tree:
        """The tree of a formula, written as trees print."""
        return Tree(self.primitives, "".join(map(chr, formulas.parsed(formula, self.primitives))))

    def decode_rows(self, rows: Array) -> Array:
        """A `Tree` for each row."""
        # Read as text, a row has one character a node: NumPy drops the zeros at its end.
        nodes = rows.astype(np.uint32, order="C").view(f"U{self.length}").ravel().tolist()
        return np.fromiter(map(Tree, repeat(self.primitives), nodes), object, len(rows))

    def chromosomes(self, values: Any) -> Array:
        """Rows of codes, trees or formulas as chromosomes, or an error that says what is wrong."""
        given = np.asarray(values)
        if given.dtype.kind in "OU":
            given = np.reshape([self._row(item) for item in given.flat], (*given.shape, -1))
        genes = super().chromosomes(given)
        opened = (self.primitives.arities[genes] - 1).cumsum(axis=-1)
        # The tree is whole at the first node that leaves no place open. Only zeros may follow.
        sizes = (opened < 0).argmax(axis=-1, keepdims=True) + 1
        broken = ((genes != 0) != (np.arange(self.length) < sizes)).any(axis=-1)
        if (broken := broken | (opened >= 0).all(axis=-1)).any():
            codes = np.trim_zeros(genes[broken][0], "b")
            nodes = " ".join(formulas.label(self.primitives.symbols[code]) or "_" for code in codes)
            raise ValueError(
                f"The nodes [{nodes[:120]}] are not one whole tree. Each function must be "
                "followed by its arguments, and the last argument by zeros."
            )
        return genes

    def _row(self, item: Any) -> Array:
        if not isinstance(item, str | Tree):
            raise ValueError(f"A chromosome here is a tree, a formula or codes; got {item!r}.")
        own = isinstance(item, Tree) and item.primitives == self.primitives
        tree: Any = item if own else self.parse(str(item))
        if tree.size > self.length:
            raise ValueError(f"A tree has {tree.size} nodes, but max_size is {self.length}.")
        return np.pad(tree.codes, (0, self.length - tree.size))

    def sizes(self, chromosomes: Array) -> Array:
        """The number of nodes in each chromosome, such as those of `history.populations`."""
        return sizes_of(chromosomes)

    @cached_property
    def _hash_weights(self) -> Array:
        return np.random.default_rng(0).integers(2**63, size=self.length)

    def diversity(self, populations: Array) -> Array:
        """The share of different trees: 1 if no two are equal, and 0 for clones."""
        hashes = np.sort(populations @ self._hash_weights, axis=-1)
        return np.count_nonzero(np.diff(hashes), axis=-1) / max(hashes.shape[-1] - 1, 1)
