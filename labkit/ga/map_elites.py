"""MAP-Elites: divide the behaviours into cells, and keep the best individual of each cell."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from labkit.ga._engine.arrays import as_individual
from labkit.ga.archive import Archive, Kept, as_records, contents, is_kept
from labkit.ga.arguments import Array, whole_number
from labkit.ga.encoding import Encoding
from labkit.ga.population import Population
from labkit.ga.ranking import merit
from labkit.ga.settings import EvolutionSettings


@dataclass(frozen=True)
class MapElites(Archive):
    """MAP-Elites. `cells` is the number of equal parts for all measures of behaviour, or for each.

    Parents are drawn by lot from the filled cells, and `population` is the number of children in
    a generation. A child takes its cell if it is no worse than the one who is there. A behaviour
    beyond the bounds counts for the nearest cell. The result's `archive` is a `Map`.

    >>> from labkit import ga
    >>> def value_and_ones(bits):
    ...     return np.column_stack([bits @ [5, 1, 4, 2], bits.sum(axis=1)])
    >>> found = ga.evolve(value_and_ones, ga.Bits(4), archive=MapElites(0, 5, 5), seed=1).archive
    >>> found.grid.tolist(), found.at(2).tolist()
    ([0.0, 5.0, 9.0, 11.0, 12.0], [1, 0, 1, 0])
    """

    cells: Any = 20
    trusted = True
    gives_parents = True
    excludes = (*Archive.excludes, "selection", "survivors", "elite")

    def __post_init__(self) -> None:
        super().__post_init__()
        cells = self.cells if np.ndim(self.cells) else [self.cells] * len(self.low)
        if len(cells) != len(self.low):
            raise ValueError(f"cells is one number, or one for each measure; got {self.cells!r}.")
        object.__setattr__(self, "cells", tuple(whole_number("cells", count, 1) for count in cells))

    @property
    def places(self) -> int:
        """The number of cells in all."""
        return math.prod(self.cells)

    def suited(self, settings: EvolutionSettings) -> EvolutionSettings:
        """All who are drawn from the map breed, and their children are the next generation."""
        return replace(super().suited(settings), selection=None, survivors="children")

    def cell_of(self, behaviour: ArrayLike) -> Array:
        """The cell of each behaviour: a whole number for each measure, counted from 0."""
        # Multiplying first keeps a whole number on a cell's lower edge inside that cell.
        parts = np.subtract(behaviour, self.low) * self.cells / np.subtract(self.high, self.low)
        return np.clip(parts, 0, np.subtract(self.cells, 1)).astype(int)

    def remember(
        self, memory: Array, newcomers: Population, earlier: int, goal: Any, rng: Generator
    ) -> None:
        """A cell goes to the best who is no worse than its occupant. Less violation comes first."""
        everyone, places = newcomers.regrouped(1), memory.reshape(-1)  # the runs, end to end
        assert everyone.behaviour is not None
        runs = np.arange(everyone.size) // newcomers.size
        wanted = np.ravel_multi_index(
            (runs, *self.cell_of(everyone.behaviour[0]).T), (len(memory), *self.cells)
        )
        merits = merit(everyone.fitness[0], goal)
        violation = np.zeros(everyone.size) if everyone.violation is None else everyone.violation[0]
        to_beat = places["violation"][wanted]
        as_fit = merits >= merit(places["fitness"][wanted], goal)
        wins = np.where(violation == to_beat, as_fit, violation < to_beat)
        winners = np.flatnonzero(wins | ~places["filled"][wanted])
        winners = winners[np.lexsort((-merits[winners], violation[winners]))]
        taken, firsts = np.unique(wanted[winners], return_index=True)
        memory.put(taken, as_records(everyone.take(winners[None, firsts])))

    def parents(self, memory: Array, population: Population, rng: Generator) -> Population:
        """Every occupant has the same chance, however good it is."""
        drawn = np.array([_draw(filled, population.size, rng) for filled in memory["filled"]])
        records = memory.take(drawn + self.places * np.arange(len(memory))[:, None])
        return Population(records["chromosomes"], records["fitness"], records["violation"])

    def kept(self, memory: Array, encoding: Encoding, goal: Any) -> "Map":
        """The map of one run."""
        places = np.flatnonzero(is_kept(memory))
        cells = np.column_stack(np.unravel_index(places, self.cells))
        return Map(**contents(memory.take(places), encoding), cells=cells, layout=self, goal=goal)


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Map(Kept):
    """What MAP-Elites found: the occupants, and the `cells` that they are in."""

    cells: Array
    layout: MapElites
    goal: str

    @property
    def grid(self) -> Array:
        """The fitness in every cell, with an axis for each measure. An empty cell has NaN."""
        grid = np.full(self.layout.cells, np.nan)
        grid[tuple(self.cells.T)] = self.fitness
        return grid

    @property
    def coverage(self) -> float:
        """The share of the cells that are filled."""
        return len(self) / self.layout.places

    def score(self, worst: float) -> float:
        """The QD score: by how much the occupants beat the `worst` possible fitness, added up."""
        margins = merit(self.fitness - worst, self.goal)
        if (margins < 0).any():
            raise ValueError(
                f"The map holds a fitness of {self.fitness[margins.argmin()]:g}, which is worse "
                f"than {worst:g}. Filling a cell would then lower the score."
            )
        return float(margins.sum())

    def at(self, *measures: ArrayLike) -> Any:
        """The occupant of the cell in which this behaviour lies, or None if that cell is empty."""
        behaviour = np.ravel(np.array(measures, float))  # `at(1, 2)` or `at((1, 2))`
        if np.shape(behaviour) != np.shape(self.layout.low) or np.isnan(behaviour).any():
            raise ValueError(f"Give one number for each of the {len(self.layout.low)} measure(s).")
        rows = np.flatnonzero((self.cells == self.layout.cell_of(behaviour)).all(axis=1))
        return as_individual(self.individuals[rows[0]]) if len(rows) else None

    def facts(self) -> dict[str, str]:
        """How full the map is, and whether its bounds are too narrow."""
        facts = {"Cells filled": f"{len(self):,} of {self.layout.places:,}"}
        beyond = (self.behaviour < self.layout.low) | (self.behaviour > self.layout.high)
        if count := beyond.any(axis=1).sum():
            facts["Occupants beyond the map's bounds"] = f"{count:,}"
        return facts


def _draw(filled: Array, count: int, rng: Generator) -> Array:
    """Filled cells, by lot. To try random ones is quicker than to read all of a large map."""
    tries = rng.integers(len(filled), size=5 * count)
    hits = tries[filled[tries]]
    return hits[:count] if len(hits) >= count else rng.choice(np.flatnonzero(filled), count)
