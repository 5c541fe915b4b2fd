"""Who may mate with whom: everyone, fellow islanders, or neighbours on a grid."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from labkit.ga.arguments import Array, whole_fields, whole_number
from labkit.ga.population import merit, pick, row_starts
from labkit.ga.selection import Selection


class Structure:
    """One well-mixed population, in which anyone may mate with anyone."""

    def groups(self, size: int) -> int:
        """Into how many equal groups a population falls when survivors are chosen."""
        return 1

    def couples(
        self, selection: Selection, fitness: Array, rng: Generator, goal: str, generation: int
    ) -> Array:
        """The positions of the parents, as `[mother or father, run, couple]`.

        First children fill the next generation in the order of their couples, and second
        children take the places that are left.
        """
        runs, size = fitness.shape
        chosen = selection.select(fitness, size + size % 2, rng, goal)
        return chosen.reshape(runs, 2, -1).swapaxes(0, 1)


@dataclass(frozen=True)
class Islands(Structure):
    """`count` equal subpopulations on a ring, which mate apart.

    After `every` generations, each island's best `migrants` replace the next island's worst.
    Island i is the i-th stretch of the population. `elite` and `survivors` apply to each island.
    """

    count: int = 4
    every: int = 10
    migrants: int = 1

    def __post_init__(self) -> None:
        whole_fields(self, count=1, every=1, migrants=0)

    def groups(self, size: int) -> int:
        """One group an island."""
        if size % self.count or size // self.count <= max(self.migrants, 1):
            raise ValueError(
                f"A population of {size} does not split into {self.count} equal islands "
                f"of more than {max(self.migrants, 1)}."
            )
        return self.count

    def _residents(self, fitness: Array, goal: str, generation: int) -> Array:
        """Who is on each island now, as `[run, island, place]`."""
        islands = merit(fitness, goal).reshape(len(fitness), self.count, -1)
        shores = row_starts(self.count, islands.shape[2])
        if generation == 0 or generation % self.every or not self.migrants:
            return np.broadcast_to(shores + np.arange(islands.shape[2]), islands.shape)
        worst_first = islands.argsort(axis=2, kind="stable") + shores
        worst_first[..., : self.migrants] = np.roll(worst_first[..., -self.migrants :], 1, axis=1)
        return worst_first

    def couples(
        self, selection: Selection, fitness: Array, rng: Generator, goal: str, generation: int
    ) -> Array:
        """A couple of islanders for each place."""
        return _among(self._residents(fitness, goal, generation), selection, fitness, rng, goal)


@lru_cache(maxsize=16)
def _neighbourhoods(rows: int, columns: int) -> Array:
    cells = np.arange(rows * columns).reshape(rows, columns)
    moves = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]
    return np.stack([np.roll(cells, move, axis=(0, 1)).ravel() for move in moves], axis=1)


@dataclass(frozen=True)
class Grid(Structure):
    """A diffusion model: one individual a cell, on a grid whose edges wrap round.

    A cell's parents are selected from itself and its four neighbours, so good genes spread like
    a stain. The population fills the grid row by row; without `rows` the grid is square. With
    `survivors="best"` a child takes its cell only if it is no worse.
    """

    rows: int | None = None

    def shape(self, size: int) -> tuple[int, int]:
        """The rows and columns for a population of `size`."""
        rows = math.isqrt(size) if self.rows is None else whole_number("rows", self.rows, 1)
        if size % rows or (self.rows is None and rows * rows != size):
            wanted = "a square grid" if self.rows is None else f"{rows} equal rows"
            raise ValueError(f"A population of {size} does not fill {wanted}.")
        return rows, size // rows

    def groups(self, size: int) -> int:
        """One group a cell."""
        return math.prod(self.shape(size))

    def couples(
        self, selection: Selection, fitness: Array, rng: Generator, goal: str, generation: int
    ) -> Array:
        """A couple of neighbours for each cell."""
        near = _neighbourhoods(*self.shape(fitness.shape[1]))
        return _among(
            np.broadcast_to(near, (len(fitness), *near.shape)), selection, fitness, rng, goal
        )


def _among(
    circles: Array, selection: Selection, fitness: Array, rng: Generator, goal: str
) -> Array:
    """One couple for each place in the population, selected within `circles[run, circle, :]`."""
    runs, count, members = circles.shape
    theirs = pick(fitness, circles.reshape(runs, -1)).reshape(-1, members)
    chosen = selection.select(theirs, 2 * fitness.shape[1] // count, rng, goal)
    return pick(circles.reshape(-1, members), chosen).reshape(runs, -1, 2).transpose(2, 0, 1)
