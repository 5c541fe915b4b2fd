"""Writing the histories of all runs while they go."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from labkit.ga.arguments import Array
from labkit.ga.history import History, NoHistory
from labkit.ga.population import Population
from labkit.ga.ranking import merit
from labkit.ga.settings import Settings

DIVERSITY_SAMPLE = 255
BATCH_BYTES = 2**18  # generations wait until they fill this much, and are then summarised at once


class Recorder:
    """Summarising one small generation costs as much as summarising fifty, so they wait."""

    def __init__(self, settings: Settings) -> None:
        self.encoding, self.goal = settings.encoding, settings.goal
        self.wanted, self.record = settings.history, settings.record
        self.going = np.arange(settings.runs)  # the numbers of the runs that are still going
        self.tables: dict[str, Array] = {}  # each is [generation, run], with room to spare
        self.evaluations: list[int] = []
        self.frames: list[tuple[Array, Population]] = []  # with `record`: the runs, and theirs
        self._runs = settings.runs
        # Genes fill a batch much sooner than fitness does, so the two wait apart.
        self._genes: list[tuple[int, Array]] = []
        self._fitness: list[tuple[int, Array, Array | None, Array | None]] = []

    @property
    def generation(self) -> int:
        """The number of the latest generation."""
        return len(self.evaluations) - 1

    def add(
        self, population: Population, best_so_far: Array | None, evaluations: int, times: int = 1
    ) -> None:
        """Note one more generation, or the same several `times`, each one evaluation later."""
        if len(self._genes) * population.chromosomes.nbytes >= BATCH_BYTES:
            self._summarise_genes()
        if len(self._fitness) * population.fitness.nbytes >= BATCH_BYTES:
            self._summarise_fitness()
        if self.record:
            self.frames += [(self.going, population)] * times
        number = len(self.evaluations)
        if self.wanted:
            self._genes += [(number, population.chromosomes)] * times
        self._fitness += [(number, population.fitness, population.violation, best_so_far)] * times
        self.evaluations += range(evaluations, evaluations + times)

    def mean(self, generation: int) -> Array:
        """The mean fitness, in a past generation, of the runs that are still going."""
        if self._fitness and generation >= self._fitness[0][0]:
            self._summarise_fitness()
        return self.tables["mean"][generation].take(self.going, 0)

    def history(self, run: int, length: int) -> History | NoHistory:
        """The first `length` generations of a run."""
        if not self.wanted:
            return NoHistory(length)
        if not length:
            return History(*np.empty((5, 0)))
        self.summarise()
        rows: dict[str, Any] = {
            name: self.tables[name][:length, run].copy() for name in self.tables
        }
        if "best_so_far" not in rows:
            highest = np.fmax.accumulate(merit(rows["best"], self.goal))
            rows["best_so_far"] = merit(highest, self.goal)
        if self.record:
            theirs = [(at.searchsorted(run), frame) for at, frame in self.frames[:length]]
            nobody = np.full((theirs[0][1].size, 2), -1)
            populations = np.stack([frame.chromosomes[at] for at, frame in theirs])
            rows["populations"] = populations
            rows["fitness"] = np.stack([frame.fitness[at] for at, frame in theirs])
            rows["parents"] = np.stack(
                [nobody if frame.parents is None else frame.parents[at] for at, frame in theirs]
            )
        return History(evaluations=np.array(self.evaluations[:length]), **rows)

    def summarise(self) -> None:
        """Write the waiting generations into the tables. Doing it twice does no harm."""
        self._summarise_genes()
        self._summarise_fitness()

    def _summarise_genes(self) -> None:
        if self._genes:
            generations, populations = zip(*self._genes, strict=True)
            stride = -(-populations[0].shape[1] // DIVERSITY_SAMPLE)
            samples = _stack(populations if stride == 1 else [p[:, ::stride] for p in populations])
            self._write("diversity", generations[0], self.encoding.diversity(samples))
            self._genes = []

    def _summarise_fitness(self) -> None:
        if self._fitness:
            generations, fitness, violations, bests = zip(*self._fitness, strict=True)
            for name, values in self._summary(_stack(fitness), violations, bests).items():
                self._write(name, generations[0], values)
            self._fitness = []

    def _summary(
        self, fitness: Array, violations: Sequence[Any], bests: Sequence[Any]
    ) -> dict[str, Array]:
        with np.errstate(invalid="ignore", over="ignore"):  # infinite fitness has no mean
            summary = {"mean": fitness.sum(axis=2) / fitness.shape[2]}
        if not self.wanted:  # an adaptive mutation may still ask for the mean
            return summary
        merits = merit(fitness, self.goal)
        if violations[0] is not None:
            feasible = np.array(violations) == 0
            merits = np.where(feasible.T, merits.T, np.nan).T
            summary["feasible"] = feasible.mean(axis=2)
        if bests[0] is not None:
            summary["best_so_far"] = np.array(bests)
        return summary | {"best": merit(np.fmax.reduce(merits, axis=2), self.goal)}

    def _write(self, name: str, first: int, values: Array) -> None:
        """Put `values[generation, run]` in a table, from generation `first` on."""
        if (table := self.tables.get(name)) is None:
            table = np.empty((64, self._runs, *values.shape[2:]))
        while len(table) < first + len(values):
            table = np.concatenate([table, np.empty_like(table)])
        table[first : first + len(values), self.going] = values
        self.tables[name] = table


def _stack(arrays: Sequence[Array]) -> Array:
    """A large population comes alone, and then there is no need to copy it."""
    if len(arrays) == 1:
        return arrays[0][None]
    return np.concatenate(arrays).reshape(len(arrays), *arrays[0].shape)
