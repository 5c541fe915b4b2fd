"""What happened in each generation."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from labkit.ga.arguments import Array
from labkit.ga.evaluation import Evaluator
from labkit.ga.population import Population, merit

DIVERSITY_SAMPLE = 255
BATCH_BYTES = 2**18  # generations wait until they fill this much, and are then summarised at once


@dataclass(frozen=True, repr=False, eq=False)
class History:
    """One run, with an entry for each generation; generation 0 is the starting population.

    `best` and `mean` are the population's fitness, `best_so_far` is the best ever evaluated, and
    `evaluations` the count spent so far. `diversity` is the variance of the genes relative to a
    random population (about 1 at first, 0 for clones), taken from at most 255 individuals.

    With `record=True` there are also `populations[generation, individual, gene]`, their
    `fitness`, and `parents[generation, individual]`: two positions in the generation before. A
    survivor is its own parent twice, and generation 0 has -1.
    """

    best: Array
    mean: Array
    best_so_far: Array
    diversity: Array
    evaluations: Array
    populations: Array | None = None
    fitness: Array | None = None
    parents: Array | None = None

    def __len__(self) -> int:
        return len(self.best)

    def __repr__(self) -> str:
        kept = [name for name, value in vars(self).items() if value is not None]
        return f"<History of generations 0 to {len(self) - 1}: {', '.join(kept)}>"


@dataclass
class Recorder:
    """Writes the histories of all runs while they go.

    Summarising one small generation costs as much as summarising fifty, so they wait in a batch.
    """

    evaluate: Evaluator
    runs: Array  # the numbers of the runs that are still going
    generation: int = -1
    _evaluations: list[int] = field(default_factory=list)
    _waiting: list[tuple[Array, Array, Array]] = field(default_factory=list)
    _frames: dict[int, list[tuple[Array, Array, Array]]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._table = np.empty((4, len(self.runs), 64))  # [quantity, run, generation]

    def add(self, population: Population, parents: Array | None) -> None:
        """Note one more generation; with its `parents`, keep the whole of it."""
        if len(self._waiting) * population.chromosomes.nbytes >= BATCH_BYTES:
            self._summarise()
        if parents is not None:
            for run, *frame in zip(self.runs.tolist(), *population, parents, strict=True):
                self._frames.setdefault(run, []).append(tuple(frame))
        self._waiting.append((*population, self.evaluate.best_merit.copy()))
        self._evaluations.append(self.evaluate.evaluations)
        self.generation += 1

    def mean(self, generation: int) -> Array:
        """The mean fitness, in a past generation, of the runs that are still going."""
        if generation > self.generation - len(self._waiting):
            self._summarise()
        return self._table[1, self.runs, generation]

    def history(self, position: int) -> History:
        """The history of the run at `position` among those still going."""
        self._summarise()
        run, length = int(self.runs[position]), self.generation + 1
        best, mean, best_so_far, diversity = self._table[:, run, :length].copy()
        recorded = map(np.stack, zip(*self._frames.pop(run, [])[:length], strict=True))
        evaluations = np.array(self._evaluations[:length])
        return History(best, mean, best_so_far, diversity, evaluations, *recorded)

    def keep(self, going: Array) -> None:
        """Forget the runs that have stopped."""
        self._summarise()
        self.runs = self.runs[going]

    def _summarise(self) -> None:
        if not self._waiting:
            return
        chromosomes, fitness, best_merit = zip(*self._waiting, strict=True)
        end, goal = self.generation + 1, self.evaluate.goal
        while end > self._table.shape[2]:
            self._table = np.concatenate([self._table, np.empty_like(self._table)], axis=2)
        stride = -(-chromosomes[0].shape[1] // DIVERSITY_SAMPLE)
        samples = _stack([population[:, ::stride] for population in chromosomes])
        scores = _stack(fitness)
        summary = [
            scores.max(axis=2) if goal == "max" else scores.min(axis=2),
            scores.sum(axis=2) / scores.shape[2],
            merit(_stack(best_merit), goal),
            self.evaluate.encoding.diversity(samples),
        ]
        self._table[:, self.runs, end - len(scores) : end] = np.array(summary).swapaxes(1, 2)
        self._waiting.clear()


def _stack(arrays: Sequence[Array]) -> Array:
    """A large population comes alone, and then there is no need to copy it."""
    return np.array(arrays) if len(arrays) > 1 else arrays[0][None]
