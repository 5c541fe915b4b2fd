"""From the arrays of runs that have ended to the results that a user gets."""

from typing import Any, NamedTuple

import numpy as np

from labkit.ga._engine.arrays import as_individual, widened
from labkit.ga._engine.best import Best, updated
from labkit.ga._engine.evaluation import Evaluator
from labkit.ga._engine.fronts import Fronts
from labkit.ga._engine.recorder import Recorder
from labkit.ga.arguments import Array
from labkit.ga.encoding import Encoding
from labkit.ga.history import History, NoHistory
from labkit.ga.population import Population
from labkit.ga.ranking import Goal, merit
from labkit.ga.result import FrontResult, Result, Results, Status
from labkit.ga.settings import Settings


class Ending(NamedTuple):
    """The last state of runs that stopped in the same generation."""

    runs: Array
    reasons: list[str]
    generation: int
    evaluations: Array
    population: Any  # None if generation 0 was never finished
    best: Best | None
    archive: Array | None = None
    draws: int = 0  # after a final round: how many fresh values are in each mean
    standard_errors: Array | None = None

    def with_unfinished(self, seen: Population, goal: Goal) -> "Ending":
        """The same, counting those of an unfinished generation that had been evaluated."""
        best = self.best
        if isinstance(goal, str):
            best = updated(best, _known_first(seen, goal), goal, self.generation + 1)
        return self._replace(
            evaluations=self.evaluations + _known(seen).sum(axis=1),
            population=self.population or seen,
            best=best,
        )

    def without(self, doubtful: set[bytes], goal: Goal) -> "Ending":
        """The same, with NaN for the fitness of `doubtful` chromosomes. None of them is best."""
        if not doubtful or not len(self.runs):
            return self
        population, best = _forgotten(self.population, doubtful), self.best
        known = _known(population).any(axis=1)
        if best is not None and isinstance(goal, str):
            present = population._replace(chromosomes=population.tested)
            rivals = _forgotten(best.individuals, doubtful).joined(present)
            best = updated(None, _known_first(rivals, goal), goal, self.generation)
            known = _known(rivals).any(axis=1)
        return self._replace(population=population, best=best, evaluations=self.evaluations * known)


def _known(seen: Population) -> Array:
    return np.asarray(~np.isnan(seen.fitness).reshape(*seen.fitness.shape[:2], -1).any(axis=2))


def _known_first(seen: Population, goal: str) -> Population:
    """Those whose fitness is NaN come last, and have the worst values that there are."""
    known, worst = _known(seen), merit(np.array(-np.inf), goal)
    violation = None if seen.violation is None else np.where(known, seen.violation, np.inf)
    filled = Population(seen.chromosomes, np.where(known, seen.fitness, worst), violation)
    return filled.take((~known).argsort(axis=1, kind="stable"))


def _forgotten(seen: Population, doubtful: set[bytes]) -> Population:
    fitness = seen.fitness.copy()
    fitness[np.array([[row.tobytes() in doubtful for row in run] for run in seen.tested])] = np.nan
    return seen._replace(fitness=fitness)


def results_of(
    endings: list[Ending], settings: Settings, recorder: Recorder, evaluator: Evaluator
) -> Results:
    """The results in the order of the runs. A run that evaluated nobody has none."""
    found = {}
    for ending in endings:
        for place, run in enumerate(ending.runs.tolist()):
            if ending.evaluations[place]:
                history = recorder.history(run, ending.generation + 1)
                found[run] = _result(ending, place, settings, history, evaluator)
    return Results(found[run] for run in sorted(found))


def _result(
    ending: Ending,
    place: int,
    settings: Settings,
    history: History | NoHistory,
    evaluator: Evaluator,
) -> Any:
    last, reason, noisy = ending.population, ending.reasons[place], evaluator.noisy
    common = {
        "reason": "unconfirmed" if reason == "target" and noisy and not ending.draws else reason,
        "noisy": noisy,
        "draws": ending.draws,
        "zero_or_one": tuple(at for at, broken in (evaluator.zero_or_one or {}).items() if broken),
        "goal": settings.goal,
        "evaluations": int(ending.evaluations[place]),
        "history": history,
        "population": _own(last.chromosomes[place]),
        "fitness": last.fitness[place].copy(),
    }
    if last.learnt is not None:
        common["learnt"] = _own(last.learnt[place])
    if ending.archive is not None:
        memory = ending.archive[place]
        common["archive"] = settings.archive.kept(memory, settings.encoding, settings.goal)
    if ending.standard_errors is not None:
        common["standard_error"] = float(ending.standard_errors[place])
    if ending.best is None:
        return FrontResult(**common, **_front(last.of_runs([place]), settings))
    return Result(**common, **_best(ending.best, place, settings.encoding))


def _own(chromosomes: Array) -> Array:
    """Chromosomes that a result may keep. Bytes need no copy, since it packs them."""
    return chromosomes if chromosomes.dtype == np.int8 else chromosomes.copy()


def _decoded(rows: Array, encoding: Encoding) -> Array:
    return encoding.solutions(rows).copy()


def _best(best: Best, place: int, encoding: Encoding) -> dict[str, Any]:
    chromosomes, fitness, violation, *_ = best.individuals
    return {
        "best": as_individual(_decoded(chromosomes[place], encoding)[0]),
        "best_fitness": float(fitness[place, 0]),
        "best_chromosome": _own(chromosomes[place, 0]),
        "violation": 0.0 if violation is None else float(violation[place, 0]),
    }


def _front(population: Population, settings: Settings) -> dict[str, Any]:
    """Those whom nobody in the population dominates, each once, by their first objective."""
    population = population._replace(chromosomes=population.tested)
    known = population.take(np.flatnonzero(~np.isnan(population.fitness[0]).any(axis=1))[None])
    fronts = Fronts(-merit(known.fitness, settings.goal), known.violation).numbers()[0]
    members = np.flatnonzero(fronts == 0)
    members = members[np.unique(known.chromosomes[0, members], axis=0, return_index=True)[1]]
    members = members[np.lexsort(known.fitness[0, members].T[::-1])]
    return {
        "front": _decoded(known.chromosomes[0, members], settings.encoding),
        "front_fitness": known.fitness[0, members],
        "front_chromosomes": widened(known.chromosomes[0, members]),
        "violation": 0.0 if known.violation is None else float(known.violation[0, members[0]]),
    }


def status_of(runs: Any, place: int) -> Status:
    """What a callback is told about the run at `place` among those that are still going."""
    best = _best(runs.best, place, runs.settings.encoding) if runs.best else {}
    return Status(
        run=int(runs.history.going[place]),
        generation=runs.generation,
        evaluations=runs.evaluations,
        population=runs.population.chromosomes[place].copy(),
        fitness=runs.population.fitness[place].copy(),
        best=best.get("best"),
        best_fitness=best.get("best_fitness"),
        feasible=best["violation"] == 0 if best else None,
    )
