"""Who may mate with whom: everyone, fellow islanders, or neighbours on a grid."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from labkit.ga._engine.arrays import pick
from labkit.ga.arguments import Array, whole_fields, whole_number
from labkit.ga.population import Population
from labkit.ga.ranking import Scores
from labkit.ga.selection import Selection
from labkit.ga.survival import Ranker


class Structure:
    """One well-mixed population, in which anyone may mate with anyone."""

    trusted = True

    def groups(self, size: int) -> int:
        """Into how many equal groups a population falls when survivors are chosen."""
        return 1

    def moves(self, population: Population, rank: Ranker, generation: int) -> Array | None:
        """If individuals migrate now: for each place, the position of whoever comes to it."""
        return None

    def couples(self, selection: Selection, scores: Scores, births: int, rng: Generator) -> Array:
        """The positions of the parents, as `[mother or father, run, couple]`.

        First children fill the next generation in the order of their couples, and second
        children take the places that are left.
        """
        chosen = selection.select(scores.values, births + births % 2, rng, scores.goal)
        return chosen.reshape(len(chosen), 2, -1).swapaxes(0, 1)


@dataclass(frozen=True)
class Islands(Structure):
    """`count` equal subpopulations on a ring, which mate apart.

    After `every` generations, copies of each island's best `migrants` replace the next island's
    worst. Island i is the i-th stretch of the population. `elite` and `survivors` apply to each
    island.
    """

    count: int = 4
    every: int = 10
    migrants: int = 1
    trusted = True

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

    def moves(self, population: Population, rank: Ranker, generation: int) -> Array | None:
        """The places of each island's worst go to the best of the island before it."""
        if generation == 0 or generation % self.every or not self.migrants:
            return None
        runs, places = len(population.fitness), np.arange(population.size)
        first_places = places.reshape(self.count, -1)[:, :1]
        order = rank(population.regrouped(runs * self.count)).best_first()
        best_first = order.reshape(runs, self.count, -1) + first_places
        worst = best_first[..., -self.migrants :].reshape(runs, -1)
        arriving = np.roll(best_first[..., : self.migrants], 1, axis=1).reshape(runs, -1)
        residents = np.tile(places, (runs, 1))
        np.put_along_axis(residents, worst, arriving, axis=1)
        return residents

    def couples(self, selection: Selection, scores: Scores, births: int, rng: Generator) -> Array:
        """A couple of islanders for each place."""
        return _couples_within(np.arange(births).reshape(self.count, -1), selection, scores, rng)


@dataclass(frozen=True)
class Grid(Structure):
    """A diffusion model: one individual a cell, on a grid whose edges wrap round.

    A cell's parents are selected from itself and its four neighbours, so good genes spread like
    a stain. The population fills the grid row by row; without `rows` the grid is square. With
    `survivors="best"` a child takes its cell only if it is no worse.
    """

    rows: int | None = None
    trusted = True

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

    def couples(self, selection: Selection, scores: Scores, births: int, rng: Generator) -> Array:
        """A couple of neighbours for each cell."""
        return _couples_within(_neighbourhoods(*self.shape(births)), selection, scores, rng)


@lru_cache(maxsize=16)
def _neighbourhoods(rows: int, columns: int) -> Array:
    cells = np.arange(rows * columns).reshape(rows, columns)
    moves = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]
    return np.stack([np.roll(cells, move, axis=(0, 1)).ravel() for move in moves], axis=1)


def _couples_within(demes: Array, selection: Selection, scores: Scores, rng: Generator) -> Array:
    """One couple for each place in the population, selected within `demes[deme, member]`."""
    (runs, size), (count, members) = scores.values.shape, demes.shape
    theirs = scores.values[:, demes].reshape(-1, members)
    chosen = selection.select(theirs, 2 * size // count, rng, scores.goal)
    return pick(np.tile(demes, (runs, 1)), chosen).reshape(runs, -1, 2).transpose(2, 0, 1)
