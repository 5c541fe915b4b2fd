"""The one loop, which the GA shares with its rivals and relatives. Each has its own `step`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar

import numpy as np

from labkit.ga._engine.checkpoint import Checkpoint
from labkit.ga._engine.evaluation import Evaluator
from labkit.ga._engine.final_round import after_final_round, final_round_cost, map_cost
from labkit.ga._engine.guards import checked_chromosomes, is_trusted
from labkit.ga._engine.noise import NoiseWatch
from labkit.ga._engine.partial import keeping_work
from labkit.ga._engine.runs import Runs
from labkit.ga.arguments import Array, Shape
from labkit.ga.mutation import Mutation
from labkit.ga.population import Population
from labkit.ga.ranking import no_worse
from labkit.ga.result import Result, Results
from labkit.ga.settings import Settings


class Search(ABC):
    """Independent runs of one method, side by side. A run that has stopped leaves the arrays.

    A method writes `step`. Whatever it must remember between steps goes into `self.state`, as
    arrays whose first axis is the run, so that it follows the runs and reaches a checkpoint.
    `size` is the first population, and `cost` the evaluations that one step takes in one run.
    `parts` are the operators that it will use.
    """

    several_objectives: ClassVar[bool] = False
    makes_copies: ClassVar[bool] = False  # which show noise for free: see `_engine/noise.py`
    trusted: ClassVar[bool] = False  # see `_engine/guards.py`

    def __init__(
        self, settings: Settings, size: int, cost: int | None = None, parts: Any = ()
    ) -> None:
        if settings.objectives and not self.several_objectives:
            raise ValueError("This method takes one objective. For several, use ga.evolve.")
        self.settings, self.encoding, self.size = settings, settings.encoding, size
        self.guarded = not is_trusted((self, self.encoding, parts))
        self.cost = size if cost is None else cost
        self.runs = Runs(settings, size, self.cost)
        self.evaluator = Evaluator(settings)
        self.watch = NoiseWatch(self)
        self.checkpoint = Checkpoint(self) if settings.checkpoint is not None else None
        self.rng = np.random.default_rng(settings.seed)

    def search(self) -> Results:
        """Make a first population, then one generation after another until every run stops."""
        if not self.resume():
            first = self.start()
            self.watch.check_without_copies(first, now=not self.makes_copies)
            self.runs.add(first)
        self.allow_for_noise()
        for population in self.runs.while_any_goes(self.checkpoint):
            self.runs.add(self.step(population))
            if self.watch.asked or self.evaluator.noisy:
                self.allow_for_noise()
        if self.evaluator.noisy:
            self.runs.endings = [after_final_round(e, self.evaluator) for e in self.runs.endings]
        return self.runs.results(self.evaluator)

    def start(self) -> Population:
        """Generation 0: random chromosomes, after any that the user gave."""
        chromosomes = self.random((self.settings.runs, self.size))
        if self.settings.initial is not None:
            initial = np.atleast_2d(self.encoding.starting_points(self.settings.initial))
            if initial.shape[-2] > self.size or initial.shape[:-2] not in ((), (len(chromosomes),)):
                raise ValueError(
                    f"initial has shape {initial.shape}, which does not fit "
                    f"{len(chromosomes)} run(s) with a population of {self.size}."
                )
            chromosomes[:, : initial.shape[-2]] = initial
        return self.evaluate(chromosomes)

    @abstractmethod
    def step(self, population: Population) -> Population:
        """The next generation of every run that is still going."""

    def evaluate(self, chromosomes: Array) -> Population:
        """Find the fitness of `chromosomes[run, individual]`, count them, and note the best."""
        population = self.evaluator(chromosomes)
        self.runs.count(population)
        return population

    def allow_for_noise(self) -> None:
        """Let the stop rules allow for what noise has cost, and for a final round."""
        runs, budget = self.runs, self.settings.max_evaluations
        if self.evaluator.noisy:
            runs.note_typical()
        if budget is not None:
            last = final_round_cost(budget, self.size, self.settings)
            kept_back = self.evaluator.noisy * (last + map_cost(budget, self.settings))
            runs.end_within(self.steps_within(budget - kept_back))

    def steps_within(self, budget: int) -> int:
        """How many more steps fit in this `budget`."""
        return (budget - self.runs.evaluations) // self.step_cost()

    def step_cost(self) -> int:
        """The evaluations that a step takes in one run."""
        return self.cost

    def no_worse(self, these: Population, those: Population) -> Array:
        """Place by place, whether `these` are at least as good as `those`."""
        return no_worse(these, those, self.settings.goal)

    @property
    def state(self) -> dict[str, Array]:
        """The method's own memory, as `state[name][run, ...]`."""
        return self.runs.state

    def random(self, shape: Shape) -> Array:
        """Random chromosomes. Where every part is trusted with it, a bit is kept in one byte."""
        genes = (*shape, self.encoding.length)
        if self.guarded:
            made = self.encoding.random(shape, self.rng)
            return checked_chromosomes(made, genes, self.encoding, "encoding")
        return self.encoding.draw(*self.encoding.bounds, genes, self.rng)

    def mutated(self, chromosomes: Array, mutation: Mutation) -> Array:
        """Mutated copies of `chromosomes[run, individual]`. `in_run` calls `mutation.mutate`."""
        rows = chromosomes.reshape(-1, self.encoding.length)
        if not self.guarded:
            mutants = mutation.in_run(rows, self.rng, self.encoding, self.runs.history)
        else:
            made = mutation.in_run(rows.copy(), self.rng, self.encoding, self.runs.history)
            mutants = checked_chromosomes(made, rows.shape, self.encoding, "mutation")
        return mutants.reshape(chromosomes.shape)

    def resume(self) -> bool:
        """Take up the runs from the checkpoint, if there is one."""
        return self.checkpoint is not None and self.checkpoint.load()

    def run(self) -> Results:
        """Call `search`. After an interrupt or an error, `ga.so_far()` has the work done."""
        return self._run(lambda results: results)

    def run_one(self) -> Result:
        """The same, for a single run."""
        return self._run(lambda results: results[0])

    def _run(self, wanted: Callable[[Results], Any]) -> Any:
        with keeping_work(lambda reason: self._so_far(reason, wanted)):
            return wanted(self.search())

    def _so_far(self, reason: str, wanted: Callable[[Results], Any]) -> Callable[[], Any] | None:
        unfinished = self.evaluator.unfinished
        if self.runs.population is None and unfinished is None:
            return None
        if self.runs.population is None and unfinished is not None and self.checkpoint:
            with suppress(OSError):  # it must not hide the first error
                self.checkpoint.save_unfinished_start(unfinished)
        return lambda: wanted(self.runs.results_so_far(reason, self.evaluator))
