"""Archives: a run's memory of how its individuals behaved. `Novelty` and `MapElites` are two.

With an archive, the fitness function returns several columns: the fitness, and then one for each
measure of behaviour. So a simulation runs once, and both come from the same episode.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from labkit.ga._engine import display
from labkit.ga._engine.arrays import widened
from labkit.ga._engine.memory import require_memory
from labkit.ga.arguments import Array, is_auto
from labkit.ga.encoding import Encoding
from labkit.ga.population import Population
from labkit.ga.ranking import Ranking, Scores
from labkit.ga.settings import EvolutionSettings


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Kept:
    """The feasible individuals in an archive when its run ended. Each array has a row for each."""

    individuals: Array
    chromosomes: Array
    fitness: Array
    behaviour: Array

    def __len__(self) -> int:
        return len(self.fitness)

    def facts(self) -> dict[str, str]:
        """What a result says about its archive."""
        return {"In the archive": f"{len(self):,}"}

    def __repr__(self) -> str:
        return display.as_text(self.facts())


@dataclass(frozen=True)
class Archive(ABC):
    """A memory with a fixed number of places. `low` and `high` bound each measure of behaviour.

    The run holds it, as `memory[run, place]`. A place is one record with named fields, so a single
    assignment fills it, and an interrupt cannot leave it half written.
    """

    low: Any
    high: Any

    #: Whether the parents come from the archive, and not from the generation before.
    gives_parents: ClassVar[bool] = False
    #: The settings of `evolve` that cannot be used with it.
    excludes: ClassVar[tuple[str, ...]] = ("ranking", "structure", "local_search")

    def __post_init__(self) -> None:
        low, high = (np.atleast_1d(np.asarray(end, dtype=float)) for end in (self.low, self.high))
        same_shape = low.ndim == 1 and low.shape == high.shape and len(low) > 0
        if not (same_shape and np.isfinite([low, high]).all() and (low < high).all()):
            raise ValueError(
                "low and high each have one number for every measure of behaviour, and low is the "
                f"smaller: low=(0, 0), high=(10, 6). Got low={self.low!r}, high={self.high!r}."
            )
        object.__setattr__(self, "low", tuple(low.tolist()))
        object.__setattr__(self, "high", tuple(high.tolist()))

    @property
    @abstractmethod
    def places(self) -> int:
        """How many individuals it can hold."""

    def scaled(self, behaviour: ArrayLike) -> Array:
        """The measures as shares of their ranges, so that their units do not matter."""
        return np.subtract(behaviour, self.low) / np.subtract(self.high, self.low)

    def suited(self, settings: EvolutionSettings) -> EvolutionSettings:
        """The settings with this archive's own choices filled in. Those that clash are refused."""
        kind = type(self).__name__
        if settings.objectives:
            raise ValueError(f'{kind} takes one objective, so goal is "max" or "min".')
        for name in self.excludes:
            if (given := getattr(settings, name)) is not None and not is_auto(given):
                raise ValueError(f"{kind} decides who breeds and who is kept: leave out {name}.")
        return settings

    def empty(self, first: Population) -> Array:
        """The memory of runs that begin with this population, before anybody is in it."""
        shape, record = (len(first.fitness), self.places), as_records(first).dtype
        # It is copied when a run ends, and again for the result.
        require_memory(3 * shape[0] * shape[1] * record.itemsize, "runs, or the archive's size")
        return np.zeros(shape, record)

    @abstractmethod
    def remember(
        self, memory: Array, newcomers: Population, earlier: int, goal: Any, rng: Generator
    ) -> None:
        """Put some of the `newcomers` into `memory`. Each run has had `earlier` before them."""

    def parents(self, memory: Array, population: Population, rng: Generator) -> Population:
        """Those among whom selection chooses."""
        return population

    def scores(self, memory: Array, population: Population, ranking: Ranking, goal: Any) -> Scores:
        """Everyone's score, for selection and survival."""
        return ranking.scores(population, goal)

    def kept(self, memory: Array, encoding: Encoding, goal: Any) -> Kept:
        """What the result of one run holds, from its `memory[place]`."""
        return Kept(**contents(memory[is_kept(memory)], encoding))


def as_records(population: Population) -> Array:
    """The individuals as records, `[run, individual]`."""
    assert population.behaviour is not None
    violation = population.violation
    fields = {
        "chromosomes": population.chromosomes,
        "fitness": population.fitness,
        "violation": np.zeros_like(population.fitness) if violation is None else violation,
        "behaviour": population.behaviour,
        "filled": np.ones_like(population.fitness, dtype=bool),
    }
    kinds = [(name, values.dtype, values.shape[2:]) for name, values in fields.items()]
    records = np.empty(population.fitness.shape, np.dtype(kinds, align=True))
    for name, values in fields.items():
        records[name] = values
    return records


def is_kept(memory: Array) -> Array:
    """Which places hold a feasible individual."""
    return memory["filled"] & (memory["violation"] == 0)


def contents(records: Array, encoding: Encoding) -> dict[str, Array]:
    """The arrays of a `Kept`."""
    chromosomes = widened(records["chromosomes"].copy())
    return {
        "individuals": encoding.solutions(chromosomes).copy(),
        "chromosomes": chromosomes,
        "fitness": records["fitness"].copy(),
        "behaviour": records["behaviour"].copy(),
    }
