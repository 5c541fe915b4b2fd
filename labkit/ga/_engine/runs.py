"""The accounts of a search: which runs still go, what they have spent, and why each stopped."""

import math
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from labkit.ga._engine import progress
from labkit.ga._engine.best import Best, best_first, updated
from labkit.ga._engine.endings import Ending, results_of, status_of
from labkit.ga._engine.evaluation import Evaluator
from labkit.ga._engine.interrupts import obey_stop
from labkit.ga._engine.memory import reuse_freed_memory
from labkit.ga._engine.recorder import Recorder
from labkit.ga._engine.stopping import last_generation, require_room
from labkit.ga.arguments import Array
from labkit.ga.population import Population
from labkit.ga.result import Results
from labkit.ga.settings import Settings


class Runs:
    """Everything that changes as the runs go.

    An interrupt can come at any moment, so a change is worked out first and then assigned whole.
    """

    def __init__(self, settings: Settings, size: int, cost: int) -> None:
        self.settings = settings
        self.last, self.limit = last_generation(settings, size, cost)
        require_room(settings, size, self.last)
        reuse_freed_memory()
        self.history = Recorder(settings)
        self.population: Population | None = None
        self.best: Best | None = None
        self.typical: Best | None = None  # with noise: the best median of a generation so far
        self.state: dict[str, Array] = {}
        self.evaluations = 0  # in each run that is still going
        self.endings: list[Ending] = []
        self.started = time.monotonic()

    @property
    def generation(self) -> int:
        """The number of the latest generation."""
        return len(self.history.evaluations) - 1

    @property
    def unspent(self) -> float:
        """The evaluations that each run may still make."""
        return (self.settings.max_evaluations or math.inf) - self.evaluations

    def end_within(self, steps: int) -> None:
        """The budget allows no more than so many further steps."""
        if self.generation + steps < self.last:
            self.last, self.limit = self.generation + steps, "budget"

    def count(self, evaluated: Population) -> None:
        """Note that these individuals have been evaluated."""
        self.note_best(evaluated)
        self.evaluations += evaluated.size

    def note_best(self, evaluated: Population) -> None:
        """Remember any of them who is the best of its run so far."""
        if isinstance(goal := self.settings.goal, str):
            self.best = updated(self.best, evaluated, goal, self.generation + 1)

    def note_typical(self) -> None:
        """Luck soon sets a record. So with noise, `target` and `patience` go by the median."""
        if isinstance(goal := self.settings.goal, str) and (population := self.population):
            middle = best_first(population, goal)[:, population.size // 2, None]
            self.typical = updated(self.typical, population.take(middle), goal, self.generation)

    def repeat(self, times: int) -> None:
        """Add so many generations that each cost one evaluation, and changed nothing."""
        if times:
            assert self.population is not None and self.best is not None
            spent = self.history.evaluations[-1] + 1
            self.history.add(self.population, self.best.feasible_fitness, spent, times)

    def add(self, population: Population) -> None:
        """Make this the latest generation."""
        best = None if self.best is None else self.best.feasible_fitness
        self.history.add(population, best, self.evaluations)
        self.population = population

    def while_any_goes(self, checkpoint: Any) -> Iterator[Population]:
        """Yield the latest population of the runs that go on, until none does."""
        for _ in progress.steps(lambda: self.generation, self.last, self.settings.progress):
            reasons = self._reasons()
            obey_stop()
            everyone_stops = len(reasons) == len(self.history.going)
            if checkpoint is not None:  # before the runs retire, so that a time limit is no end
                checkpoint.save(now=everyone_stops)
            if reasons:
                self._retire(reasons)
            if everyone_stops:
                if checkpoint is not None:
                    checkpoint.finish()
                return
            assert self.population is not None
            yield self.population

    def results(self, evaluator: Evaluator) -> Results:
        """The results of the runs, which have all stopped."""
        return results_of(self.endings, self.settings, self.history, evaluator)

    def as_ending(self, reason: str) -> Ending:
        """The runs that are still going, as they would be if they ended now."""
        going, archive = self.history.going, self.state.get("archive")
        reasons, spent = [reason] * len(going), np.full(len(going), self.evaluations)
        return Ending(going, reasons, self.generation, spent, self.population, self.best, archive)

    def results_so_far(self, reason: str, evaluator: Evaluator) -> Results:
        """The results as they stand, with the generation that was being evaluated, if any."""
        ending, goal = self.as_ending(reason), self.settings.goal
        if evaluator.unfinished is not None:
            ending = ending.with_unfinished(evaluator.unfinished, goal)
        endings = [each.without(evaluator.on_trust, goal) for each in (*self.endings, ending)]
        if evaluator.noisy:  # no run has had its final round
            endings = [each._replace(reasons=[reason] * len(each.runs)) for each in endings]
        return results_of(endings, self.settings, self.history, evaluator)

    def _reasons(self) -> dict[int, str]:
        """Why each finished run stops, by its position. A later rule outranks an earlier one."""
        settings, best, count = self.settings, self.typical or self.best, len(self.history.going)
        reasons: dict[int, str] = {}
        limit = settings.time_limit
        if limit is not None and time.monotonic() - self.started >= limit:
            reasons = dict.fromkeys(range(count), "time")
        if settings.callback is not None:
            asked = [settings.callback(status_of(self, place)) for place in range(count)]
            # Only True itself: a callback may well return whatever its last call gave it.
            reasons |= _where(np.array([a is True or a is np.True_ for a in asked]), "callback")
        if self.generation >= self.last:
            reasons = dict.fromkeys(range(count), self.limit)
        if best is not None and settings.patience is not None:
            reasons |= _where(best.found_in <= self.generation - settings.patience, "stalled")
        if best is not None and settings.target is not None:
            reasons |= _where(reaches_target(best, settings), "target")
        return reasons

    def _retire(self, reasons: dict[int, str]) -> None:
        """Set aside the runs that have stopped, and spend no more on them."""
        assert self.population is not None
        history, population, best = self.history, self.population, self.best
        history.summarise()
        ended = np.array(list(reasons))
        rest = np.delete(np.arange(len(history.going)), ended)
        ending = Ending(
            history.going[ended],
            list(reasons.values()),
            self.generation,
            np.full(len(ended), self.evaluations),
            population.of_runs(ended),
            best and best.of_runs(ended),
            self.state["archive"][ended] if "archive" in self.state else None,
        )
        self.endings, history.going, self.population, self.best, self.typical, self.state = (
            [*self.endings, ending],
            history.going[rest],
            population.of_runs(rest),
            best and best.of_runs(rest),
            self.typical and self.typical.of_runs(rest),
            {name: values[rest] for name, values in self.state.items()},
        )


def reaches_target(best: Best, settings: Any) -> Array:
    """For each run, whether its best is feasible and as good as the target."""
    reaches = np.greater_equal if settings.goal == "max" else np.less_equal
    return reaches(best.feasible_fitness, float(settings.target))


def _where(finished: Array, reason: str) -> dict[int, str]:
    return dict.fromkeys(finished.nonzero()[0].tolist(), reason)
