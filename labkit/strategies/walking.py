"""Searches with one individual, a *walker*, which tries one change after another.

Most tries fail, and a failed try changes nothing. So the next few tries can all be made at once,
which NumPy does almost as quickly as one. They are still evaluated one by one, and when one is
kept, the rest are thrown away unseen.
"""

import operator
from abc import abstractmethod
from typing import Any

import numpy as np

from labkit import ga
from labkit.ga.arguments import Array
from labkit.ga.own import as_move

MOST_TRIES, MOST_GENES = 24, 1000  # that are made at once
PAUSED = ("planned chromosomes", "planned fitness", "planned violation", "tries made")


class Walk(ga.Search):
    """Every run is one walker, and every try counts as a generation."""

    def __init__(self, settings: ga.BudgetSettings, parts: Any = ()) -> None:
        super().__init__(settings, size=1, parts=parts)
        self.matches = operator.ge if settings.goal == "max" else operator.le
        self.worst = -np.inf if settings.goal == "max" else np.inf
        self.alone = settings.runs == 1 and settings.constraints is None and not settings.cache
        genes = settings.runs * self.encoding.length
        self.at_once = max(1, min(MOST_TRIES // settings.runs, MOST_GENES // genes))
        # These want a look at the run after each try. That does not change what is tried.
        watchers = settings.callback, settings.time_limit, settings.checkpoint
        self.pauses = any(each is not None for each in watchers)

    @abstractmethod
    def plan(self, walkers: ga.Population) -> ga.Population:
        """The next tries, `[run, try]`, each with the fitness that it must match to be kept.

        The violation to match, if there are constraints, is one for all the tries of a run.
        """

    def learn(self, walkers: ga.Population, last: ga.Population, kept: Array, made: int) -> None:
        """Hear that `made` tries of the plan were evaluated, and where the `last` was `kept`."""

    def step(self, walkers: ga.Population) -> ga.Population:
        """Evaluate the planned tries in turn, until some run keeps one."""
        runs = self.runs
        plan, before = self._taken_up() if PAUSED[0] in runs.state else (self.plan(walkers), 0)
        most = 1 if self.pauses else int(runs.last - runs.generation)
        end = min(before + most, plan.size)
        if self.alone:
            made, last = self._first_kept(plan, before, end)
            kept = self._kept(last, plan, made)
        else:
            for made in range(before + 1, end + 1):
                last = self.evaluator(plan.chromosomes[:, made - 1 : made])
                runs.evaluations += 1
                if np.count_nonzero(kept := self._kept(last, plan, made)):
                    break
        keepers = np.count_nonzero(kept)
        runs.repeat(made - before - 1)  # the generations before the last, in which nothing changed
        if keepers or made == plan.size:
            self.learn(walkers, last, kept, made)
        else:
            self._put_aside(plan, made)
        if not keepers:
            return walkers
        runs.note_best(last)  # a try that was not kept is worse than its walker
        return last if keepers == len(kept) else walkers.replaced(kept, by=last)

    def _kept(self, last: ga.Population, plan: ga.Population, made: int) -> Array:
        bar = plan.fitness[:, made - 1 : made]
        if plan.violation is None:
            return self.matches(last.fitness, bar)
        return self.no_worse(last, plan._replace(fitness=bar))

    def _first_kept(self, plan: ga.Population, before: int, end: int) -> tuple[int, ga.Population]:
        """For a lone walker: how many tries it has made, and the last. Floats beat tiny arrays."""
        rows, bars = plan.chromosomes[0], plan.fitness[0].tolist()
        for place in range(before, end):
            row = rows[place : place + 1]
            fitness = self.evaluator.values("fitness", row)
            self.runs.evaluations += 1
            if self.matches(fitness.item(), bars[place]):
                break
        return place + 1, ga.Population(row[None], fitness[None])

    def whatever_it_is(self, plan: ga.Population, restarts: Array) -> ga.Population:
        """The same plan, but the runs marked in `restarts[run, 0]` keep any try."""
        violation = None if plan.violation is None else np.where(restarts, np.inf, plan.violation)
        return ga.Population(
            plan.chromosomes, np.where(restarts, self.worst, plan.fitness), violation
        )

    def _put_aside(self, plan: ga.Population, made: int) -> None:
        """In the state, an unfinished plan follows the runs and reaches a checkpoint."""
        parts = (*plan[:3], np.full(len(plan.fitness), made))
        self.state.update(
            (n, part) for n, part in zip(PAUSED, parts, strict=True) if part is not None
        )

    def _taken_up(self) -> tuple[ga.Population, int]:
        parts: list[Any] = [self.state.pop(name, None) for name in PAUSED]
        return ga.Population(*parts[:3]), int(parts[3][0])


class MutatingWalk(Walk):
    """A walk on any encoding. A try is a mutant of the walker."""

    def __init__(self, settings: ga.BudgetSettings, move: Any) -> None:
        self.move = as_move(move, settings.encoding)
        super().__init__(settings, parts=self.move)
        # An adaptive move reads the history, so it cannot be made ahead.
        if type(self.move).in_run is not ga.Mutation.in_run:
            self.at_once = 1

    def mutants(self, walkers: ga.Population, count: int) -> Array:
        """So many mutants of each walker."""
        return self.mutated(walkers.chromosomes.repeat(count, axis=1), self.move)
